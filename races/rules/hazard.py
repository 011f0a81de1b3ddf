"""The hazard race: places and not distances, with a d6 for each horse's turn."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache
from operator import not_
from typing import Annotated, Literal, NamedTuple

from pydantic import BeforeValidator, Field

from dice.asks import Choice, Choose, Die, Play, Roll, Watch, one_die
from dice.errors import Refused
from dice.rules import Entry, Intervention, Name, Rules, Setup, StrictModel
from dice.saves import Save, judged, save_die
from races.rules.field import PULL_UP, RaceStanding, summary, taken_out

THROWN, INJURED = "thrown", "injured"
RIDER_CONTROL = "rider’s CONTROL"

Ability = Annotated[Literal["body", "agility", "control"], BeforeValidator(lambda name: str(name).lower())]


class Hazard(StrictModel):
    """A row of the track's table. With several saves, the horse uses its best score."""

    kind: Name
    saves: list[Ability] = Field(min_length=1, max_length=3)
    spooks: bool = False
    examples: list[Name] = Field(default_factory=list, max_length=12, exclude_if=not_)
    """Only words for the telling. They are left out of a record if there are none, so that it reads as it always did."""


DEFAULT_TRACK = [
    Hazard(kind="Terrain", saves=["body", "agility"]),
    Hazard(kind="Animal", saves=["control"], spooks=True),
    Hazard(kind="Barrier", saves=["agility"]),
    Hazard(kind="Weather", saves=["body"]),
]


class Options(StrictModel):
    checkpoints: int | None = Field(
        None,
        ge=1,
        le=50,
        title="Checkpoints",
        description="Leave empty for one per starter: about six rounds.",
    )
    spooking: bool = Field(True, title="Horses can spook and throw their riders")
    track: list[Hazard] = Field(DEFAULT_TRACK, min_length=1, max_length=20, title="The track’s table")


class Mount(Entry):
    body: int = Field(ge=1, le=20, title="BODY")
    agility: int = Field(ge=1, le=20, title="AGILITY")
    control: int = Field(ge=1, le=20, title="CONTROL")
    rider_control: int = Field(ge=1, le=20, title="Rider’s CONTROL")
    threat: int = Field(ge=0, le=20, title="Threat")
    injury_slots: int = Field(3, ge=1, le=20, title="Injury slots")
    injuries: int = Field(0, ge=0, le=20, title="Injuries")


