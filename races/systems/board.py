"""The standings table and the runners' places on the track, for any racing system."""

from collections.abc import Callable, Sequence
from html import escape
from typing import Any, NamedTuple

from django.contrib.humanize.templatetags.humanize import ordinal
from django.utils.safestring import SafeString

from dice.rules import AnySetup
from live.public import View
from races.rules.field import RaceStanding, ScoredStanding
from races.rules.flat import FELL
from races.rules.hazard import THROWN


class Lane(NamedTuple):
    """What a system says of one runner."""

    x: float
    """How far along the track, from 0 to 1."""
    cells: Sequence[object]
    flash: str = ""
    """A word or number that shows beside the runner as it moves."""
    leap: bool = False


def board(
    view: View, *, progress: str, columns: Sequence[str], lane: Callable[[int], Lane], **extra: Any
) -> dict[str, Any]:
    now = view.shown
    winners = (
        [view.runners[post - 1] for post in now.leaders]
        if view.status == "finished" and not view.void_reason
        else []
    )
    # Joined here and not in the template, whose loops would be a third of a round's cost.
    rows = SafeString("\n".join(_row(view, post, lane(post)) for post in finishing_order(now)))
    context = {"progress": progress, "columns": columns, "rows": rows, "winners": winners}
    return context | {"odds_note": _odds_note(view), **extra}


def chance(view: View, post: int) -> str:
    """The chances are those of the last whole round, and a runner may have gone out since."""
    return "–" if view.shown.out[post - 1] else view.chance(post)


def _odds_note(view: View) -> str:
    if view.over:
        return ""
    if view.shown != view.standing:
        return "“To win” is as it stood when this round began."
    if getattr(view.setup.options, "ties", None) == "dead-heat":
        return "“To win” counts a dead heat as a win for each, so it can add up to more than 100%."
    return ""


def _row(view: View, post: int, lane: Lane) -> str:
    now, before = view.shown, view.before
    position, why = now.positions[post - 1], now.out[post - 1]
    was = before.positions[post - 1] if before and before.round else None
    moved = was - position if was and position else 0
    state = pose_when_out(why) if why else "jumping" if lane.leap else ""
    waiting = not (now.round or view.begun)
    # Not `format_html`, whose checks on each of a row's numbers would be a fifth of a round's cost.
    place = "out" if why else "–" if waiting else position
    arrow = f"<i class=up>▲{moved}</i>" if moved > 0 else f"<i class=down>▼{-moved}</i>" if moved else ""
    name, note = escape(view.runners[post - 1].name), f" <small>{escape(why)}</small>" if why else ""
    return (
        f'<tr data-lane="{post}|{lane.x:.3f}|{state}|{escape(lane.flash)}"><td>{place}{arrow}'
        f"<th scope=row><button id=r{post}><b class=cloth-{post}>{post}</b> {name}</button>{note}"
    ) + "".join(f"<td>{cell if isinstance(cell, SafeString) else escape(str(cell))}" for cell in lane.cells)


def pose_when_out(why: str) -> str:
    return "fallen" if why in (FELL, THROWN) else "pulled-up"


def die(face: object) -> SafeString:
    return SafeString(f"<kbd>{escape(str(face))}</kbd>")


def behind(standing: ScoredStanding, post: int) -> int | None:
    """How far a runner's score is from the leader's, or None if it is out."""
    if standing.out[post - 1]:
        return None
    return standing.scores[standing.leaders[0] - 1] - standing.scores[post - 1]


def with_minus(number: int) -> str:
    return str(number).replace("-", "−")


def finishing_order(standing: RaceStanding) -> list[int]:
    """Posts from first to last, then those that are out."""
    field_size = len(standing.positions)
    return sorted(range(1, field_size + 1), key=lambda post: standing.positions[post - 1] or field_size + 1)


def report(setup: AnySetup, standing: RaceStanding) -> list[str]:
    lines = []
    for post in finishing_order(standing):
        position = standing.positions[post - 1]
        level = "=" if standing.positions.count(position) > 1 else ""
        place = f"{level}{ordinal(position)}" if position else "out"
        note = standing.out[post - 1] or (standing.scores[post - 1] if standing.scores else None)
        lines.append(f"{place} #{post} {setup.name(post)}" + ("" if note is None else f" ({note})"))
    return lines
