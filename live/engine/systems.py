"""The base class of a game system, what it is given, and what it gives back."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Any, NamedTuple
from zlib import crc32

from dice.asks import Choice, Pick
from dice.record import find_rules
from dice.rules import AnyRules, AnySetup, Entry, Rules, Setup, Standing, Stored, StrictModel
from dice.runner import whose
from live.engine.state import Betting, Prompt
from live.models import Game
from live.odds.chances import Odds, key_of, shown, stored

type Context = Mapping[str, object]
"""For a template."""


class CommentaryInput(NamedTuple):
    """What the commentator may speak of. The setup is the public one."""

    setup: AnySetup
    looks: Sequence[Mapping[str, Any]]
    before: Any
    after: Any
    memory: Mapping[str, Any]
    game_id: str
    round_name: str
    opening: Sequence[float] = ()
    """Each post's chance of winning before the start, if that is known."""


class Question(NamedTuple):
    """A choice in a rider's words: what is asked, and each option's label and stakes."""

    text: str
    options: Mapping[Pick, tuple[str, str]]


class Caption(NamedTuple):
    words: str
    plain: str
    """In ASCII, for when no font can spell the words."""
    post: int | None = None
    """Whose saddle cloth stands before the words."""


class Picture(NamedTuple):
    """What a shared link shows: a template of SVG, 1200 by 520, and the words beneath it."""

    template: str
    context: Mapping[str, Any]
    heading: str
    captions: Sequence[Caption]


class Runner(NamedTuple):
    post: int
    name: str
    look: Mapping[str, Any]

    @property
    def connections(self) -> list[str]:
        return [name for part in ("stable", "rider") if (name := self.look.get(part))]

    @property
    def rival(self) -> str:
        """Such as "hard, bold rival", for a runner that has no player."""
        traits = [self.look.get(part) for part in ("difficulty", "temperament")]
        kind = ", ".join(trait for trait in traits if trait and trait != "even")
        return f"{kind} rival".strip() if any(traits) else ""


@dataclass(frozen=True, kw_only=True)
class PublicGame[Options: StrictModel, Entrant: Entry, State: Standing]:
    """A game as anyone may see it. Only `live.engine.public` makes one."""

    id: str
    version: int
    edition: int
    room_id: str
    """Not for everyone: see `live.access.sees_room`."""
    sequence: int
    system: "GameSystem[Options, Entrant, State]"
    title: str
    status: str
    """`gate`, `running`, `finished` or `abandoned`."""
    setup: Setup[Options, Entrant]
    runners: Sequence[Runner]
    standing: State
    """As of the last whole round."""
    shown: State
    """The standing on screen, which takes in the part of a round."""
    before: State | None
    line: str
    aside: str
    begun: bool
    awaiting: Sequence[Prompt]
    landed: Sequence[tuple[str, int, int]]
    """Slot, faces and face of each die that has been rolled in the round under way."""
    landing: bool
    """Each die of this round shows as it lands, before the round is whole."""
    defaulted: Sequence[tuple[str, Pick]]
    """The latest choices that were made for riders who made none."""
    everyone_rolls: bool
    due_at: datetime | None
    undos: int
    corrections: int
    sealed: bool
    seal: str | None
    """A sealed game has none while bets are being taken."""
    bets_open: bool
    betting: Betting | None
    seed: str | None
    secret: bool
    """Some figures are still the host's alone."""
    secret_seal: str | None
    secret_salt: str | None
    pace: int | None
    short: int
    """How many more runners it needs before it can start."""
    club_id: int | None
    void_reason: str
    forecasts: Mapping[str, Odds] | None = None
    """The game's stored simulations, where they have been read in one go."""

    @cached_property
    def odds(self) -> Odds | None:
        if self.status == "abandoned" or self.short:
            return None
        return self.system.odds(self.id, self.edition, self.setup, self.standing, self.forecasts)

    @property
    def odds_key(self) -> str:
        return key_of(self.system.rules, self.edition, self.standing)

    @property
    def odds_awaited(self) -> bool:
        return not (self.over or self.short or self.secret or self.odds)

    def chance(self, post: int) -> str:
        return "" if self.over else shown(self.odds, post)

    @property
    def over(self) -> bool:
        return self.status in ("finished", "abandoned")

    @cached_property
    def url(self) -> str:
        return Game(id=self.id, key="").get_absolute_url()

    @property
    def has_riders(self) -> bool:
        return (
            self.system.seated
            or self.everyone_rolls
            or any("player" in runner.look for runner in self.runners)
        )

    @property
    def stage_key(self) -> str:
        """Changes whenever the stage has to be drawn again."""
        return f"{self.id}-{self.edition}-{crc32(self.title.join(runner.name for runner in self.runners).encode())}"

    @property
    def socket(self) -> str:
        return f"/ws/{self.id}/page/"

    @property
    def awaited(self) -> list[Runner]:
        return [self.runners[post - 1] for post in dict.fromkeys(prompt.post for prompt in self.awaiting)]

    def dice_of(self, post: int) -> list[int]:
        """What a post has rolled in the round under way."""
        return [face for slot, _, face in self.landed if whose(slot)[1] == post]

    def round_name(self, number: int) -> str:
        return self.system.rules.round_name(self.setup, number)


