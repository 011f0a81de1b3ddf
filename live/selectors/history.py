"""Reads of a game's past: its log, its replay, and its race record."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from typing import Any, NamedTuple

from django.core.exceptions import PermissionDenied

from clubs.access import Actor
from dice.asks import Pick
from dice.record import FORMAT
from dice.rules import Intervention
from live import access
from live.engine.public import view_of
from live.engine.session import GameSession
from live.engine.state import Correction, OpenRound, RoundOutcome
from live.engine.systems import AnyPublicGame
from live.models import Event, Game
from live.odds import chances


def record_of(*, game: Game, actor: Actor) -> dict[str, Any]:
    session = GameSession(game)
    view = view_of(session)
    if view.secret and not access.is_host(game, actor):
        raise PermissionDenied(
            "This record holds secret stats, so it is the referee's until they are revealed."
        )
    steps = [
        step for step in history(view) if not step.undone and step.kind not in (Event.SAY, Event.CORRECTION)
    ]
    rounds: Sequence[Step | OpenRound] = [*steps, session.open] if session.open.dice else steps
    record = {
        "format": FORMAT,
        "system": game.system,
        "rules": game.rules_version,
        "options": game.options,
        "entries": game.entries,
        "dice": [face for played in rounds for _, _, face in played.dice],
        "choices": [pick for played in rounds for _, pick in played.choices],
        "events": [
            {"round": step.round, "kind": step.kind}
            | (step.done.model_dump(exclude_none=True) if step.done else {})
            for step in steps
            if step.kind != Event.ROUND
        ],
    }
    if view.seal:
        record["seal"] = {"sha256": view.seal} | ({"seed": view.seed} if view.seed else {})
    if view.secret_seal:
        record["secret_seal"] = {"sha256": view.secret_seal, "salt": access.secret_salt(game)}
    return record


class Step(NamedTuple):
    """A line of the log, which holds only what has been settled in the open."""

    kind: str
    round: int
    done: Intervention | None
    dice: Sequence[tuple[str, int, int]]
    choices: Sequence[tuple[str, Pick]]
    standing: Any
    line: str
    undone: bool
    at: datetime
    text: str
    correction: Correction | None


def history(view: AnyPublicGame) -> list[Step]:
    """The log up to this view's version."""
    steps = []
    for event in Event.objects.filter(game_id=view.id, version__lte=view.version):
        outcome = event.outcome and RoundOutcome.upgraded(event.outcome, view.system.rules)
        standing, line = (view.system.rules.load(outcome.standing), outcome.line) if outcome else (None, "")
        steps.append(
            Step(
                event.kind,
                event.round,
                event.intervention,
                event.dice,
                event.choices,
                standing,
                line,
                event.undone,
                event.at,
                event.text,
                event.correction and Correction.model_validate(event.correction),
            )
        )
    return steps


def past_views(view: AnyPublicGame) -> list[AnyPublicGame]:
    """The game as it looked at the start, and after each round and event that stands."""
    start = view.system.rules.start(view.setup)
    quiet: dict[str, Any] = {
        "begun": False,
        "awaiting": (),
        "landed": (),
        "landing": False,
        "due_at": None,
        "pace": None,
        "aside": "",
        "bets_open": False,
    }
    views = [
        replace(
            view,
            status="gate",
            standing=start,
            shown=start,
            before=None,
            line="",
            forecasts=chances.stored(view.id),
            **quiet,
        )
    ]
    # A correction logs the rounds after it again, and what the host said stays with its round.
    for step in sorted(history(view), key=lambda step: (step.round, bool(step.text))):
        if step.text:
            views[-1] = replace(views[-1], aside=f"{views[-1].aside} {step.text}".lstrip())
        elif step.standing and not step.undone:
            status = "finished" if step.standing.finished else "running"
            views.append(
                replace(
                    views[-1],
                    status=status,
                    standing=step.standing,
                    shown=step.standing,
                    before=views[-1].standing,
                    line=step.line,
                    aside="",
                )
            )
    return [*views, replace(views[-1], status=view.status)] if view.status == "abandoned" else views
