"""What the engine announces. Handlers run at once, inside the change's transaction, and may refuse it.

`homestretch.registry` lists them.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from dice.rules import AnySetup
from live.engine.state import Correction
from live.engine.systems import AnyPublicGame
from live.models import Game


@dataclass(frozen=True)
class GameEvent:
    game: Game


class Creating(GameEvent):
    """It has its room, and is about to be saved."""


class FieldChanged(GameEvent):
    """At the gate: the runners, their figures or the conditions."""


class BetsClosed(GameEvent):
    """The first die is about to be rolled."""


class RoundPlayed(GameEvent):
    """A round is whole."""


@dataclass(frozen=True)
class Intervened(GameEvent):
    """One of the rules' events between rounds, such as a pull-up."""

    kind: str
    post: int


class Said(GameEvent):
    """The host has added a line to the call."""


class Undone(GameEvent):
    """A round, an intervention or the part of a round has been taken back."""


@dataclass(frozen=True)
class Corrected(GameEvent):
    """A typed die was changed. The rounds from there on have been announced again, as they were played again."""

    correction: Correction


@dataclass(frozen=True)
class Finished(GameEvent):
    setup: AnySetup
    standing: Any


@dataclass(frozen=True)
class Abandoned(GameEvent):
    standing: Any


class Retracted(GameEvent):
    """An undo or a correction has taken a finish back, so the game is on again."""


class Voided(GameEvent):
    """A steward has struck a finished game from the records."""


@dataclass(frozen=True)
class Amended(GameEvent):
    """A steward has changed the order that the dice gave, or has taken such a change back."""

    standing: Any
    said: str


@dataclass(frozen=True)
class Created(GameEvent):
    view: AnyPublicGame


@dataclass(frozen=True)
class Changed(GameEvent):
    """The last event of every change."""

    view: AnyPublicGame
    events: Sequence[GameEvent]
    """The others, in order."""


_handlers: defaultdict[type[GameEvent], list[Callable[[Any], None]]] = defaultdict(list)


def subscribe[Kind: GameEvent](kind: type[Kind], *handlers: Callable[[Kind], None]) -> None:
    _handlers[kind] += handlers


def announce(event: GameEvent) -> None:
    for handler in _handlers[type(event)]:
        handler(event)
