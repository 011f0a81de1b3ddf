from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("busting", "0003_corrections"),
    ]

    operations = [
        migrations.AddField(
            model_name="attempt",
            name="brawn",
            field=models.PositiveSmallIntegerField(
                help_text="The rider's Strength, as the referee accepted it.", null=True
            ),
        ),
        migrations.AddField(
            model_name="attempt",
            name="changed_hands",
            field=models.BooleanField(default=True, help_text="If it was broken, whether it went there."),
        ),
        migrations.AddField(
            model_name="attempt",
            name="open_until",
            field=models.DateTimeField(
                help_text="Until then the rider may remount without the referee.", null=True
            ),
        ),
    ]
