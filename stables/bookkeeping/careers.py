"""Career totals with no races behind them. What the results on file do not account for is an earlier record.

Totals cover each result that is undated, or dated up to the day on which they were first imported. A race that is
run here has its hour, so one that is run later that day adds to them.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from datetime import date, datetime
from itertools import batched
from typing import NamedTuple

from clubs.models import Club
from stables import tallies
from stables.bookkeeping.totals import post_totals
from stables.models import Batch, Career, EarlierRecord, Result

type Counts = list[int]
"""In the order of `tallies.COUNTS`."""

ALL_TIME = tallies.scope()


class Span(NamedTuple):
    """Which results some totals cover."""

    since: datetime
    up_to: date | None = None
    """An export says so if it counts results that are dated later, as by a game world's calendar."""

    def covers(self, club: Club, run_at: datetime, precision: str) -> bool:
        if not precision:
            return run_at <= self.since
        return run_at.date() <= max(club.day_of(self.since), self.up_to or date.min)


def span_of(career: Career) -> Span:
    return Span(career.since, career.up_to)


def unaccounted(claimed: Sequence[int], covered: Sequence[int]) -> Counts:
    starts, *placings, earnings = (
        max(total - known, 0) for total, known in zip(claimed, covered, strict=True)
    )
    return [max(starts, sum(placings)), *placings, earnings]


def claims(horse_ids: Iterable[int]) -> dict[int, list[Career]]:
    """Each horse's totals from imports that stand, oldest first."""
    found = defaultdict(list)
    for ids in batched(horse_ids, 500):
        rows = Career.objects.filter(horse__in=ids, batch__state=Batch.State.DONE).select_related("batch")
        for career in rows.defer("batch__preview", "batch__changes").order_by("pk"):
            found[career.horse_id].append(career)
    return dict(found)


def covered(club: Club, spans: Mapping[int, Span], *, ranked: bool = False) -> dict[int, Counts]:
    """For each horse, the results that its totals cover."""
    sums = {horse: [0] * len(tallies.COUNTS) for horse in spans}
    lines = Result.objects.ranked() if ranked else Result.objects.standing()
    for ids in batched(spans, 500):
        found = lines.filter(horse__in=ids).order_by()
        for horse, at, precision, position, earnings in found.values_list(
            "horse", "run_at", "precision", "position", "earnings"
        ):
            if spans[horse].covers(club, at, precision):
                tallies.count(sums[horse], position, 1, earnings)
    return sums


def recompute(club: Club, horse_ids: Iterable[int]) -> None:
    """Derive these horses' earlier records afresh, and bring the totals with them. Hold the club's lock."""
    for ids in batched(horse_ids, 500):
        held, claimed = list(EarlierRecord.objects.filter(horse__in=ids)), claims(ids)
        fresh = []
        for scope, ranked in ((tallies.RECORD, False), (ALL_TIME, True)):
            latest = {
                horse: career
                for horse, own in claimed.items()
                for career in own
                if career.batch.approved or not ranked
            }
            known = covered(club, {horse: span_of(career) for horse, career in latest.items()}, ranked=ranked)
            for horse, career in latest.items():
                if any(counts := unaccounted(career.counts, known[horse])):
                    figures = dict(zip(tallies.COUNTS, counts, strict=True))
                    fresh.append(
                        EarlierRecord(horse_id=horse, stable_id=career.stable_id, scope=scope, **figures)
                    )
        if not (held or fresh):
            continue
        changes = tallies.no_changes()
        for sign, records in ((-1, held), (+1, fresh)):
            for record in records:
                for kind, subject in (("horse", record.horse_id), ("stable", record.stable_id)):
                    change = changes[club.pk, kind, subject, record.scope]
                    change[:] = [was + sign * more for was, more in zip(change, record.counts, strict=True)]
        EarlierRecord.objects.filter(horse__in=ids).delete()
        EarlierRecord.objects.bulk_create(fresh)
        post_totals(changes)
