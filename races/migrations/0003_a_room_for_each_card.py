from collections import defaultdict
from typing import Any

from django.db import migrations


def make_rooms(apps: Any, schema_editor: Any) -> None:
    """A card's room has the id that its link had, and takes over the games of its races."""
    card, race, room = (
        apps.get_model("races", "Card"),
        apps.get_model("races", "Race"),
        apps.get_model("live", "Room"),
    )
    room.objects.bulk_create(
        (room(id=key, club_id=club_id) for key, club_id in card.objects.values_list("key", "club")),
        batch_size=1000,
    )
    games = defaultdict(list)
    for relation in ("game", "abandoned"):
        columns = (f"{relation}__{name}" for name in ("status", "created_at", "id"))
        for key, status, made, game_id in race.objects.filter(**{f"{relation}__isnull": False}).values_list(
            "card__key", *columns
        ):
            games[key].append((status == "open", made, game_id))
    places = [
        (key, sequence, row[2]) for key, rows in games.items() for sequence, row in enumerate(sorted(rows), 1)
    ]
    with schema_editor.connection.cursor() as cursor:
        cursor.executemany("UPDATE live_game SET room_id = %s, sequence = %s WHERE id = %s", places)
        cursor.execute(
            "DELETE FROM live_room WHERE NOT EXISTS (SELECT 1 FROM live_game WHERE room_id = live_room.id)"
            " AND NOT EXISTS (SELECT 1 FROM races_card WHERE races_card.key = live_room.id)"
        )


class Migration(migrations.Migration):
    dependencies = [("races", "0002_copies_automatic"), ("live", "0008_no_next_game")]

    operations = [migrations.RunPython(make_rooms)]
