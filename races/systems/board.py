"""The standings table and the runners' places on the track, for any racing system."""

import json
from collections.abc import Callable, Iterable, Mapping
from functools import cache
from html import escape
from typing import NamedTuple

from django.contrib.humanize.templatetags.humanize import ordinal
from django.template.loader import render_to_string
from django.utils.safestring import SafeString

from dice.rules import AnySetup
from live.engine.systems import AnyPublicGame
from races.rules.field import PULLED_UP, RaceStanding, ScoredStanding
from races.rules.flat import FELL
from races.rules.hazard import THROWN
from stables.wording import cause_in_words


class Lane(NamedTuple):
    """What a system says of one runner."""

    gap: float
    """How many lengths it is drawn behind the leader."""
    die: str
    score: object
    detail: object = ""
    note: str = ""
    """A phone leaves out the detail and the note."""
    flash: str = ""
    """A number that shows beside the runner's name as it moves."""


class Stretch(NamedTuple):
    """What a system says of where the field is."""

    progress: float
    """How far round the course, from 0 to 1."""
    mark: str = ""
    """The words on a pole that it has just come to."""
    jump: int = 0
    """The difficulty of a jump in this round."""
    per_place: float = 0
    """In a race of places, played turn by turn: the lengths between one and the next."""


def scene(view: AnyPublicGame, stretch: Stretch, number: int) -> str:
    """For `static/js/game/track.js`, as JSON. `number` is the round on show."""
    now: RaceStanding = view.shown
    waiting = "loaded" if view.begun else "parade"
    line = bool(now.leaders) and (now.finished or getattr(now, "at_wire", False))
    facts = {
        "phase": view.status if view.over else "running" if now.round else waiting,
        "round": number,
        "edits": view.undos + view.corrections,
        "progress": round(stretch.progress, 3),
        "mark": stretch.mark,
        "jump": stretch.jump,
        "perPlace": stretch.per_place,
        "byTurns": bool(stretch.per_place) and number > 1,
        "line": line,
        "photo": line and _close(now),
        "podium": line and view.status == "finished" and not view.void_reason,
    }
    return json.dumps(
        {name: fact for name, fact in facts.items() if fact or name in ("round", "progress")},
        separators=(",", ":"),
    )


def _close(now: RaceStanding) -> bool:
    """Within a point, or won by getting past in the last round."""
    if now.scores is None:
        return any(
            turn.outcome == "passes" and turn.order[0] == turn.post == now.leaders[0]
            for turn in getattr(now, "turns", ())
        )
    best = sorted((now.scores[post - 1] for post in now.running), reverse=True)
    return len(best) > 1 and best[0] - best[1] <= 1


def lengths_behind(now: ScoredStanding, post: int, per_point: float) -> float:
    """Those beaten in a run-off are level on score, and still a little behind."""
    if now.out[post - 1] or not now.round:
        return 0
    score, position = now.scores[post - 1], now.positions[post - 1] or 0
    level = [other for other in now.running if now.scores[other - 1] == score]
    beaten = sum((now.positions[other - 1] or 0) < position for other in level) / len(level)
    return (now.scores[now.leaders[0] - 1] - score + beaten) * per_point


def standings(view: AnyPublicGame, lane: Callable[[int], Lane]) -> dict[str, object]:
    won = view.status == "finished" and not view.void_reason
    return {
        "rows": repeated("row", (_row(view, post, lane(post)) for post in finishing_order(view.shown))),
        "winners": [view.runners[post - 1] for post in view.shown.leaders] if won else [],
        "odds_note": _odds_note(view),
    }


def repeated(partial: str, rows: Iterable[Mapping[str, str]]) -> SafeString:
    """A partial of the board's template for each row. A loop in the template would add a tenth to a round's cost.

    So the partial may print a value, or ask whether it is empty, and nothing else.
    """
    values = ({name: escape(text) for name, text in row.items() if text} for row in rows)
    return SafeString("\n".join(_with_gaps(partial, *given).format_map(given) for given in values))


@cache
def _with_gaps(partial: str, *names: str) -> str:
    return render_to_string(f"races/board.html#{partial}", {name: f"{{{name}}}" for name in names})


def _odds_note(view: AnyPublicGame) -> str:
    if view.over:
        return ""
    if view.shown != view.standing:
        return "“To win” is as it stood when this round began."
    if getattr(view.setup.options, "ties", None) == "dead-heat":
        return "“To win” counts a tie as a win for each, so it can add up to more than 100%."
    return ""


def _row(view: AnyPublicGame, post: int, lane: Lane) -> dict[str, str]:
    now, before = view.shown, view.before
    position, why = now.positions[post - 1], now.out[post - 1]
    was = before.positions[post - 1] if before and before.round else None
    moved = was - position if was and position else 0
    if view.landing:
        rolled = ", ".join(map(str, view.dice_of(post)[-2:]))
        lane = lane._replace(die=rolled, flash=rolled)
    return {
        "lane": f"{post}|{round(lane.gap, 2):g}|{pose_when_out(why) if why else ''}|{lane.flash}",
        "place": "out" if why else str(position) if now.round or (view.begun and not view.landing) else "–",
        "up": str(moved) if moved > 0 else "",
        "down": str(-moved) if moved < 0 else "",
        "post": str(post),
        "name": view.runners[post - 1].name,
        "remark": cause_in_words(why) if why else view.runners[post - 1].rival,
        "die": lane.die,
        "score": str(lane.score),
        "detail": str(lane.detail),
        # The chances are those of the last whole round, and a runner may have gone out since.
        "chance": "–" if why else view.chance(post),
        "note": lane.note,
    }


def pose_when_out(why: str) -> str:
    return "fallen" if why in (FELL, THROWN) else "pulled-up"


def behind(standing: ScoredStanding, post: int) -> int | str:
    """How far a runner's score is from the leader's, or a dash if it leads or is out."""
    if standing.out[post - 1]:
        return "–"
    return standing.scores[standing.leaders[0] - 1] - standing.scores[post - 1] or "–"


def with_minus(number: int | str) -> str:
    return str(number).replace("-", "−")


def finishing_order(standing: RaceStanding) -> list[int]:
    """Posts from first to last, then those that are out."""
    field_size = len(standing.positions)
    return sorted(range(1, field_size + 1), key=lambda post: standing.positions[post - 1] or field_size + 1)


def situation(view: AnyPublicGame, post: int) -> str:
    now: RaceStanding = view.shown
    position = now.positions[post - 1]
    if position is None:
        why = now.out[post - 1]
        return "You were taken out of the race." if why == PULLED_UP else f"You are out of the race: {why}."
    if not now.round:
        return "You are at the gate."
    shared = now.positions.count(position) > 1
    if now.finished and position == 1:
        return "You share the win!" if shared else "You have won!"
    place = f"{'joint ' if shared else ''}{ordinal(position)} of {len(now.positions)}"
    gap = now.scores[now.leaders[0] - 1] - now.scores[post - 1] if now.scores else 0
    leader = f", {gap} behind {view.setup.name(now.leaders[0])}" if gap else ""
    return f"You {'finished' if now.finished else 'are'} {place}{leader}."


def report(setup: AnySetup, standing: RaceStanding) -> list[str]:
    lines = []
    for post in finishing_order(standing):
        position = standing.positions[post - 1]
        level = "=" if standing.positions.count(position) > 1 else ""
        place = f"{level}{ordinal(position)}" if position else "out"
        note = standing.out[post - 1] or (standing.scores[post - 1] if standing.scores else None)
        lines.append(f"{place} #{post} {setup.name(post)}" + ("" if note is None else f" ({note})"))
    return lines
