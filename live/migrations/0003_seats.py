from itertools import batched
from typing import Any

import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

import live.models


def make_seats(apps: Any, schema_editor: Any) -> None:
    seat, users = apps.get_model("live", "Seat"), apps.get_model(settings.AUTH_USER_MODEL)
    known = set(users.objects.values_list("pk", flat=True))  # The JSON kept the ids of deleted accounts.
    rows = (
        seat(game_id=game_id, post=post, key=old["id"], user_id=old["user"] if old["user"] in known else None)
        for game_id, seats in apps.get_model("live", "Game").objects.values_list("pk", "seats").iterator()
        for post, old in enumerate(seats, 1)
    )
    for some in batched(rows, 2000):
        seat.objects.bulk_create(some)


class Migration(migrations.Migration):
    dependencies = [("live", "0002_corrections"), migrations.swappable_dependency(settings.AUTH_USER_MODEL)]

    operations = [
        migrations.CreateModel(
            name="Seat",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                # The name `seats` is the JSON's until that has been copied.
                (
                    "game",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="live.game",
                    ),
                ),
                ("post", models.PositiveSmallIntegerField()),
                (
                    "key",
                    models.CharField(
                        default=live.models.new_id,
                        help_text="Makes the rider's token. It follows them to a new post or a rerun.",
                        max_length=20,
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        blank=True,
                        help_text="The horse's owner, in a club.",
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "ordering": ["post"],
                "constraints": [models.UniqueConstraint(fields=("game", "post"), name="one_seat_per_post")],
            },
        ),
        migrations.RunPython(make_seats),
        migrations.RemoveField(model_name="game", name="seats"),
        # Only names change from here on. The columns stay as they are.
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.AlterField(
                    "seat",
                    "game",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="seats",
                        to="live.game",
                    ),
                ),
                migrations.RenameField("game", "moment", "outcome"),
                migrations.AlterField(
                    "game",
                    "outcome",
                    models.JSONField(db_column="moment", help_text="A live.engine.state.RoundOutcome."),
                ),
                migrations.RenameField("event", "moment", "outcome"),
                migrations.AlterField(
                    "event",
                    "outcome",
                    models.JSONField(
                        blank=True,
                        db_column="moment",
                        help_text="A live.engine.state.RoundOutcome.",
                        null=True,
                    ),
                ),
                migrations.RenameField("game", "sequel", "next_game"),
                migrations.AlterField(
                    "game",
                    "next_game",
                    models.ForeignKey(
                        blank=True,
                        db_column="sequel_id",
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="live.game",
                    ),
                ),
            ]
        ),
    ]
