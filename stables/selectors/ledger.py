"""A page of a horse's bonus ledger, in words that account for every point."""

from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from django.contrib.humanize.templatetags.humanize import ordinal
from django.db.models import QuerySet

from stables.models import Horse, Result, Season


class Line(NamedTuple):
    when: datetime | None
    what: str
    change: int | None
    bonus: int | None
    result: Result | None = None


def moves(horse: Horse) -> QuerySet[Result]:
    return horse.results.shown().filter(bonus_change__isnull=False)


def explain(
    horse: Horse, results: Sequence[Result], *, newest: bool, oldest: bool, older: Result | None
) -> list[Line]:
    """Newest first. `older` is the standing result before these, if there is one."""
    fresh_starts = list(horse.club.seasons.filter(carries_bonus=False))
    bonus, season = (
        (older.bonus_after or 0, older.season_id) if older else (horse.opening_bonus, horse.opening_season_id)
    )
    lines = [Line(None, "Opening bonus", None, bonus)] if oldest else []

    def bring_to(target: int, seasons: Sequence[Season]) -> None:
        nonlocal bonus
        for opened in seasons:
            lines.append(
                Line(opened.opened_at, f"{opened.name} opened, and bonuses did not carry over", -bonus, 0)
            )
            if bonus := horse.later_openings.get(str(opened.pk), 0):
                lines.append(Line(None, "Opening bonus for that season", bonus, bonus))
        if bonus != target:
            limit = "floor" if target > bonus else "ceiling"
            lines.append(Line(None, f"Held to the club's {limit}", target - bonus, target))
        bonus = target

    for result in reversed(results):
        finish = ordinal(result.position) if result.position else result.out
        if result.bonus_before is None or result.bonus_after is None:
            lines.append(Line(result.run_at, f"{finish}; voided: {result.void_reason}", None, None, result))
            continue
        bring_to(
            result.bonus_before,
            [start for start in fresh_starts if (season or 0) < start.pk <= (result.season_id or 0)],
        )
        change, due = result.bonus_after - bonus, result.bonus_change or 0
        held = "" if change == due else f", {due:+} but held at the {'floor' if due < change else 'ceiling'}"
        lines.append(Line(result.run_at, f"{finish}{held}", change, result.bonus_after, result))
        bonus, season = result.bonus_after, max(season or 0, result.season_id or 0)
    if newest:
        bring_to(horse.bonus, [start for start in fresh_starts if (season or 0) < start.pk])
    return lines[::-1]
