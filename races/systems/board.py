"""The standings table and the runners' places on the track, for any racing system."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString

from live.public import View
from races.rules.field import PULLED_UP, ScoredStanding
from races.systems.discipline import finishing_order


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
    winners = [view.runners[post - 1] for post in now.leaders] if view.status == "finished" else []
    # Joined here and not in the template, whose loops would be a third of a round's cost.
    rows = format_html_join("\n", "{}", ((_row(view, post, lane(post)),) for post in finishing_order(now)))
    return {"progress": progress, "columns": columns, "rows": rows, "winners": winners, **extra}


def _row(view: View, post: int, lane: Lane) -> SafeString:
    now, before = view.shown, view.before
    position, why = now.positions[post - 1], now.out[post - 1]
    was = before.positions[post - 1] if before and before.round else None
    moved = was - position if was and position else 0
    state = ("pulled-up" if why == PULLED_UP else "fallen") if why else "jumping" if lane.leap else ""
    waiting = not (now.round or view.begun)
    return format_html(
        '<tr data-lane="{}"><td>{}{}<th scope=row><button id=r{}><b class=cloth-{}>{}</b> {}</button>{}{}',
        f"{post}|{lane.x:.3f}|{state}|{lane.flash}",
        "out" if why else "–" if waiting else position,
        format_html("<i class={}>{}{}</i>", *(("up", "▲") if moved > 0 else ("down", "▼")), abs(moved))
        if moved
        else "",
        post,
        post,
        post,
        view.runners[post - 1].name,
        format_html(" <small>{}</small>", why) if why else "",
        format_html_join("", "<td>{}", ((cell,) for cell in lane.cells)),
    )


def die(face: object) -> SafeString:
    return format_html("<kbd>{}</kbd>", face)


def behind(standing: ScoredStanding, post: int) -> int | None:
    """How far a runner's score is from the leader's, or None if it is out."""
    if standing.out[post - 1]:
        return None
    return standing.scores[standing.leaders[0] - 1] - standing.scores[post - 1]


def signed(number: int) -> str:
    return str(number).replace("-", "−")
