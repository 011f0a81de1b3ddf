from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("live", "0010_betting"),
    ]

    operations = [
        migrations.AddField(
            model_name="game",
            name="amended_positions",
            field=models.JSONField(
                blank=True, help_text="Where stewards have changed the finish.", null=True
            ),
        ),
    ]
