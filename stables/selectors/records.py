"""Reads of a club's records. Totals come from the tallies, so nothing here counts results."""

from collections.abc import Iterable, Sequence
from typing import Any

from django.db.models import Exists, OuterRef, QuerySet, Sum, Value
from django.db.models.functions import Coalesce, StrIndex
from django.db.models.lookups import GreaterThan
from django.shortcuts import get_object_or_404

from clubs.models import Club
from stables import tallies
from stables.models import EarlierRecord, Horse, Result, Rider, Stable, Tally
from stables.models.horses import Named
from stables.models.results import ORDERS
from stables.names import search_key

MODELS: dict[str, type[Horse] | type[Rider] | type[Stable]] = {
    "horse": Horse,
    "rider": Rider,
    "stable": Stable,
}
FEW_MATCHES = 200
PLACE = Coalesce("position", 10_000)
"""A position, with the runners that have none behind all the rest."""


def subjects(club: Club, kind: str) -> QuerySet[Any]:
    """A club's horses, riders or stables, ready to show."""
    return (
        MODELS[kind]
        .objects.filter(club=club)
        .select_related("club", "owner" if kind == "stable" else "stable")
    )


def subject_or_404(club: Club, kind: str, pk: int) -> Any:
    return get_object_or_404(subjects(club, kind), pk=pk)


def in_order(kind: str, ids: Sequence[int]) -> list[Any]:
    """The subjects of a ranking, ready to show. Told the club too, SQLite would read all of its horses."""
    found = (
        MODELS[kind].objects.select_related("club", "owner" if kind == "stable" else "stable").in_bulk(ids)
    )
    return [found[pk] for pk in ids]


def named(club: Club, kind: str, words: str) -> QuerySet[Any]:
    """Those whose names hold every one of the words."""
    return MODELS[kind].objects.filter(*_holding(words), club=club)


def _holding(words: str) -> list[GreaterThan]:
    # Keys are folded already, so this needs none of the work of LIKE.
    keys = search_key(words.replace("\0", "")).split()[:5]
    return [GreaterThan(StrIndex("name_key", Value(key)), 0) for key in keys]


def with_records[Subject: Named](
    rows: Iterable[Subject], scope: str = tallies.RECORD
) -> list[tuple[Subject, Tally]]:
    rows = list(rows)
    found = (
        Tally.objects.filter(kind=rows[0].kind, scope=scope, subject_id__in=[row.pk for row in rows])
        if rows
        else []
    )
    records = {tally.subject_id: tally for tally in found}
    return [(row, records.get(row.pk) or Tally()) for row in rows]


def earlier_record(subject: Named) -> Tally | None:
    """The part of a horse's or stable's record that has no results behind it."""
    if isinstance(subject, Rider):
        return None
    held = EarlierRecord.objects.filter(**{subject.kind: subject}, scope=tallies.RECORD)
    sums = held.aggregate(*(Sum(name) for name in tallies.COUNTS))
    return Tally(**dict(zip(tallies.COUNTS, sums.values(), strict=True))) if any(sums.values()) else None


def lines_of(subject: Horse | Rider | Stable) -> QuerySet[Result]:
    return Result.objects.shown().filter(**{subject.kind: subject}).select_related("horse", "rider", "stable")


def ranking(club: Club, kind: str, scope: str, *, order: str, rising: bool, words: str) -> QuerySet[Any]:
    """The ids of a ranking's subjects, in order."""
    rows = Tally.objects.filter(club=club, kind=kind, scope=scope)
    sign = "" if rising else "-"
    candidates = named(club, kind, words)
    if words:
        # A few matches are fetched and sorted. With many, reading down the ranking soon fills a page.
        matches = list(candidates.values_list("pk", flat=True)[:FEW_MATCHES])
        if len(matches) < FEW_MATCHES:
            candidates = MODELS[kind].objects.filter(pk__in=matches)
            rows = Tally.objects.filter(kind=kind, scope=scope, subject_id__in=matches)
        elif order != "bonus":
            rows = rows.filter(Exists(candidates.filter(pk=OuterRef("subject_id"))))
    if order == "bonus":
        ranked = candidates.filter(Exists(rows.filter(subject_id=OuterRef("pk"))))
        return ranked.order_by(f"{sign}bonus", f"{sign}id").values_list("pk", flat=True)
    return rows.order_by(*(sign + name for name in ORDERS[order])).values_list("subject_id", flat=True)


def ranks(
    ranking: QuerySet[Any], records: Sequence[tuple[Any, Tally]], offset: int, *, order: str, rising: bool
) -> list[int]:
    """The rank of each of a stretch of a ranking that starts at `offset`. Those that are level share the better."""
    *figures, last = ("bonus", "id") if order == "bonus" else ORDERS[order]
    sorted_rows = (record if ranking.model is Tally else subject for subject, record in records)
    merits = [{name: vars(row).get(name) for name in figures} for row in sorted_rows]
    found = [offset + 1] if merits else []
    if merits and offset:
        before = f"{last}__{'lt' if rising else 'gt'}"
        found[0] -= ranking.filter(**merits[0], **{before: records[0][0].pk}).count()
    for at in range(1, len(merits)):
        found.append(found[-1] if merits[at] == merits[at - 1] else offset + at + 1)
    return found


def leading_horses(stable: Stable, most: int = 3) -> list[tuple[Horse, Tally]]:
    """The stable's winners by their whole records, which unlike the rankings do not wait for a host."""
    # Hidden horses have no totals yet, and asking for them too needs only the index.
    horses = Horse._base_manager.filter(stable=stable).values("pk")
    own = Tally.objects.filter(kind="horse", scope=tallies.RECORD, subject_id__in=horses, wins__gt=0)
    best = own.order_by(*(f"-{name}" for name in ORDERS["wins"])).values_list("subject_id", flat=True)
    return with_records(in_order("horse", list(best[:most])))


def finish_of(race_key: str) -> QuerySet[Result]:
    lines = Result.objects.filter(race_key=race_key).select_related("horse", "rider", "stable")
    return lines.order_by(PLACE, "id")


def form_and_streaks(horses: Sequence[Horse], most: int = 30) -> list[tuple[list[int | None], int]]:
    """Each horse's last five positions, latest first, and how many of its latest starts it has won in a row."""
    runs = [list(horse.results.standing().values_list("position", flat=True)[:most]) for horse in horses]
    return [
        (run[:5], next((count for count, position in enumerate(run) if position != 1), len(run)) % most)
        for run in runs
    ]
