"""Which imported results stand, and the totals that follow.

A result stands while some import that has not been undone lists it, and belongs to one of those, an approved one if
there is any. A correction is a later version of a result, and a deletion is a version too. The history shows the
latest version that stands, and the rankings the latest that a host has approved.
"""

import hashlib
from calendar import monthrange
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import date
from typing import Any

from django.db.models import Case, Count, Exists, F, Min, OuterRef, Q, QuerySet, Subquery, Sum, When

from clubs.models import Club
from stables import tallies
from stables.bookkeeping import careers
from stables.bookkeeping.totals import post_totals
from stables.models import Batch, ImportedRow, Result
from stables.names import spelling

DONE = Batch.State.DONE


type Openings = list[tuple[date, int]]
"""The day on which each season opened, and its id, latest first."""


def openings(club: Club) -> Openings:
    return [(club.day_of(season.opened_at), season.pk) for season in club.seasons.reverse()]


def season_of(opened: Openings, first: date, precision: str) -> int | None:
    """A result from before the club's first season is in none, nor is a month or year that two seasons share."""
    if precision == "none":
        return None
    last = first
    if precision == "month":
        last = first.replace(day=monthrange(first.year, first.month)[1])
    elif precision == "year":
        last = first.replace(month=12, day=31)
    return next((season if day <= first else None for day, season in opened if day <= last), None)


def shared_race_key(club_id: int, day: date, race: str) -> str:
    """Rows with the same day and race are one race, also across imports, so that horses meet head to head."""
    return _digest(f"{club_id} {day} {spelling(race)}")


def race_key(batch: Batch, number: int, day: date, precision: str, race: str) -> str:
    if race and precision == "day":
        return shared_race_key(batch.club_id, day, race)
    return _digest(f"{batch.club_id} {batch.pk} {number}")


def _digest(text: str) -> str:
    return hashlib.blake2b(text.encode(), digest_size=8).hexdigest()


@contextmanager
def recounting(club: Club, lines: QuerySet[Result]) -> Iterator[None]:
    """Whatever is done to these results meanwhile, the totals follow. Hold the club's lock."""
    changes = tallies.no_changes()
    _add(lines, -1, changes)
    yield
    _add(lines, +1, changes)
    post_totals(changes)
    careers.recompute(club, {subject for _, kind, subject, _ in changes if kind == "horse"})


def _add(lines: QuerySet[Result], sign: int, changes: tallies.Changes) -> None:
    ids = ("club_id", "horse_id", "rider_id", "stable_id", "season_id", "system", "race_class")
    groups: Any = (
        lines.filter(Q(batch=None) | Q(batch__state=DONE), void_reason="")
        .annotate(place=Case(When(position__lte=3, then="position")), approved=F("batch__approved"))
        .order_by()
        .values(*ids, "place", "approved", "superseded", "outranked")
        .annotate(starts=Count("pk"), won=Sum("earnings"))
    )
    for group in groups:
        line = Result(**{name: group[name] for name in ids})
        ranked = group["approved"] is not False and not group["outranked"]
        for counts in tallies.counts_of(line, changes, record=not group["superseded"], rankings=ranked):
            tallies.count(counts, group["place"], sign * group["starts"], sign * int(group["won"]))


@contextmanager
def changing_batch(batch: Batch, *, but_new: bool = False) -> Iterator[None]:
    """Around a change to whether a batch is done or approved. With `but_new`, the caller counts its new results."""
    listed = batch.rows.values("result_id")
    revised = Result.objects.filter(club_id=batch.club_id, first_id__isnull=False)
    firsts = set(revised.filter(Q(pk__in=listed) | Q(first_id__in=listed)).values_list("first_id", flat=True))
    versions = Result.objects.filter(Q(pk__in=firsts) | Q(pk__in=revised.filter(first_id__in=firsts)))
    lines = Result.objects.filter(Q(pk__in=listed) | Q(pk__in=list(versions.values_list("pk", flat=True))))
    # By id, since older results may pass to this batch meanwhile.
    if but_new and (first_new := batch.results.aggregate(first=Min("pk"))["first"]):
        lines = lines.exclude(batch=batch, first_id=None, pk__gte=first_new)
    with recounting(batch.club, lines):
        yield
        assign_to_best_import(Result.objects.filter(pk__in=listed))
        choose_among(versions)
    careers.recompute(batch.club, list(batch.careers.values_list("horse", flat=True)))


def assign_to_best_import(lines: QuerySet[Result]) -> None:
    """Give each result to an import that stands and lists it, where that is better than the one that has it."""
    listing = ImportedRow.objects.filter(result_id=OuterRef("pk"), batch__state=DONE)
    lines = lines.exclude(batch=None).exclude(batch__state=DONE, batch__approved=True)
    best = listing.order_by("-batch__approved", "batch").values("batch")[:1]
    lines.filter(Exists(listing)).update(batch=Subquery(best))


def choose_among(versions: QuerySet[Result]) -> None:
    of_line: defaultdict[int, list[Any]] = defaultdict(list)
    fields = ("pk", "first_id", "deleted", "batch__state", "batch__approved", "superseded", "outranked")
    for version in versions.order_by("pk").values_list(*fields, named=True):
        of_line[version.first_id or version.pk].append(version)
    for line in of_line.values():
        standing = [version for version in line if version.batch__state == DONE]
        shown, ranked = _latest(standing), _latest(version for version in standing if version.batch__approved)
        for version in line:
            flags = {"superseded": version is not shown, "outranked": version is not ranked}
            if flags != {name: getattr(version, name) for name in flags}:
                Result.objects.filter(pk=version.pk).update(**flags)


def _latest(versions: Iterable[Any]) -> Any:
    last = next(reversed(list(versions)), None)
    return None if last is None or last.deleted else last
