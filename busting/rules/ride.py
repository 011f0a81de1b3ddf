"""One attempt to break a horse. A standing holds only what the table sees, so it never holds the Strength."""

from dataclasses import dataclass, replace
from functools import cache
from typing import Annotated, Any, NamedTuple

from pydantic import Field

from busting.rules.wounds import Wound, roll_wound
from dice.asks import Play, roll
from dice.rules import Entry, Name, Rules, Setup, Standing, StrictModel

TURNS = 20
DISMOUNT = "dismount"
THROWN, BROKEN, WINDED, DISMOUNTED = "thrown", "broken", "winded", "dismounted"

# The highest Strength of each quality, and its modifier.
QUALITIES = ((10, "poor", +2), (15, "fair", 0), (20, "good", -2), (25, "excellent", -4))


class Move(NamedTuple):
    highest: int
    name: str
    carry: int
    needs_tack: bool = False


MOVES = (
    Move(7, THROWN, -8),
    Move(8, "roll", -8, needs_tack=True),
    Move(9, "sunfish", -6, needs_tack=True),
    Move(10, "smash", -4, needs_tack=True),
    Move(12, "buck", -2),
    Move(14, "rear", -1),
    Move(16, "kick", 0),
    Move(17, "gallop", +2),
    Move(18, "trot", +4),
    Move(19, "walk", +6),
    Move(20, "stand", +8),
)
TAMED = Move(21, BROKEN, 0)

Strength = Annotated[int, Field(ge=6, le=25, title="The horse’s Strength")]


class Options(StrictModel):
    tack: bool = Field(True, title="With saddle and bridle")
    fall: int = Field(
        0,
        ge=-10,
        le=10,
        title="The ground",
        description="Added to a wound’s severity: below 0 for soft, above for rocky.",
    )


class Bronc(Entry):
    name: Name = Field(title="The horse")
    strength: Strength
    rider: Name = Field(title="The rider")
    riding: int = Field(ge=1, le=20, title="Riding skill")


class Turn(NamedTuple):
    die: int
    carried: int
    move: str
    check: int | None
    """The die of the Riding check, if the move called for one."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Ride(Standing):
    carry: int = 0
    turns: tuple[Turn, ...] = ()
    outcome: str | None = None
    wound: Wound | None = None

    @property
    def tamed(self) -> bool:
        return self.outcome in (BROKEN, WINDED)


type Attempt = Setup[Options, Bronc]


def quality(strength: int) -> tuple[str, int]:
    return next((name, modifier) for highest, name, modifier in QUALITIES if strength <= highest)


def adjustment(strength: int, tack: bool) -> int:
    return quality(strength)[1] + (0 if tack else 1)


def move_for(total: int) -> Move:
    return next((move for move in MOVES if total <= move.highest), TAMED)


def unseats(move: Move, tack: bool) -> bool:
    return move.name == THROWN or (move.needs_tack and not tack)


def play_round(attempt: Attempt, now: Ride) -> Play[Ride]:
    (bronc,), tack = attempt.entries, attempt.options.tack
    die = yield from roll(20, 1, "turn")
    move = move_for(die + adjustment(bronc.strength, tack) + now.carry)
    check = (yield from roll(20, 1, "Riding check")) if unseats(move, tack) else None
    after = Ride(
        round=now.round + 1,
        carry=MOVES[0].carry if check else move.carry,
        turns=(*now.turns, Turn(die, now.carry, move.name, check)),
    )
    if check and check > bronc.riding:
        return replace(
            after, finished=True, outcome=THROWN, wound=(yield from roll_wound(attempt.options.fall))
        )
    outcome = BROKEN if move is TAMED else WINDED if after.round == TURNS else None
    return replace(after, finished=outcome is not None, outcome=outcome)


@cache
def chance_to_break(added: int, riding: int, tack: bool, turns_left: int = TURNS, carry: int = 0) -> float:
    """The exact chance for a rider who never gets off. `added` is the horse's `adjustment`."""
    if not turns_left:
        return 1

    def after(move: Move) -> float:
        if move is TAMED:
            return 1
        stays, carried = (riding / 20, MOVES[0].carry) if unseats(move, tack) else (1, move.carry)
        return stays * chance_to_break(added, riding, tack, turns_left - 1, carried)

    return sum(after(move_for(die + added + carry)) for die in range(1, 21)) / 20


def summary(now: Ride) -> dict[str, Any]:
    wound = now.wound and {
        "location": now.wound.location,
        "severity": now.wound.severity,
        "minutes": now.wound.minutes,
    }
    return {"outcome": now.outcome, "turns": now.round, "wound": wound, "carry": now.carry}


RULES = Rules(
    key="busting",
    name="Bronc busting",
    options=Options,
    entry=Bronc,
    standing=Ride,
    field_size=(1, 1),
    secrets=("strength",),
    start=lambda attempt: Ride(),
    play_round=play_round,
    round_name=lambda attempt, number: f"turn {number}",
    events={DISMOUNT: lambda attempt, now, done: replace(now, finished=True, outcome=DISMOUNTED)},
    winners=lambda now: [1] if now.tamed else [],
    summary=summary,
)
