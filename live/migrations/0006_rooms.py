import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import live.models.keys


class Migration(migrations.Migration):
    dependencies = [
        ("clubs", "0003_approves_entries"),
        ("live", "0005_nudges_looks_and_rolling"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            model_name="game",
            name="figures_key",
            field=models.CharField(
                default=live.models.keys.new_key,
                help_text="Makes the salt for its secret figures. Remounts share it.",
                max_length=64,
            ),
        ),
        migrations.AddField(
            model_name="game",
            name="sequence",
            field=models.PositiveIntegerField(
                default=1, help_text="The game with its room's highest is the one on."
            ),
        ),
        migrations.CreateModel(
            name="Player",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=80)),
                (
                    "name_key",
                    models.CharField(
                        help_text="A hash of what all spellings of the name share.", max_length=64
                    ),
                ),
                ("token", models.CharField(default=live.models.keys.new_key, max_length=64, unique=True)),
                (
                    "racing",
                    models.BooleanField(
                        default=False, help_text="Each new race of the room has a runner for them."
                    ),
                ),
                ("look", models.JSONField(default=dict, help_text="Their mount and colours.")),
                ("removed", models.BooleanField(default=False)),
                (
                    "user",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="seat",
            name="player",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="live.player",
            ),
        ),
        migrations.CreateModel(
            name="Room",
            fields=[
                (
                    "id",
                    models.CharField(
                        default=live.models.keys.new_id, max_length=20, primary_key=True, serialize=False
                    ),
                ),
                (
                    "key",
                    models.CharField(
                        default=live.models.keys.new_key,
                        help_text="Its games take it, and so share tokens.",
                        max_length=64,
                    ),
                ),
                (
                    "version",
                    models.PositiveIntegerField(
                        default=1, help_text="Rises when what its screens say of it changes."
                    ),
                ),
                ("active_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "joining",
                    models.CharField(
                        choices=[
                            ("racers", "Racers"),
                            ("guests", "Guests, who take no runner"),
                            ("locked", "Locked"),
                        ],
                        default="guests",
                        max_length=10,
                    ),
                ),
                (
                    "code",
                    models.CharField(blank=True, help_text="A short way to type its link.", max_length=6),
                ),
                (
                    "code_hidden",
                    models.BooleanField(default=False, help_text="No screen shows it, and joining needs it."),
                ),
                (
                    "code_wanted",
                    models.BooleanField(default=False, help_text="A private club's room has none otherwise."),
                ),
                (
                    "limits",
                    models.JSONField(
                        default=dict, help_text="By system, on the stats that players give themselves."
                    ),
                ),
                (
                    "club",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="rooms",
                        to="clubs.club",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="player",
            name="room",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="players", to="live.room"
            ),
        ),
        migrations.CreateModel(
            name="HeldToken",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("browser", models.CharField(help_text="A hash of its cookie.", max_length=64)),
                ("token", models.CharField(max_length=64)),
                (
                    "room",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="live.room",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="game",
            name="room",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="games",
                to="live.room",
            ),
        ),
        migrations.AddIndex(
            model_name="game",
            index=models.Index(fields=["room", "sequence"], name="game_of_room"),
        ),
        migrations.AddConstraint(
            model_name="room",
            constraint=models.UniqueConstraint(
                condition=models.Q(("code", ""), _negated=True), fields=("code",), name="one_room_per_code"
            ),
        ),
        migrations.AddIndex(
            model_name="player",
            index=models.Index(condition=models.Q(("racing", True)), fields=["room"], name="player_racing"),
        ),
        migrations.AddConstraint(
            model_name="player",
            constraint=models.UniqueConstraint(
                condition=models.Q(("removed", False)),
                fields=("room", "name_key"),
                name="one_player_per_name",
            ),
        ),
        migrations.AddIndex(
            model_name="heldtoken",
            index=models.Index(fields=["room", "token"], name="token_of_room"),
        ),
        migrations.AddIndex(
            model_name="heldtoken",
            index=models.Index(fields=["browser", "id"], name="token_by_age"),
        ),
        migrations.AddConstraint(
            model_name="heldtoken",
            constraint=models.UniqueConstraint(fields=("browser", "room", "token"), name="held_once"),
        ),
    ]