class Turn(NamedTuple):
    post: int
    face: int
    """The d6, or 0 at the start."""
    outcome: str
    rival: int | None
    saves: tuple[Save, ...]
    row: int | None
    """The row of the track's table, from 1."""
    order: tuple[int, ...]
    reached: int
    """These two are the pack and the checkpoints passed once the turn was over."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Order(RaceStanding):
    order: tuple[int, ...]
    reached: int
    hurt: tuple[int, ...]
    """Injuries that each horse has taken in this race."""
    left_at: dict[int, tuple[int, int]]
    """For each post that is out, the checkpoints passed and its place when it went out."""
    turns: tuple[Turn, ...]


type Race = Setup[Options, Mount]


def checkpoints(race: Race) -> int:
    return race.options.checkpoints or len(race.entries)


def check(race: Race) -> None:
    for post, horse in enumerate(race.entries, 1):
        if horse.injuries >= horse.injury_slots:
            raise Refused(
                f"{horse.name} has every injury slot filled, and cannot be entered.",
                field="injuries",
                post=post,
            )


@cache
def fatigue_choice(post: int) -> Choose:
    return Choose((Choice(post, "fatigue", ("slow", "push"), "slow"),))


@cache
def advantage_choice(post: int, ahead: int) -> Choose:
    return Choose((Choice(post, "advantage", tuple(range(ahead + 1)), 1),))


class Pack:
    """The field in the course of one round. Each face of the d6 is a method, which says what came of it."""

    def __init__(self, race: Race, before: Order) -> None:
        self.race, self.before, self.distance = race, before, checkpoints(race)
        self.order, self.reached = list(before.order), before.reached
        self.out, self.hurt, self.left_at = list(before.out), list(before.hurt), dict(before.left_at)
        self.turns: list[Turn] = []
        self.saves: tuple[Save, ...] = ()
        self.rival: int | None = None
        self.row: int | None = None

    def take_turns(self) -> Play[Order]:
        yield Watch(self.standing)
        order, entries = self.order, self.race.entries
        for post in self.before.order:
            self.saves, self.rival, self.row = (), None, None
            (face,) = yield one_die(6, post, "turn")
            happening = FACES[face][1]
            outcome = (
                (yield from happening(self, post, entries[post - 1])) if happening else self.expiration()
            )
            outcome = self.out[post - 1] or outcome
            turn = post, face, outcome, self.rival, self.saves, self.row, tuple(order), self.reached
            self.turns.append(tuple.__new__(Turn, turn))  # In half the time of Turn(*turn).
            if self.over():
                break
        return self.standing(1)

    def challenge(self, post: int, horse: Mount) -> Play[str]:
        if not (behind := self.neighbour(post, +1)):
            return "unchallenged"
        if (yield from self.save(post, "save", "AGILITY", horse.agility, behind.threat)):
            return "holds off"
        self.move(post, +1)
        return "is passed"

    def fatigue(self, post: int, horse: Mount) -> Play[str]:
        if not (behind := self.neighbour(post, +1)):
            return "unchallenged"
        (choice,) = yield fatigue_choice(post)
        if choice == "slow":
            self.move(post, +1)
            return "slows"
        if (yield from self.save(post, "save", "BODY", horse.body, behind.threat)):
            return "pushes on"
        self.hurt[post - 1] += 1
        if horse.injuries + self.hurt[post - 1] >= horse.injury_slots:
            self.leave(post, INJURED)
        else:
            yield from self.spook(post, horse)
        return "is hurt"

    def expiration(self) -> str:
        self.reached += 1
        return "checkpoint"

    def locality(self, post: int, horse: Mount) -> Play[str]:
        track = self.race.options.track
        (row,) = yield one_die(len(track), post, "track")
        self.row, hazard, ability, best = row, track[row - 1], "", 0
        for name in hazard.saves:
            if (score := getattr(horse, name)) > best:
                ability, best = name, score
        outcome = yield from self.try_to_pass(post, ability.upper(), best)
        if hazard.spooks:
            yield from self.spook(post, horse)
        return outcome

    def opportunity(self, post: int, horse: Mount) -> Play[str]:
        return self.try_to_pass(post, "AGILITY", horse.agility)

    def advantage(self, post: int, horse: Mount) -> Play[str]:
        if not (ahead := self.order.index(post)):
            return "leads"
        (places,) = yield advantage_choice(post, ahead)
        if not places:
            return "declines"
        return (yield from self.try_to_pass(post, RIDER_CONTROL, horse.rider_control, places, harder=places))

    def try_to_pass(self, post: int, ability: str, score: int, places: int = 1, harder: int = 0) -> Play[str]:
        if not (ahead := self.neighbour(post, -places)):
            return "leads"
        if not (yield from self.save(post, "save", ability, score, ahead.threat + harder)):
            return "cannot pass"
        self.move(post, -places)
        return "passes"

    def spook(self, post: int, horse: Mount) -> Play[None]:
        if self.race.options.spooking and not (
            yield from self.save(post, "spook", f"spook, {RIDER_CONTROL}", horse.rider_control, 0)
        ):
            self.leave(post, THROWN)

    def save(self, post: int, purpose: str, ability: str, score: int, dv: int) -> Play[bool]:
        (die,) = yield save_die(post, purpose, ability, score, dv, self.rival)
        save, made = judged(ability, score, dv, die)
        self.saves += (save,)
        return made

    def neighbour(self, post: int, offset: int) -> Mount | None:
        at = self.order.index(post) + offset
        self.rival = self.order[at] if 0 <= at < len(self.order) else None
        return self.race.entries[self.rival - 1] if self.rival else None

    def move(self, post: int, offset: int) -> None:
        at = self.order.index(post)
        self.order.insert(at + offset, self.order.pop(at))

    def leave(self, post: int, why: str | None) -> None:
        self.left_at[post] = (self.reached, self.order.index(post))
        self.out[post - 1] = why
        self.order.remove(post)

    def over(self) -> bool:
        return not self.order or self.reached == self.distance

    def standing(self, rounds_run: int = 0) -> Order:
        places = {post: place for place, post in enumerate(self.order, 1)}
        return Order(
            round=self.before.round + rounds_run,
            finished=self.over(),
            positions=tuple(map(places.get, range(1, len(self.out) + 1))),
            out=tuple(self.out),
            order=tuple(self.order),
            reached=self.reached,
            hurt=tuple(self.hurt),
            left_at=self.left_at,
            turns=tuple(self.turns),
        )


FACES: dict[int, tuple[str, Callable[[Pack, int, Mount], Play[str]] | None]] = {
    1: ("Challenge", Pack.challenge),
    2: ("Fatigue", Pack.fatigue),
    3: ("Expiration", None),
    4: ("Locality", Pack.locality),
    5: ("Opportunity", Pack.opportunity),
    6: ("Advantage", Pack.advantage),
}


def start(race: Race) -> Order:
    size = len(race.entries)
    return Order(
        positions=(1,) * size,
        out=(None,) * size,
        order=tuple(range(1, size + 1)),
        reached=0,
        hurt=(0,) * size,
        left_at={},
        turns=(),
    )


def play_round(race: Race, now: Order) -> Play[Order]:
    pack = Pack(race, now)
    return pack.take_turns() if now.round else break_away(race, pack)


def break_away(race: Race, pack: Pack) -> Play[Order]:
    faces = yield Roll([Die(20, post, "start") for post in pack.order])
    saves = {
        post: judged("AGILITY", race.entries[post - 1].agility, 0, die)
        for post, die in zip(pack.order, faces, strict=True)
    }

    def merit(post: int) -> tuple[bool, int, int, int]:
        save, made = saves[post]
        return not made, -save.die if made else save.die, -save.score, post

    pack.order.sort(key=merit)
    order = tuple(pack.order)
    pack.turns = [
        Turn(post, 0, "gets away" if made else "is slow away", None, (save,), None, order, 0)
        for post, (save, made) in saves.items()
    ]
    return pack.standing(1)


def pull_up(race: Race, now: Order, done: Intervention) -> Order:
    pack, post = Pack(race, now), done.post
    pack.leave(post, taken_out(race, now, post)[post - 1])
    after = replace(pack.standing(), turns=now.turns)
    return (
        after
        if now.round
        else replace(after, positions=tuple(position and 1 for position in after.positions))
    )


RULES = Rules(
    key="hazard",
    name="Hazard race",
    options=Options,
    entry=Mount,
    standing=Order,
    check=check,
    start=start,
    play_round=play_round,
    round_name=lambda race, number: "the start" if number == 1 else f"round {number}",
    events={PULL_UP: pull_up},
    winners=lambda now: now.leaders,
    summary=summary,
)
