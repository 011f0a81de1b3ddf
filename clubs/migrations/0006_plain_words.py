from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("clubs", "0005_description_and_house_rules"),
    ]

    operations = [
        migrations.AlterField(
            model_name="club",
            name="public",
            field=models.BooleanField(
                default=False,
                help_text="Otherwise only members can.",
                verbose_name="Anyone may see the club's race nights, horses and records",
            ),
        ),
    ]
