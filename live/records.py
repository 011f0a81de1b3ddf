"""A game's race record, in the format that `dice.record` replays."""

from collections.abc import Sequence
from typing import Any

from django.core.exceptions import PermissionDenied

from dice.record import FORMAT
from live import access
from live.access import Actor
from live.models import Event, Game
from live.public import Step, history, view_of
from live.state import OpenRound
from live.table import Table


def record_of(*, game: Game, actor: Actor) -> dict[str, Any]:
    table = Table(game)
    view = view_of(table)
    if view.secret and not access.is_host(game, actor):
        raise PermissionDenied(
            "This record holds secret figures, so it is the referee's until they are revealed."
        )
    steps = [
        step for step in history(view) if not step.undone and step.kind not in (Event.SAY, Event.CORRECTION)
    ]
    rounds: Sequence[Step | OpenRound] = [*steps, table.open] if table.open.dice else steps
    record = {
        "format": FORMAT,
        "system": game.system,
        "rules": game.rules_version,
        "options": game.options,
        "entries": game.entries,
        "dice": [face for played in rounds for _, _, face in played.dice],
        "choices": [pick for played in rounds for _, pick in played.choices],
        "events": [
            {"round": step.round, "kind": step.kind} | ({"post": step.post} if step.post else {})
            for step in steps
            if step.kind != Event.ROUND
        ],
    }
    if view.seal:
        record["seal"] = {"sha256": view.seal} | ({"seed": view.seed} if view.seed else {})
    if view.secret_seal:
        record["secret_seal"] = {"sha256": view.secret_seal, "salt": access.secret_salt(game)}
    return record
