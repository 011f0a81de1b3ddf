"""Running totals, changed in the same transaction as the results, so that no page has to count."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import batched

from django.db import connection

from stables.models import Kind, Result, Tally

RECORD = "record"
"""The scope of a subject's whole history. Every other scope is a ranking."""

COUNTS = ("starts", "wins", "places", "shows", "earnings")

type Changes = dict[tuple[int, str, int, str], list[int]]
"""For a club, kind, subject and scope: what to add to each of the counts."""


def scope(season_id: int | None = None, system: str = "", race_class: str = "") -> str:
    return f"{season_id or ''}|{system}|{race_class}"


def rankings_of(result: Result) -> set[str]:
    divisions = {("", ""), (result.system, ""), (result.system, result.race_class)}
    return {scope(season, *division) for season in (None, result.season_id) for division in divisions}


def changes_for(
    results: Iterable[Result],
    sign: int,
    *,
    record: bool = True,
    rankings: bool = True,
    into: Changes | None = None,
) -> Changes:
    changes: Changes = into if into is not None else defaultdict(lambda: [0] * len(COUNTS))
    for result in results:
        subjects = {Kind.HORSE: result.horse_id, Kind.RIDER: result.rider_id, Kind.STABLE: result.stable_id}
        scopes = [*([RECORD] if record else []), *(rankings_of(result) if rankings else [])]
        for kind, subject_id in subjects.items():
            for name in scopes if subject_id else ():
                counts = changes[result.club_id, kind.value, subject_id or 0, name]
                counts[0] += sign
                if result.position and result.position <= 3:
                    counts[result.position] += sign
                counts[4] += sign * result.earnings
    return changes


def post(changes: Changes) -> None:
    """Add to the totals. The ORM's upsert can only overwrite, and this must add, so it is SQL that both databases speak."""
    table = Tally._meta.db_table
    sums = ", ".join(f"{name} = {table}.{name} + excluded.{name}" for name in COUNTS)
    with connection.cursor() as cursor:
        cursor.executemany(
            f"INSERT INTO {table} (club_id, kind, subject_id, scope, {', '.join(COUNTS)}) "
            f"VALUES ({', '.join(['%s'] * (4 + len(COUNTS)))}) ON CONFLICT (kind, subject_id, scope) DO UPDATE SET {sums}",
            [(*key, *counts) for key, counts in sorted(changes.items())],
        )
    for kind in Kind:
        reduced = {key[2] for key, counts in changes.items() if key[1] == kind and counts[0] < 0}
        for ids in batched(reduced, 500):
            Tally.objects.filter(kind=kind, subject_id__in=ids, starts=0).delete()
