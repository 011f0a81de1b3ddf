"""Makes bronc busting a system that `live` can play."""

from collections.abc import Mapping
from typing import Any

from busting import call, health, rides
from busting.models import Attempt as ClubAttempt
from busting.picture import describe, picture
from busting.rules.ride import RULES, TURNS, Attempt, Bronc, Ride, Turn, adjustment, chance_to_break, quality
from live.models import Game
from live.public import View
from live.systems import System
from live.table import Table
from stables.looks import look_for


def secret_figures(attempt: Attempt, now: Ride) -> dict[str, Any]:
    """All that follows from the Strength. Only the referee may have it before the reveal."""
    (bronc,), tack = attempt.entries, attempt.options.tack
    added = adjustment(bronc.strength, tack)
    name, modifier = quality(bronc.strength)
    return {
        "strength": bronc.strength,
        "quality": name,
        "modifier": modifier,
        "totals": [turn.die + added + turn.carried for turn in now.turns],
        "chance_with_tack": chance_to_break(adjustment(bronc.strength, True), bronc.riding, True),
        "chance_without_tack": chance_to_break(adjustment(bronc.strength, False), bronc.riding, False),
        "chance_now": float(now.tamed)
        if now.finished
        else chance_to_break(added, bronc.riding, tack, TURNS - now.round, now.carry),
    }


def _open_figures(attempt: Attempt, now: Ride) -> dict[str, Any] | None:
    """The secret figures if the public setup has them, which it does only once they are revealed."""
    return secret_figures(attempt, now) if attempt.entries[0].strength else None


def _stage(view: View) -> Mapping[str, Any]:
    attempt = (
        ClubAttempt.objects.select_related("bronc__club").filter(game_id=view.id).first()
        if view.club_id
        else None
    )
    return {
        "bronc": view.setup.entries[0],
        "pose": call.pose(view.standing),
        "corral_of": attempt and attempt.bronc.club,
    }


def _board(view: View) -> Mapping[str, Any]:
    now: Ride = view.standing
    figures = _open_figures(view.setup, now)
    totals = figures["totals"] if figures else [None] * now.round
    return {
        "bronc": view.setup.entries[0],
        "ride": now,
        "pose": call.pose(now),
        "progress": f"turn {now.round} of {TURNS}" if now.round else "in the chute",
        "count": [number < now.round for number in range(TURNS)],
        "rows": list(zip(range(1, now.round + 1), now.turns, totals, strict=True))[::-1],
        "figures": figures,
    }


def _controls(game: Game, view: View, host: bool) -> Mapping[str, Any]:
    secrets = secret_figures(Table(game).setup, view.standing) if host else None
    attempt = ClubAttempt.objects.filter(game=game).first() if game.club_id else None
    closed = bool(attempt and not attempt.is_open)
    return {
        "condition": health.of_game(game),
        "secrets": secrets,
        "attempt": attempt,
        "again": None if view.standing.tamed or (closed and not (host or game.sequel_id)) else "Remount",
    }


def _told(bronc: Bronc, turn: Turn, total: int | None) -> list[str]:
    carry = f", carry {turn.carried:+}" if turn.carried else ""
    lines = [f"d20 {turn.die}{carry}{'' if total is None else f', total {total}'}: {turn.move}"]
    if turn.check:
        lines.append(
            f"Riding {bronc.riding}, d20 {turn.check}: {'stays on' if turn.check <= bronc.riding else 'falls'}"
        )
    return lines


def _wound(now: Ride) -> list[str]:
    if not (wound := now.wound):
        return []
    out = f", knocked out for {wound.minutes} minutes" if wound.minutes else ""
    severity = f"{wound.severity} (d6 {wound.severity_die}, total {wound.total})"
    return [f"Wound: {wound.location} (d20 {wound.place_die}), {severity}{out}"]


def _workings(attempt: Attempt, now: Ride, post: int) -> list[str]:
    figures = _open_figures(attempt, now)
    return (
        [*_told(attempt.entries[0], now.turns[-1], figures["totals"][-1] if figures else None), *_wound(now)]
        if now.turns
        else []
    )


def _report(attempt: Attempt, now: Ride) -> list[str]:
    (bronc,) = attempt.entries
    return [
        f"{bronc.rider} on {bronc.name}: {now.outcome or 'still on'} after turn {now.round}",
        *_workings(attempt, now, 1),
    ]


SYSTEM = System(
    rules=RULES,
    noun="ride",
    templates={
        "stage": "busting/corral.html",
        "board": "busting/board.html",
        "controls": "busting/controls.html",
    },
    title=lambda attempt: f"{attempt.entries[0].rider} on {attempt.entries[0].name}",
    dress=lambda attempt: [look_for(attempt.entries[0].name)],
    stage=_stage,
    board=_board,
    controls=_controls,
    next_step=lambda view: f"Roll turn {view.standing.round + 1}",
    call=call.call,
    workings=_workings,
    report=_report,
    describe=describe,
    picture=picture,
    chances=lambda attempt, now: (
        [figures["chance_now"]] if (figures := _open_figures(attempt, now)) else None
    ),
    seated=True,
    rider_leads=True,
    reveals=lambda now: now.tamed,
    sequel=rides.remount,
    on_end=rides.record,
    on_retract=rides.retract,
)
