import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("clubs", "0005_description_and_house_rules"),
        ("stables", "0007_house_rules"),
    ]

    operations = [
        migrations.CreateModel(
            name="Crest",
            fields=[
                (
                    "club",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="crest",
                        serialize=False,
                        to="clubs.club",
                    ),
                ),
                (
                    "picture",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="stables.picture"
                    ),
                ),
            ],
        ),
    ]
