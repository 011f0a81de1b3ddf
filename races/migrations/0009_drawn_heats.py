from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("races", "0008_plain_words"),
    ]

    operations = [
        migrations.AddField(
            model_name="race",
            name="drawn",
            field=models.BooleanField(
                default=False, help_text="A heat whose runners were drawn, so owners cannot enter."
            ),
        ),
    ]
