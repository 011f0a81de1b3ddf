from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("clubs", "0004_betting"),
    ]

    operations = [
        migrations.AddField(
            model_name="club",
            name="description",
            field=models.TextField(blank=True, help_text="Shown on the club's home page.", max_length=600),
        ),
        migrations.AddField(
            model_name="club",
            name="house_rules",
            field=models.JSONField(
                blank=True, default=dict, help_text="Where the club differs from the games as written."
            ),
        ),
    ]
