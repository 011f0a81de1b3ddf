"""What every race shares: positions, runners that are out, and run-offs."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from operator import not_
from typing import Annotated, Any, Literal

from pydantic import Field

from dice.errors import Refused
from dice.rules import AnySetup, Intervention, Name, Standing, StrictModel, parse

PULL_UP = "pull-up"
PULLED_UP = "pulled up"
RUN_OFF_PASSES = 20
MOST_NUDGES = 100

Ties = Annotated[
    Literal["dead-heat", "run-off"],
    Field(title="If there is a tie"),
]


class Nudge(StrictModel):
    round: int
    """Whole rounds run when it was given."""
    post: int
    amount: int = Field(ge=-20, le=20)
    reason: Name

    def __str__(self) -> str:
        return f"{'+' if self.amount > 0 else '−'}{abs(self.amount)} from the host: {self.reason}"


@dataclass(frozen=True, slots=True, kw_only=True)
class RaceStanding(Standing):
    positions: tuple[int | None, ...]
    out: tuple[str | None, ...]
    """For each post, why it is out of the race, or None while it runs."""
    scores: tuple[int, ...] | None = None

    @property
    def running(self) -> list[int]:
        return [post for post, why in enumerate(self.out, 1) if why is None]

    @property
    def leaders(self) -> list[int]:
        return [post for post, position in enumerate(self.positions, 1) if position == 1]


@dataclass(frozen=True, slots=True, kw_only=True)
class ScoredStanding(RaceStanding):
    scores: tuple[int, ...]
    run_off: tuple[tuple[int, ...], ...]
    """Each post's rolls in a run-off, which rank those who are level on score."""
    at_wire: bool = False
    """The distance is run. If the race is not finished, a run-off is on."""
    nudges: Annotated[tuple[Nudge, ...], Field(exclude_if=not_)] = ()
    """Not stored if there are none, so that a standing keeps the key under which its odds were stored."""

    def nudged_by(self, post: int) -> int:
        return sum(nudge.amount for nudge in self.nudges if nudge.post == post)

    def nudges_before(self, number: int, post: int) -> list[Nudge]:
        """Those that a post was given between this round and the one before it."""
        return [nudge for nudge in self.nudges if (nudge.round, nudge.post) == (number - 1, post)]


def rank(merits: Sequence[Any]) -> tuple[int | None, ...]:
    """Positions, highest merit first, as 1, 1, 3. No merit, no position."""
    order = sorted((merit for merit in merits if merit is not None), reverse=True)
    return tuple([None if merit is None else order.index(merit) + 1 for merit in merits])


def summary(standing: RaceStanding) -> dict[str, Any]:
    scores = {} if standing.scores is None else {"scores": list(standing.scores)}
    return {**scores, "positions": list(standing.positions)}


def taken_out(setup: AnySetup, standing: RaceStanding, post: int) -> tuple[str | None, ...]:
    if why := standing.out[post - 1]:
        raise Refused(f"{setup.name(post)} is already out ({why}).")
    return (*standing.out[: post - 1], PULLED_UP, *standing.out[post:])


def settled[State: ScoredStanding](setup: AnySetup, standing: State, **changes: Any) -> State:
    """The standing with these changes made, ranked afresh, and finished if the race is over."""
    scores, run_off, out, at_wire = (
        changes[name] if name in changes else getattr(standing, name)
        for name in ("scores", "run_off", "out", "at_wire")
    )
    positions = rank([None if why else (scores[at], run_off[at]) for at, why in enumerate(out)])
    level = positions.count(1)
    roll_again = (
        at_wire
        and getattr(setup.options, "ties", None) == "run-off"
        and level > 1
        and len(run_off[positions.index(1)]) < RUN_OFF_PASSES
    )
    return replace(
        standing, **changes, positions=positions, finished=not level or (at_wire and not roll_again)
    )


def pull_up[State: ScoredStanding](setup: AnySetup, standing: State, done: Intervention) -> State:
    return settled(setup, standing, out=taken_out(setup, standing, done.post))


def nudged[State: ScoredStanding](setup: AnySetup, standing: State, done: Intervention) -> State:
    """With the nudge noted. Each system says what it moves."""
    nudge = parse(
        Nudge, {"round": standing.round, **done.model_dump(exclude={"kind"}, exclude_none=True)}, "The nudge"
    )
    if not nudge.amount:
        raise Refused("A nudge of 0 would change nothing.", field="amount")
    if why := standing.out[nudge.post - 1]:
        raise Refused(f"{setup.name(nudge.post)} is out ({why}).")
    if standing.at_wire:
        raise Refused("The distance is run, so the run-off is left to the dice.")
    if len(standing.nudges) >= MOST_NUDGES:
        raise Refused(f"A race has at most {MOST_NUDGES} nudges.")
    return replace(standing, nudges=(*standing.nudges, nudge))


def extended(rows: Sequence[tuple[int, ...]], rolls: dict[int, int]) -> tuple[tuple[int, ...], ...]:
    """Each post's row, with its new roll if it made one."""
    return tuple([(*row, rolls[post]) if post in rolls else row for post, row in enumerate(rows, 1)])