class GameSystem[Options: StrictModel, Entrant: Entry, State: Standing](ABC):
    """Pure rules, and how a game of them is shown. What its end means to the records is for event handlers."""

    rules: Rules[Options, Entrant, State]
    noun = "race"
    templates: Mapping[str, str]
    """`stage` is drawn once, `board` goes out with every change, and `controls` joins the host's panel."""
    result_links: Mapping[str, str] = {}
    """On a finished game: each one's words, and its path below the game's."""
    seated = False
    """Riders have something to do even when the host rolls, so each entry gets a link."""
    player_name = "name"
    """The key of an entry that holds its player's name."""
    rider_leads = False
    """The rider may roll the next round and do the rules' events, as the host may."""

    @property
    def key(self) -> str:
        return self.rules.key

    @abstractmethod
    def stage(self, view: PublicGame[Options, Entrant, State]) -> Context: ...

    @abstractmethod
    def board(self, view: PublicGame[Options, Entrant, State]) -> Context: ...

    @abstractmethod
    def controls(self, game: Game, view: PublicGame[Options, Entrant, State], *, host: bool) -> Context: ...

    @abstractmethod
    def looks(self, setup: Setup[Options, Entrant], chosen: Sequence[Stored]) -> list[dict[str, Any]]:
        """For a quick game's runners, from whatever has been chosen for each."""

    @abstractmethod
    def call(self, given: CommentaryInput) -> tuple[str, dict[str, Any]]:
        """A line of commentary, and the commentator's new notes."""

    @abstractmethod
    def report(self, setup: Setup[Options, Entrant], now: State) -> Sequence[str]:
        """A standing as lines of plain text."""

    @abstractmethod
    def describe(self, view: PublicGame[Options, Entrant, State]) -> str:
        """The result, or the field, in a sentence or two for a shared link."""

    @abstractmethod
    def picture(self, view: PublicGame[Options, Entrant, State]) -> Picture: ...

    def title(self, setup: Setup[Options, Entrant]) -> str:
        """For a game that was given none."""
        return self.rules.name

    def next_step(self, view: PublicGame[Options, Entrant, State]) -> str:
        """The words on the host's big button."""
        return f"Roll {view.round_name(view.standing.round + 1)}"

    def workings(self, setup: Setup[Options, Entrant], now: State, post: int) -> Sequence[str]:
        """The arithmetic of one post in the round that led to a standing."""
        return []

    def question(self, view: PublicGame[Options, Entrant, State], prompt: Prompt) -> Question:
        return Question(prompt.purpose.capitalize(), {pick: (str(pick), "") for pick in prompt.options})

    def stakes(self, view: PublicGame[Options, Entrant, State], prompt: Prompt) -> str:
        """For a rider who is about to roll: what is happening, what they need, and what hangs on it."""
        return ""

    def outcome_told(self, outcome: str) -> str:
        """How a game with no positions ended, after its player's name."""
        return outcome

    def choice_told(self, entry: Entrant, purpose: str, pick: Pick) -> str:
        return f"{purpose}: {pick}"

    @abstractmethod
    def situation(self, view: PublicGame[Options, Entrant, State], post: int) -> str:
        """Where a rider stands, in a sentence."""

    def rival_choice(self, setup: Setup[Options, Entrant], now: State, choice: Choice, *, bold: bool) -> Pick:
        """What a runner with no player chooses. It is told only what is public."""
        return choice.default

    def exact_chances(self, setup: Setup[Options, Entrant], now: State) -> Sequence[float] | None:
        """Of winning an unfinished game, where they are cheap. Otherwise they are simulated."""
        return None

    def reveals(self, now: State) -> bool:
        """Whether this standing makes the rules' secrets public."""
        return False

    def next_game(self, game: Game, *, host: bool) -> Game | None:
        """Make the game that "run again" leads to, unless a copy will do."""
        return None

    def odds(
        self,
        game_id: str,
        edition: int,
        setup: Setup[Options, Entrant],
        now: State,
        among: Mapping[str, Odds] | None = None,
    ) -> Odds | None:
        """The odds at a standing, if they exist yet. The setup is the public one, so they tell no secret."""
        if now.finished:
            winners = self.rules.winners(now)
            return Odds([float(post in winners) for post in range(1, len(setup.entries) + 1)])
        if exact := self.exact_chances(setup, now):
            return Odds(exact)
        if self.rules.secrets:
            return None
        key = key_of(self.rules, edition, now)
        return (stored(game_id, key=key) if among is None else among).get(key)


type AnyPublicGame = PublicGame[Any, Any, Any]
type AnySystem = GameSystem[Any, Any, Any]

_systems: dict[str, AnySystem] = {}


def register(system: AnySystem) -> None:
    _systems[system.key] = system


def rulebook() -> dict[str, AnyRules]:
    return {key: system.rules for key, system in _systems.items()}


def races() -> list[AnySystem]:
    return [system for system in _systems.values() if system.noun == "race"]


def get(key: str) -> AnySystem:
    return _systems.get(key) or _systems[find_rules(rulebook(), key).key]
