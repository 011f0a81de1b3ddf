"""Writes to a club's history. Results, totals and bonuses always change together."""

from collections.abc import Sequence

from clubs.access import lock
from clubs.models import Club
from stables import tallies
from stables.bookkeeping import bonuses, careers
from stables.bookkeeping.totals import post_totals
from stables.models import Career, Result, Season


def current_season(club: Club) -> Season:
    return club.seasons.last() or lock(club.pk).seasons.get_or_create(name="First season")[0]


def add_race(*, club: Club, results: Sequence[Result]) -> None:
    """Enter one race's results. The caller has checked who may, and holds the club's lock."""
    Result.objects.bulk_create(results)
    _follow(club, results, +1)


def remove_race(*, club: Club, race_key: str) -> None:
    lines = Result.objects.filter(race_key=race_key)
    standing = list(lines.standing())
    lines.delete()
    _follow(club, standing, -1)


def void_race(*, club: Club, race_key: str, reason: str) -> None:
    lines = Result.objects.filter(race_key=race_key)
    standing = list(lines.standing())
    lines.update(void_reason=reason)
    _follow(club, standing, -1)


def _follow(club: Club, results: Sequence[Result], sign: int) -> None:
    post_totals(tallies.changes_for(results, sign))
    bonuses.recompute(club, [result.horse_id for result in results if result.bonus_change is not None])
    if results:  # Totals cover a race that was run before they were imported.
        covering = Career.objects.filter(
            horse__in=[result.horse_id for result in results], since__gte=results[0].run_at
        )
        careers.recompute(club, set(covering.values_list("horse", flat=True)))
