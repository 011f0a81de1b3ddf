import django.core.validators
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("races", "0004_card_room"),
    ]

    operations = [
        migrations.RemoveConstraint(
            model_name="course",
            name="one_course_per_name",
        ),
        migrations.AddField(
            model_name="course",
            name="kind",
            field=models.CharField(
                choices=[("course", "Course"), ("rules", "Rules")], default="course", max_length=6
            ),
        ),
        migrations.AddField(
            model_name="race",
            name="started_under",
            field=models.JSONField(
                blank=True,
                default=dict,
                help_text="The club's rules for the bonus and the purse, at the start.",
            ),
        ),
        migrations.AlterField(
            model_name="race",
            name="purse",
            field=models.PositiveBigIntegerField(
                blank=True,
                default=0,
                help_text="Play money, shared among the first places.",
                validators=[django.core.validators.MaxValueValidator(1000000000000)],
            ),
        ),
        migrations.AddConstraint(
            model_name="course",
            constraint=models.UniqueConstraint(
                fields=("keeper", "system", "kind", "name"), name="one_of_a_kind_per_name"
            ),
        ),
    ]
