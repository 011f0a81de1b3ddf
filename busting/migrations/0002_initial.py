import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("busting", "0001_initial"),
        ("clubs", "0001_initial"),
        ("live", "0001_initial"),
        ("stables", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="attempt",
            name="destination",
            field=models.ForeignKey(
                help_text="Where it goes if broken.",
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="stables.stable",
            ),
        ),
        migrations.AddField(
            model_name="attempt",
            name="game",
            field=models.OneToOneField(
                on_delete=django.db.models.deletion.PROTECT, related_name="attempt", to="live.game"
            ),
        ),
        migrations.AddField(
            model_name="attempt",
            name="origin",
            field=models.ForeignKey(
                help_text="Where the horse stood.",
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="stables.stable",
            ),
        ),
        migrations.AddField(
            model_name="attempt",
            name="rider",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="attempts", to="stables.rider"
            ),
        ),
        migrations.AddField(
            model_name="bronc",
            name="club",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="broncs", to="clubs.club"
            ),
        ),
        migrations.AddField(
            model_name="bronc",
            name="horse",
            field=models.OneToOneField(
                on_delete=django.db.models.deletion.CASCADE, related_name="bronc", to="stables.horse"
            ),
        ),
        migrations.AddField(
            model_name="attempt",
            name="bronc",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="attempts", to="busting.bronc"
            ),
        ),
        migrations.AddField(
            model_name="condition",
            name="rider",
            field=models.OneToOneField(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="condition",
                to="stables.rider",
            ),
        ),
        migrations.AddField(
            model_name="incident",
            name="horse",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="incidents", to="stables.horse"
            ),
        ),
        migrations.AddField(
            model_name="loadsheet",
            name="horse",
            field=models.OneToOneField(
                on_delete=django.db.models.deletion.CASCADE, related_name="load_sheet", to="stables.horse"
            ),
        ),
        migrations.AddField(
            model_name="takenwound",
            name="condition",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="wounds", to="busting.condition"
            ),
        ),
        migrations.AddField(
            model_name="takenwound",
            name="game",
            field=models.OneToOneField(
                on_delete=django.db.models.deletion.CASCADE, related_name="+", to="live.game"
            ),
        ),
        migrations.AddConstraint(
            model_name="attempt",
            constraint=models.UniqueConstraint(
                condition=models.Q(("outcome", "")), fields=("bronc",), name="one_rider_at_a_time"
            ),
        ),
        migrations.AddConstraint(
            model_name="attempt",
            constraint=models.UniqueConstraint(
                condition=models.Q(("outcome", "")), fields=("rider",), name="one_bronc_at_a_time"
            ),
        ),
        migrations.AddConstraint(
            model_name="condition",
            constraint=models.UniqueConstraint(
                condition=models.Q(("rider", None)), fields=("guest",), name="one_guest_condition"
            ),
        ),
    ]
