from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("clubs", "0003_approves_entries"),
    ]

    operations = [
        migrations.AddField(
            model_name="club",
            name="currency",
            field=models.CharField(
                default="coins",
                help_text="Such as coins or gold.",
                max_length=20,
                verbose_name="Name of the play money",
            ),
        ),
    ]
