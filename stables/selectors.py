"""Reads of a club's records. None of them counts results: totals come from the tallies."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from django.db.models import Exists, OuterRef, QuerySet, Value
from django.db.models.functions import StrIndex
from django.db.models.lookups import GreaterThan

from clubs.models import Club
from dice.rules import name_key
from stables import tallies
from stables.models import Horse, Result, Rider, Stable, Tally
from stables.models.history import ORDERS
from stables.models.yard import Named

MODELS: dict[str, type[Horse] | type[Rider] | type[Stable]] = {
    "horse": Horse,
    "rider": Rider,
    "stable": Stable,
}
FEW_MATCHES = 200


def subjects(club: Club, kind: str) -> QuerySet[Any]:
    """A club's horses, riders or stables, ready to show."""
    return (
        MODELS[kind]
        .objects.filter(club=club)
        .select_related("club", "owner" if kind == "stable" else "stable")
    )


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
    keys = name_key(words.replace("\0", "")).split()[:5]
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


class Meeting(NamedTuple):
    own: Result
    rival: Result

    @property
    def edge(self) -> int:
        """1 if the subject did better, -1 if the rival did, and 0 if they were level or both out."""
        own, rival = (line.position or 10_000 for line in self)
        return (own < rival) - (own > rival)


def meetings(subject: Horse | Rider | Stable, rival: Horse | Rider | Stable) -> Sequence[Meeting]:
    """The races that both ran in, newest first. A stable is judged by its best runner in each."""

    def best(one: Named, other: Named) -> dict[str, Result]:
        shared = Result.objects.standing().filter(**{other.kind: other}).order_by().values("race_key")
        lines: dict[str, Result] = {}
        for line in Result.objects.standing().filter(**{one.kind: one}, race_key__in=shared):
            lines[line.race_key] = min(
                lines.get(line.race_key, line), line, key=lambda run: run.position or 10_000
            )
        return lines

    theirs = best(rival, subject)
    return [Meeting(line, theirs[key]) for key, line in best(subject, rival).items()]


def winning_streaks(horses: Sequence[Horse], most: int = 30) -> list[int]:
    """How many of its latest starts each horse has won in a row."""
    runs = [list(horse.results.standing().values_list("position", flat=True)[:most]) for horse in horses]
    return [
        next((count for count, position in enumerate(run) if position != 1), len(run)) % most for run in runs
    ]
