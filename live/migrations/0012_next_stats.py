from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("live", "0011_amended_positions"),
    ]

    operations = [
        migrations.AddField(
            model_name="player",
            name="next_stats",
            field=models.JSONField(
                default=dict, help_text="By system: what their next runner in it starts with."
            ),
        ),
    ]
