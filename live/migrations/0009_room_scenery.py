from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("live", "0008_no_next_game"),
    ]

    operations = [
        migrations.AddField(
            model_name="room",
            name="scenery",
            field=models.CharField(
                choices=[("turf", "Turf"), ("dirt", "Frontier"), ("forest", "Night forest")],
                default="turf",
                max_length=10,
            ),
        ),
    ]
