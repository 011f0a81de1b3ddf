"""Gives what version 0.1.0 stored the keys, imported rows and seasons that it would have if it were imported now."""

from collections import defaultdict
from itertools import batched
from typing import Any
from zoneinfo import ZoneInfo

from django.db import migrations

from stables import tallies
from stables.bookkeeping.imported import season_of
from stables.names import search_key
from stables.sheets.memory import result_key

CHUNK = 500


def rekey(apps: Any, editor: Any) -> None:
    for name in ("Stable", "Horse", "Rider"):
        rows = apps.get_model("stables", name).objects
        for pk, spelt, key in list(rows.values_list("pk", "name", "name_key")):
            if key != search_key(spelt):
                rows.filter(pk=pk).update(name_key=search_key(spelt))


def remember_rows(apps: Any, editor: Any) -> None:
    row = apps.get_model("stables", "ImportedRow")
    for batch in apps.get_model("stables", "Batch").objects.filter(state="done").only("stable"):
        lines = batch.results.order_by("pk").values_list(
            *("pk", "horse", "stable", "horse__name", "run_at", "race_name", "rider__name"),
            *("precision", "position", "dead_heat", "out", "field_size", "earnings", "system", "race_class"),
        )
        for some in batched(lines, CHUNK):
            row.objects.bulk_create(
                row(
                    batch=batch,
                    key=result_key(batch.stable_id, name, at.date(), race, rider or "", precision, *figures),
                    subject_id=horse,
                    stable_id=stable,
                    result_id=pk,
                    vague=precision == "none" or (not race and precision != "day"),
                )
                for pk, horse, stable, name, at, race, rider, precision, *figures in some
            )


def enter_seasons(apps: Any, editor: Any) -> None:
    results, changes = apps.get_model("stables", "Result").objects, tallies.no_changes()
    for club in apps.get_model("clubs", "Club").objects.all():
        zone, seasons = (
            ZoneInfo(club.time_zone),
            apps.get_model("stables", "Season").objects.filter(club=club),
        )
        opened = [(season.opened_at.astimezone(zone).date(), season.pk) for season in seasons.order_by("-pk")]
        imported = results.filter(batch__club=club, batch__state="done", season=None)
        approved = set(club.batches.filter(approved=True).values_list("pk", flat=True))
        entering = defaultdict(list)
        for line in imported.filter(run_at__year__gte=opened[-1][0].year) if opened else ():
            before = tallies.rankings_of(line)
            line.season_id = season_of(opened, line.run_at.date(), line.precision)
            entering[line.season_id].append(line.pk)
            for scope in tallies.rankings_of(line) - before if line.batch_id in approved else ():
                for kind in ("horse", "rider", "stable"):
                    if subject := getattr(line, f"{kind}_id"):
                        tallies.count(changes[club.pk, kind, subject, scope], line.position, 1, line.earnings)
        for season, ids in entering.items():
            for some in batched(ids, CHUNK):
                results.filter(pk__in=some).update(season=season)
    for (club_id, kind, subject, scope), counts in changes.items():
        tally, _ = apps.get_model("stables", "Tally").objects.get_or_create(
            club_id=club_id, kind=kind, subject_id=subject, scope=scope
        )
        for name, more in zip(tallies.COUNTS, counts, strict=True):
            setattr(tally, name, getattr(tally, name) + more)
        tally.save(update_fields=tallies.COUNTS)


class Migration(migrations.Migration):
    dependencies = [("stables", "0002_identity_and_careers"), ("races", "0002_copies_automatic")]

    operations = [migrations.RunPython(step) for step in (rekey, remember_rows, enter_seasons)]
