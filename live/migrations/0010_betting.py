from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("clubs", "0004_betting"),
        ("live", "0009_room_scenery"),
    ]

    operations = [
        migrations.AddField(
            model_name="game",
            name="bets_open",
            field=models.BooleanField(
                default=False, help_text="No die is rolled meanwhile, and the seed is not yet the one."
            ),
        ),
        migrations.AddField(
            model_name="game",
            name="betting",
            field=models.JSONField(
                blank=True, default=dict, help_text="A live.engine.state.Betting, if it has had any."
            ),
        ),
        migrations.AddField(
            model_name="room",
            name="betting_seconds",
            field=models.PositiveSmallIntegerField(
                blank=True,
                help_text="Set if its races have betting: how long one that runs itself waits for bets.",
                null=True,
            ),
        ),
        migrations.AddField(
            model_name="room",
            name="crowd_version",
            field=models.PositiveIntegerField(
                default=1, help_text="Rises with that, and with each guest and bet."
            ),
        ),
        migrations.AddIndex(
            model_name="game",
            index=models.Index(
                condition=models.Q(("bets_open", True)), fields=["created_at"], name="game_taking_bets"
            ),
        ),
    ]
