"""Race Day: a die for each racer at each call, and the highest total wins. As written, six calls of a d10."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import Field

from dice.asks import Die, Play, Roll
from dice.errors import Refused
from dice.rules import NUDGE, Entry, Intervention, Name, Rules, Setup, StrictModel, house_rule
from races.rules.field import PULL_UP, ScoredStanding, Ties, extended, nudged, pull_up, rank, settled, summary
from stables.limits import HIGHEST_BONUS, LOWEST_BONUS

FACES = 10
MOST_CALLS = 20
CALLS = ("out of the gate", "first turn", "straightaway", "final turn", "homestretch", "at the wire")
FIELDS = {"equine": (5, 6), "ne": (5, 6), "stakes": (10, 10), "open": (2, 20)}
CLASS_NAMES = {"open": "Open", "equine": "Equine", "ne": "Non-equine", "stakes": "Stakes"}
BONUS_CHANGES = (+2, +1, +1, -1)
"""For a win, second, third and the rest."""
SMALLEST_COUNTING_FIELD = 5

Faces = Annotated[
    int,
    Field(
        ge=2, le=100, title="Sides on the die", description="From 2 to 100. The standard game rolls a d10."
    ),
]
Calls = Annotated[list[Name], Field(min_length=1, max_length=MOST_CALLS)]


class Options(StrictModel):
    race_class: Literal["open", "equine", "ne", "stakes"] = Field(
        "open",
        alias="class",
        title="Class",
        description="Open takes 2 to 20 runners, equine and non-equine 5 or 6, and stakes exactly 10.",
    )
    ties: Ties = "dead-heat"
    faces: Faces = house_rule(FACES)
    calls: Calls = house_rule(list(CALLS))


class Racer(Entry):
    bonus: int = Field(0, ge=LOWEST_BONUS, le=HIGHEST_BONUS, title="Bonus")


@dataclass(frozen=True, slots=True, kw_only=True)
class Totals(ScoredStanding):
    rolls: tuple[tuple[int, ...], ...]
    """Each post's die at each call so far."""


type Race = Setup[Options, Racer]


def check(race: Race) -> None:
    least, most = FIELDS[race.options.race_class]
    if race.options.race_class != "open" and not least <= len(race.entries) <= most:
        size = f"exactly {most}" if least == most else f"{least} or {most}"
        name = CLASS_NAMES[race.options.race_class]
        raise Refused(
            f"{name} races take {size} runners, and this one has {len(race.entries)}.", field="entries"
        )


def start(race: Race) -> Totals:
    totals = tuple(racer.bonus for racer in race.entries)
    nothing = ((),) * len(totals)
    return Totals(
        scores=totals, positions=rank(totals), out=(None,) * len(totals), rolls=nothing, run_off=nothing
    )


def play_round(race: Race, now: Totals) -> Play[Totals]:
    posts, purpose = (now.leaders, "run-off") if now.at_wire else (now.running, "call")
    faces = yield Roll([Die(race.options.faces, post, purpose) for post in posts], together=True)
    dice = dict(zip(posts, faces, strict=True))
    if now.at_wire:
        return settled(race, now, round=now.round + 1, run_off=extended(now.run_off, dice))
    return settled(
        race,
        now,
        round=now.round + 1,
        scores=tuple(total + dice.get(post, 0) for post, total in enumerate(now.scores, 1)),
        rolls=extended(now.rolls, dice),
        at_wire=now.round + 1 == len(race.options.calls),
    )


def nudge(race: Race, now: Totals, done: Intervention) -> Totals:
    now = nudged(race, now, done)
    scores = tuple(
        total + now.nudges[-1].amount * (post == done.post) for post, total in enumerate(now.scores, 1)
    )
    return settled(race, now, scores=scores)


def bonus_change(position: int | None, changes: Sequence[int] = BONUS_CHANGES) -> int:
    return changes[position - 1] if position and position < len(changes) else changes[-1]


def usual_calls(count: int) -> list[str]:
    """Names for a race of any length: the start, and as many of the standard game's last calls as fit."""
    if count <= len(CALLS):
        return [*CALLS[: count > 1], *CALLS[-max(count - 1, 1) :]]
    return [*CALLS[:2], *(f"call {number}" for number in range(3, count - 2)), *CALLS[-3:]]


def round_name(race: Race, number: int) -> str:
    calls = race.options.calls
    return calls[number - 1] if number <= len(calls) else f"run-off {number - len(calls)}"


RULES = Rules(
    key="race-day",
    name="Race Day",
    options=Options,
    entry=Racer,
    standing=Totals,
    check=check,
    start=start,
    play_round=play_round,
    round_name=round_name,
    events={PULL_UP: pull_up, NUDGE: nudge},
    winners=lambda now: now.leaders,
    summary=summary,
)
