import django.core.validators
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("stables", "0006_horse_races_as_picture"),
    ]

    operations = [
        migrations.AddField(
            model_name="result",
            name="bonus_floor",
            field=models.SmallIntegerField(db_default=-3, default=-3, help_text="The club's, on the day."),
        ),
        migrations.AlterField(
            model_name="horse",
            name="asked_bonus",
            field=models.IntegerField(
                blank=True,
                help_text="An opening bonus that awaits a host.",
                null=True,
                validators=[
                    django.core.validators.MinValueValidator(-100),
                    django.core.validators.MaxValueValidator(1000000),
                ],
            ),
        ),
        migrations.AlterField(
            model_name="horse",
            name="opening_bonus",
            field=models.IntegerField(
                default=0,
                validators=[
                    django.core.validators.MinValueValidator(-100),
                    django.core.validators.MaxValueValidator(1000000),
                ],
            ),
        ),
    ]
