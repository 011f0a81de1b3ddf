from itertools import groupby
from typing import Any

from django.db import migrations

from live.models import new_id


def make_rooms(apps: Any, schema_editor: Any) -> None:
    """Games that shared a key were reruns of one race, or rides on one horse."""
    game, room = apps.get_model("live", "Game"), apps.get_model("live", "Room")
    rows = game.objects.order_by("key", "created_at").values_list(
        "key", "pk", "next_game", "club", "created_at"
    )
    rooms, places = [], []
    for key, alike in groupby(rows.iterator(), lambda row: row[0]):
        games = list(alike)
        made = {row[1]: row[4] for row in games}
        # A remount that was called off leads back to the ride before it, so it goes first.
        games.sort(key=lambda row: (row[2] is None, made.get(row[2], row[4]) >= row[4]))
        rooms.append(room(id=new_id(), key=key, club_id=games[0][3], active_at=max(made.values())))
        places += [(rooms[-1].id, sequence, key, row[1]) for sequence, row in enumerate(games, 1)]
    room.objects.bulk_create(rooms, batch_size=1000)
    with schema_editor.connection.cursor() as cursor:
        cursor.executemany(
            "UPDATE live_game SET room_id = %s, sequence = %s, figures_key = %s WHERE id = %s", places
        )


class Migration(migrations.Migration):
    dependencies = [("live", "0006_rooms")]

    operations = [migrations.RunPython(make_rooms)]
