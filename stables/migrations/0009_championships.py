from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("clubs", "0005_description_and_house_rules"),
        ("stables", "0008_crests"),
    ]

    operations = [
        migrations.AddIndex(
            model_name="result",
            index=models.Index(
                condition=models.Q(("position", 1), ("race_class", "stakes")),
                fields=["club", "run_at", "id"],
                name="stakes_won_by_club",
            ),
        ),
        migrations.AddIndex(
            model_name="result",
            index=models.Index(
                condition=models.Q(("position", 1), ("race_class", "stakes")),
                fields=["stable", "run_at", "id"],
                name="stakes_won_by_stable",
            ),
        ),
    ]
