from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("live", "0004_hand_over_chat"),
    ]

    operations = [
        migrations.AddField(
            model_name="event",
            name="amount",
            field=models.SmallIntegerField(blank=True, help_text="Of a nudge.", null=True),
        ),
        migrations.AddField(
            model_name="event",
            name="reason",
            field=models.CharField(blank=True, help_text="For a nudge.", max_length=80),
        ),
        migrations.AddField(
            model_name="game",
            name="everyone_rolls",
            field=models.BooleanField(default=False, help_text="Each player rolls their own dice."),
        ),
        migrations.AddField(
            model_name="seat",
            name="look",
            field=models.JSONField(
                default=dict, help_text="What was chosen of a quick race's look. The rest goes by the name."
            ),
        ),
    ]
