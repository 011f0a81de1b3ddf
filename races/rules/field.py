"""What every race shares: positions, runners that are out, and run-offs."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Any, Literal

from pydantic import Field

from dice.errors import Refused
from dice.rules import AnySetup, Standing

PULL_UP = "pull-up"
PULLED_UP = "pulled up"
RUN_OFF_PASSES = 20

Ties = Annotated[
    Literal["dead-heat", "run-off"],
    Field(title="Level at the finish", description="Share the win, or roll again for it."),
]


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


def pull_up[State: ScoredStanding](setup: AnySetup, standing: State, post: int) -> State:
    return settled(setup, standing, out=taken_out(setup, standing, post))


def extended(rows: Sequence[tuple[int, ...]], rolls: dict[int, int]) -> tuple[tuple[int, ...], ...]:
    """Each post's row, with its new roll if it made one."""
    return tuple([(*row, rolls[post]) if post in rolls else row for post, row in enumerate(rows, 1)])
