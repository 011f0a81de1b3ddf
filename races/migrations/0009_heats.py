from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("races", "0008_plain_words"),
    ]

    operations = [
        migrations.AddField(
            model_name="race",
            name="heat",
            field=models.CharField(
                blank=True,
                choices=[("drawn", "Its runners were drawn"), ("open", "Owners may enter")],
                help_text="If it was made as a heat. A horse runs in only one of a final's.",
                max_length=5,
            ),
        ),
    ]
