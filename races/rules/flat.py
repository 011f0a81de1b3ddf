"""Flat and jumps: each round's pace scores, and a jump that is not cleared puts a rider out."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, NamedTuple

from pydantic import AfterValidator, Field, ValidationInfo, field_validator

from dice.asks import Choice, Choose, Die, Play, Roll
from dice.rules import NUDGE, Entry, Rules, Setup, StrictModel, house_rule
from races.rules.field import PULL_UP, ScoredStanding, Ties, extended, nudged, pull_up, rank, settled, summary

DIFFICULTIES = range(5, 101, 5)
POINTS = (3, 2, 1)
FELL = "fell"


def _in_fives(difficulty: int | None) -> int | None:
    if difficulty is not None and difficulty not in DIFFICULTIES:
        raise ValueError(f"cannot be {difficulty}: a jump's difficulty is from 5 to 100, in fives")
    return difficulty


def never_rising(points: list[int]) -> list[int]:
    if points != sorted(points, reverse=True):
        raise ValueError("cannot give a place more than the one before it")
    return points


Points = Annotated[
    list[Annotated[int, Field(ge=0, le=100)]],
    Field(min_length=1, max_length=20),
    AfterValidator(never_rising),
]


class Options(StrictModel):
    rounds: int = Field(5, ge=1, le=50, title="Rounds")
    jumps: list[Annotated[int | None, AfterValidator(_in_fives)]] = Field(
        default_factory=list, validate_default=True, title="Jumps"
    )
    aids: bool = Field(False, title="Crop and spurs may be used")
    handicap: bool = Field(False, title="Handicap by level")
    ties: Ties = "dead-heat"
    points: Points = house_rule(list(POINTS))

    @field_validator("jumps")
    @classmethod
    def one_for_each_round(cls, jumps: list[int | None], info: ValidationInfo) -> list[int | None]:
        rounds = info.data.get("rounds", len(jumps))
        if len(jumps) > rounds:
            raise ValueError(f"lists {len(jumps)} rounds, and the race has {rounds}")
        return jumps + [None] * (rounds - len(jumps))


class Rider(Entry):
    strength: int = Field(alias="str", ge=1, le=999, title="STR")
    intelligence: int = Field(alias="int", ge=1, le=999, title="INT")
    agility: int = Field(alias="agi", ge=1, le=999, title="AGI")
    horsemanship: int = Field(0, ge=0, le=999, title="Horsemanship")
    level: int = Field(1, ge=1, le=999, title="Level")
    modifier: int = Field(0, ge=-999, le=999, title="Modifier")
    crop: bool = Field(False, title="Crop")
    spurs: bool = Field(False, title="Spurs")


class Effort(NamedTuple):
    """A roll on two stats. `aids` is what they added, or in the last round what tiring took away."""

    first: int
    second: int
    aids: int
    total: int


@dataclass(frozen=True, slots=True, kw_only=True)
class Scores(ScoredStanding):
    aids_used: tuple[int, ...]
    ridden: tuple[int, ...]
    """How many rounds of the distance each post has run."""
    paces: dict[int, Effort]
    gains: dict[int, int]
    jumps: dict[int, Effort]
    """These three are by post, for the round just run."""


type Race = Setup[Options, Rider]


def handicaps(race: Race) -> list[int]:
    highest = max(rider.level for rider in race.entries)
    return [highest - rider.level if race.options.handicap else 0 for rider in race.entries]


def additions(race: Race) -> list[int]:
    """What each post adds to both pace and jumps."""
    return [
        rider.horsemanship + rider.modifier + handicap
        for rider, handicap in zip(race.entries, handicaps(race), strict=True)
    ]


def with_nudges(now: Scores, added: Sequence[int]) -> Sequence[int]:
    """What each post adds to its pace in the coming round."""
    if not now.nudges:
        return added
    return [
        own + sum(nudge.amount for nudge in now.nudges_before(now.round + 1, post))
        for post, own in enumerate(added, 1)
    ]


def jump_chance(rider: Rider, added: int, difficulty: int) -> float:
    needed = difficulty - added
    clearing = sum(
        min(max(rider.agility - (needed - first), 0), rider.agility)
        for first in range(1, rider.intelligence + 1)
    )
    return clearing / (rider.intelligence * rider.agility)


def start(race: Race) -> Scores:
    size = len(race.entries)
    zeros = (0,) * size
    return Scores(
        scores=zeros,
        positions=rank(zeros),
        out=(None,) * size,
        run_off=((),) * size,
        aids_used=zeros,
        ridden=zeros,
        paces={},
        gains={},
        jumps={},
    )


def play_round(race: Race, now: Scores) -> Play[Scores]:
    number, added = now.round + 1, additions(race)
    if now.at_wire:
        paces = yield from pace(race, now.leaders, added, {})
        run_off = extended(now.run_off, {post: effort.total for post, effort in paces.items()})
        return settled(race, now, round=number, run_off=run_off, paces=paces, gains={}, jumps={})

    running, last = now.running, number == race.options.rounds
    if last:
        aids = {post: -now.aids_used[post - 1] for post in running}
    else:
        aids = yield from choose_aids(race, running)
    paces = yield from pace(race, running, with_nudges(now, added), aids)
    gains = score(race, paces)
    difficulty = race.options.jumps[number - 1]
    jumps = (yield from jump(race, running, added)) if difficulty else {}
    fallen = {post for post, effort in jumps.items() if difficulty and effort.total <= difficulty}
    return settled(
        race,
        now,
        round=number,
        at_wire=last,
        scores=_plus(now.scores, gains),
        aids_used=now.aids_used if last else _plus(now.aids_used, aids),
        ridden=_plus(now.ridden, dict.fromkeys(running, 1)),
        out=tuple([FELL if post in fallen else why for post, why in enumerate(now.out, 1)]),
        paces=paces,
        gains=gains,
        jumps=jumps,
    )


def choose_aids(race: Race, running: Sequence[int]) -> Play[dict[int, int]]:
    if not race.options.aids:
        return {}
    owned = {post: race.entries[post - 1].crop + race.entries[post - 1].spurs for post in running}
    choices = [Choice(post, "aids", tuple(range(count + 1)), 0) for post, count in owned.items() if count]
    picks = yield Choose(choices)
    return {choice.post: pick for choice, pick in zip(choices, picks, strict=True)}


def pace(
    race: Race, posts: Sequence[int], added: Sequence[int], aids: dict[int, int]
) -> Play[dict[int, Effort]]:
    riders = race.entries
    dice = [
        die
        for post in posts
        for die in (
            Die(riders[post - 1].strength, post, "pace STR"),
            Die(riders[post - 1].intelligence, post, "pace INT"),
        )
    ]
    return _efforts(posts, (yield Roll(dice)), added, aids)


def jump(race: Race, posts: Sequence[int], added: Sequence[int]) -> Play[dict[int, Effort]]:
    riders = race.entries
    dice = [
        die
        for post in posts
        for die in (
            Die(riders[post - 1].intelligence, post, "jump INT"),
            Die(riders[post - 1].agility, post, "jump AGI"),
        )
    ]
    return _efforts(posts, (yield Roll(dice)), added, {})


def score(race: Race, paces: dict[int, Effort]) -> dict[int, int]:
    places = rank([effort.total for effort in paces.values()])
    if len(race.entries) == 2:
        return {post: 1 for post, place in zip(paces, places, strict=True) if place == 1 and places != (1, 1)}
    points = race.options.points
    return {
        post: points[place - 1]
        for post, place in zip(paces, places, strict=True)
        if place and place <= len(points)
    }


def _efforts(
    posts: Sequence[int], faces: Sequence[int], added: Sequence[int], aids: dict[int, int]
) -> dict[int, Effort]:
    return {
        post: Effort(first, second, aid := aids.get(post, 0), first + second + added[post - 1] + aid)
        for post, first, second in zip(posts, faces[::2], faces[1::2], strict=True)
    }


def _plus(totals: tuple[int, ...], changes: dict[int, int]) -> tuple[int, ...]:
    return (
        tuple([total + changes.get(post, 0) for post, total in enumerate(totals, 1)]) if changes else totals
    )


def round_name(race: Race, number: int) -> str:
    over = number - race.options.rounds
    return f"run-off {over}" if over > 0 else f"round {number}"


RULES = Rules(
    key="flat",
    name="Flat and jumps",
    options=Options,
    entry=Rider,
    standing=Scores,
    start=start,
    play_round=play_round,
    round_name=round_name,
    events={PULL_UP: pull_up, NUDGE: nudged},
    winners=lambda now: now.leaders,
    summary=summary,
)
