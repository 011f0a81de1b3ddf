"""What a running total counts, and how results change it. `stables.bookkeeping.totals` saves the changes."""

from collections import defaultdict
from collections.abc import Iterable

from stables.models import Result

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


def no_changes() -> Changes:
    return defaultdict(lambda: [0] * len(COUNTS))


def count(counts: list[int], position: int | None, starts: int, earnings: int) -> None:
    """Add so many starts that had this finish, and what they earned between them."""
    counts[0] += starts
    if position and position <= 3:
        counts[position] += starts
    counts[4] += earnings


def counts_of(
    result: Result, changes: Changes, *, record: bool = True, rankings: bool = True
) -> list[list[int]]:
    """The counts among `changes` that this result belongs in."""
    subjects = {"horse": result.horse_id, "rider": result.rider_id, "stable": result.stable_id}
    scopes = [*([RECORD] if record else []), *(rankings_of(result) if rankings else [])]
    return [changes[result.club_id, kind, pk, name] for kind, pk in subjects.items() if pk for name in scopes]


def changes_for(
    results: Iterable[Result], sign: int, *, rankings: bool = True, into: Changes | None = None
) -> Changes:
    changes = no_changes() if into is None else into
    for result in results:
        for counts in counts_of(result, changes, rankings=rankings):
            count(counts, result.position, sign, sign * result.earnings)
    return changes
