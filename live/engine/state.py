"""The two documents that a game keeps beside its log, so that no change has to read the log."""

from typing import Any, Self

from pydantic import BaseModel, Field

from dice.asks import Pick, Target
from dice.rules import AnyRules


class RoundOutcome(BaseModel):
    """Where a game stands after a round or an event, and what was said of it."""

    rules_version: int = 1
    """Each line of the log keeps the version that wrote it."""
    standing: Any
    before: Any = None
    line: str = ""
    opening: list[float] = Field(default_factory=list)
    """The chances before the start, once they are known."""
    revealing: bool = False
    """It is what made the secret figures public."""
    memory: dict[str, Any] = Field(default_factory=dict)
    """The commentator's notes, such as the lines that are used up."""
    defaulted: list[tuple[str, Pick]] = Field(default_factory=list)
    """Slot and pick of each choice that was made for a rider who made none."""

    @classmethod
    def upgraded(cls, stored: object, rules: AnyRules) -> Self:
        outcome = cls.model_validate(stored)
        since, outcome.rules_version = outcome.rules_version, rules.version
        outcome.standing = rules.upgraded("standing", outcome.standing, since=since)
        outcome.before = outcome.before and rules.upgraded("standing", outcome.before, since=since)
        return outcome


class Prompt(BaseModel):
    """A die or choice that is being asked for. Its id is never used again."""

    id: str
    slot: str
    post: int
    purpose: str
    faces: int | None = None
    options: tuple[Pick, ...] = ()
    default: Pick | None = None
    target: Target | None = None

    @property
    def asked_at(self) -> int:
        """The version of the game that first asked it."""
        return int(self.id.partition("-")[0])


class OpenRound(BaseModel):
    """The round that is not yet whole."""

    begun: bool = False
    given: dict[str, Pick] = Field(default_factory=dict)
    prompts: list[Prompt] = Field(default_factory=list)
    answered: list[str] = Field(default_factory=list)
    """The slots of the choices that riders made themselves."""
    together: bool = False
    thrown_at: int = 0
    chosen_at: int = 0
    """The versions of the game that riders' latest throw and latest choice brought about."""
    standing: Any = None
    dice: list[tuple[str, int, int]] = Field(default_factory=list)
    choices: list[tuple[str, Pick]] = Field(default_factory=list)
    ahead: dict[str, int] = Field(default_factory=dict)
    """The slot and faces of each die that was given before it was asked for."""
    by_name: bool = False
    """Some pasted die of this round has gone to the runner that it named."""
    announcer: str = ""
    announced: list[str] = Field(default_factory=list)
    """The unknown speaker whose dice have gone to whoever was next, and the slots that they filled."""

    @property
    def typed(self) -> list[tuple[str, int, int]]:
        """Slot, faces and face of every die so far, also those that came out of turn."""
        kinds = {slot: faces for slot, faces, _ in self.dice}
        kinds |= {prompt.slot: prompt.faces for prompt in self.prompts if prompt.faces} | self.ahead
        return [(slot, faces, int(self.given[slot])) for slot, faces in kinds.items() if slot in self.given]

    @property
    def waiting(self) -> list[Prompt]:
        return [prompt for prompt in self.prompts if prompt.slot not in self.given]

    @property
    def open_choices(self) -> list[Prompt]:
        return [prompt for prompt in self.waiting if prompt.faces is None]


class Correction(BaseModel):
    """A typed die that was changed, and all that came after it and no longer fitted."""

    slot: str
    faces: int
    was: int
    now: int
    reached: int
    """Whole rounds run before the correction."""
    dice: list[tuple[str, int, int]] = Field(default_factory=list)
    choices: list[tuple[str, Pick]] = Field(default_factory=list)
    events: list[tuple[str, int]] = Field(default_factory=list)
    """Kind and post."""

    @property
    def dropped(self) -> bool:
        return bool(self.dice or self.choices or self.events)


class Betting(BaseModel):
    """What is public of a race's betting. The engine only carries it, and waits while `Game.bets_open`."""

    seconds: int
    """How long a game that runs itself waits for bets."""
    currency: str
    prices: dict[str, list[int | None]] | None = None
    """In hundredths, for each kind of bet and each post. None until they have been worked out."""
    exact: bool = False
    turned_off: bool = False
    """By the host, who may open it again before the start."""
    biggest_win: tuple[str, int] | None = None
    """Who gained most on the race, and how much."""
