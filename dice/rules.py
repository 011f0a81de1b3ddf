"""What a rule system is: its options, its entries, and pure functions from one standing to the next."""

import unicodedata
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, TypeAdapter, ValidationError

from dice.asks import Play
from dice.errors import Refused, counted

NAME_LENGTH = 80
NUDGE = "nudge"


def name_key(name: str) -> str:
    """What two spellings of one name share, whatever their case, spacing and Unicode form."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def clean_name(name: str) -> str:
    name = name.strip()
    kinds = {unicodedata.category(character) for character in name}
    if kinds <= {"Cf", "Zs"}:
        raise ValueError("cannot be empty")
    if len(name) > NAME_LENGTH:
        raise ValueError(f"has {len(name)} characters, and the most is {NAME_LENGTH}")
    if kinds & {"Cc", "Cs", "Zl", "Zp"}:
        raise ValueError("cannot hold a line break, a tab or another control character")
    return name


Name = Annotated[str, AfterValidator(clean_name)]


class StrictModel(BaseModel):
    """Options or an entry, as a race record spells them."""

    model_config = ConfigDict(frozen=True, strict=True, extra="forbid", serialize_by_alias=True)


def house_rule(standard: object, **field: Any) -> Any:
    """An option that is stored only where it differs, so that a standard game's record never names it."""
    return Field(standard, exclude_if=lambda value: value == standard, **field)


class Entry(StrictModel):
    name: Name


class Intervention(StrictModel):
    """What people do to a post between rounds. Only a nudge has an amount and a reason."""

    kind: str
    post: int
    amount: int | None = None
    reason: str | None = None


@dataclass(frozen=True, slots=True)
class Setup[Options: StrictModel, Entrant: Entry]:
    options: Options
    entries: Sequence[Entrant]

    def name(self, post: int) -> str:
        return self.entries[post - 1].name


@dataclass(frozen=True, slots=True, kw_only=True)
class Standing:
    """All that the next round needs to know of the rounds before it."""

    round: int = 0
    finished: bool = False


type Stored = dict[str, Any]
"""Options, an entry or a standing, as JSON."""


@dataclass(frozen=True, kw_only=True)
class Upgrade:
    """Turns what one version of the rules stored into what the next expects. The same dice must then play alike."""

    options: Callable[[Stored], Stored] = dict
    entry: Callable[[Stored], Stored] = dict
    standing: Callable[[Stored], Stored] = dict


@dataclass(frozen=True, kw_only=True)
class Rules[Options: StrictModel, Entrant: Entry, State: Standing]:
    key: str
    name: str
    upgrades: Sequence[Upgrade] = ()
    """From version 1 to 2, from 2 to 3, and so on."""
    options: type[Options]
    entry: type[Entrant]
    standing: type[State]
    field_size: tuple[int, int] = (2, 20)
    secrets: tuple[str, ...] = ()
    """Figures of an entry that only the host may see, until they are revealed."""
    check: Callable[[Setup[Options, Entrant]], None] = lambda setup: None
    """Refuses a setup whose parts are each legal, but not together."""
    start: Callable[[Setup[Options, Entrant]], State]
    play_round: Callable[[Setup[Options, Entrant], State], Play[State]]
    round_name: Callable[[Setup[Options, Entrant], int], str]
    events: Mapping[str, Callable[[Setup[Options, Entrant], State, Intervention], State]] = field(
        default_factory=dict
    )
    """What people may do to a post between rounds, by the `kind` that a record gives it."""
    winners: Callable[[State], Sequence[int]]
    """The posts that won a finished game."""
    summary: Callable[[State], dict[str, Any]]

    @property
    def version(self) -> int:
        return len(self.upgrades) + 1

    def upgraded(self, part: Literal["options", "entry", "standing"], stored: Any, *, since: int) -> Any:
        """What version `since` stored, as this version has it."""
        if not 1 <= since <= self.version:
            raise Refused(f"This game needs version {since} of {self.name}; this is {self.version}.")
        try:
            for upgrade in self.upgrades[since - 1 :]:
                stored = getattr(upgrade, part)(stored)
        except (LookupError, TypeError, ValueError) as error:
            raise Refused(
                f"Version {since} of {self.name} cannot have stored this {part}: {error!r}."
            ) from error
        return stored

    def setup(
        self, options: object, entries: Sequence[object], *, filling: bool = False
    ) -> Setup[Options, Entrant]:
        """A field that is `filling` may still be too short to start."""
        least, most = self.field_size
        if len(entries) > most or (len(entries) < least and not filling):
            size = counted(most, "entry", "entries") if least == most else f"{least} to {most} runners"
            raise Refused(f"{self.name} takes {size}, and this one has {len(entries)}.", field="entries")
        setup = Setup(
            parse(self.options, options, "Options"),
            [parse(self.entry, entry, f"Entry {post}", post) for post, entry in enumerate(entries, 1)],
        )
        seen: set[str] = set()
        for post, entry in enumerate(setup.entries, 1):
            if (key := name_key(entry.name)) in seen:
                message = f"“{entry.name}” is entered twice. Each runner needs its own name."
                raise Refused(message, field="name", post=post)
            seen.add(key)
        self.check(setup)
        return setup

    def apply(self, setup: Setup[Options, Entrant], standing: State, done: Intervention) -> State:
        kind, post = done.kind, done.post
        if kind not in self.events:
            raise Refused(f"{self.name} has no “{kind}”. It has: {', '.join([*self.events, 'abandon'])}.")
        if standing.finished:
            raise Refused(f"A {kind} cannot come after the finish.")
        if not 1 <= post <= len(setup.entries):
            raise Refused(f"There is no lane {post} in a race of {len(setup.entries)}.")
        if kind != NUDGE and (done.amount, done.reason) != (None, None):
            raise Refused(f"A {kind} has no amount or reason.")
        return self.events[kind](setup, standing, done)

    def secret_figures(self, setup: Setup[Options, Entrant]) -> list[object]:
        return [getattr(entry, name) for entry in setup.entries for name in self.secrets]

    @cached_property
    def _codec(self) -> TypeAdapter[State]:
        return TypeAdapter(self.standing)

    def dump(self, standing: State) -> Any:
        return self._codec.dump_python(standing, mode="json")

    def load(self, stored: object) -> State:
        return self._codec.validate_python(stored)


type AnyRules = Rules[Any, Any, Any]
type AnySetup = Setup[Any, Any]


def parse[Model: BaseModel](model: type[Model], given: object, where: str, post: int | None = None) -> Model:
    try:
        return model.model_validate(given)
    except ValidationError as error:
        problem = error.errors()[0]
    path = " ".join(str(part + 1 if isinstance(part, int) else part) for part in problem["loc"])
    match problem["type"]:
        case "missing":
            cause = "is missing"
        case "extra_forbidden":
            known = ", ".join(info.alias or name for name, info in model.model_fields.items())
            cause = "is not known" + (f" (the keys are {known})" if len(problem["loc"]) == 1 else "")
        case "value_error":
            cause = str(problem["ctx"]["error"])
        case "model_type":
            cause = "should be an object of names and values"
        case "too_long" | "too_short":
            cause = problem["msg"].removeprefix("List ").replace(" after validation", "")
        case _:
            cause = f"{problem['msg'].removeprefix('Input ')}, not {str(problem['input'])[:40]!r}"
            cause = cause.replace("'", "") if isinstance(problem["input"], int) else cause
    message = f"{where}: {path} {cause}." if path else f"{where} {cause}."
    safe = message.encode(errors="replace").decode()
    raise Refused(safe, field=str(problem["loc"][0]) if path else None, post=post)
