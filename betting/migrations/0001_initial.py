import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("live", "0010_betting"),
        ("stables", "0006_horse_races_as_picture"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Account",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("balance", models.BigIntegerField(default=0)),
                (
                    "profit",
                    models.BigIntegerField(
                        default=0, help_text="What its settled bets have returned, less their stakes."
                    ),
                ),
                (
                    "player",
                    models.OneToOneField(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="account",
                        to="live.player",
                    ),
                ),
                (
                    "room",
                    models.ForeignKey(
                        blank=True,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="live.room",
                    ),
                ),
                (
                    "season",
                    models.ForeignKey(
                        blank=True,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="stables.season",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Bet",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "key",
                    models.CharField(
                        help_text="The bettor's own, so that a bet sent twice is placed once.", max_length=64
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[("win", "win"), ("place", "place"), ("show", "show")], max_length=5
                    ),
                ),
                ("post", models.PositiveSmallIntegerField()),
                ("runner", models.CharField(max_length=80)),
                ("stake", models.PositiveBigIntegerField()),
                ("price", models.PositiveIntegerField(help_text="In hundredths.")),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("open", "Open"),
                            ("settled", "Settled"),
                            ("taken back", "Taken Back"),
                            ("refunded", "Refunded"),
                        ],
                        default="open",
                        max_length=10,
                    ),
                ),
                ("returned", models.PositiveBigIntegerField(default=0, help_text="Once it is settled.")),
                (
                    "account",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="bets",
                        to="betting.account",
                    ),
                ),
                (
                    "game",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="bets",
                        to="live.game",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Line",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("amount", models.BigIntegerField()),
                ("profit", models.BigIntegerField(default=0)),
                (
                    "reason",
                    models.CharField(
                        choices=[
                            ("opening", "Starting balance"),
                            ("stake", "Bet placed"),
                            ("taken back", "Bet taken back"),
                            ("won", "Bet won"),
                            ("lost", "Bet lost"),
                            ("refund", "Stake refunded"),
                            ("unsettled", "Settlement taken back"),
                            ("top-up", "Topped up, so that you can still bet"),
                            ("grant", "Granted by a steward"),
                            ("reset", "Reset by a steward"),
                        ],
                        max_length=10,
                    ),
                ),
                (
                    "note",
                    models.CharField(
                        blank=True, help_text="Why, where the reason does not say.", max_length=400
                    ),
                ),
                ("at", models.DateTimeField()),
                (
                    "account",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="lines",
                        to="betting.account",
                    ),
                ),
                (
                    "bet",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="betting.bet",
                    ),
                ),
            ],
        ),
        migrations.AddIndex(
            model_name="account",
            index=models.Index(
                condition=models.Q(("room__isnull", False)), fields=["room", "profit"], name="account_of_room"
            ),
        ),
        migrations.AddIndex(
            model_name="account",
            index=models.Index(
                condition=models.Q(("season__isnull", False)),
                fields=["season", "profit"],
                name="account_of_season",
            ),
        ),
        migrations.AddConstraint(
            model_name="account",
            constraint=models.UniqueConstraint(fields=("season", "user"), name="one_account_per_season"),
        ),
        migrations.AddIndex(
            model_name="bet",
            index=models.Index(fields=["game"], name="bet_of_game"),
        ),
        migrations.AddConstraint(
            model_name="bet",
            constraint=models.UniqueConstraint(fields=("account", "game", "key"), name="placed_once"),
        ),
        migrations.AddIndex(
            model_name="line",
            index=models.Index(fields=["account", "id"], name="line_of_account"),
        ),
        migrations.AddIndex(
            model_name="line",
            index=models.Index(
                condition=models.Q(("reason__in", ["grant", "reset"])), fields=["id"], name="line_by_steward"
            ),
        ),
    ]
