"""The race record: a whole game as JSON, which plays again with no server or database."""

from collections import deque
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated, Any

from pydantic import Field, field_validator

from dice.errors import Refused, counted
from dice.rules import AnyRules, AnySetup, Intervention, StrictModel, parse
from dice.runner import AnswerSource, run_round
from dice.sealed import commitment, figures_commitment, sealed_die

FORMAT = 1
ABANDON = "abandon"
Hex = Annotated[str, Field(pattern="^[0-9a-f]{64}$")]


class RecordEvent(StrictModel):
    round: int = Field(ge=0, description="How many whole rounds had been run when it happened.")
    kind: str
    post: int | None = None
    amount: int | None = None
    reason: str | None = None


class Seal(StrictModel):
    sha256: Hex
    seed: Hex | None = None


class SecretSeal(StrictModel):
    sha256: Hex
    salt: str = Field(pattern="^[0-9a-f]{1,64}$")


class Record(StrictModel):
    format: int
    system: str
    options: dict[str, Any] = Field(default_factory=dict)
    entries: list[Any]
    dice: list[int] = Field(default_factory=list)
    choices: list[int | str] = Field(default_factory=list)
    events: list[RecordEvent] = Field(default_factory=list)
    rules: int | None = None
    seal: Seal | None = None
    secret_seal: SecretSeal | None = None

    @field_validator("format")
    @classmethod
    def known_format(cls, number: int) -> int:
        if number != FORMAT:
            raise ValueError(f"is {number}, and this version of Homestretch reads format {FORMAT}")
        return number


@dataclass(frozen=True)
class Replayed:
    rules: AnyRules
    setup: AnySetup
    standing: Any
    abandoned: bool
    seal: str | None
    """`verified`, `unopened` while the seed is secret, or None for typed dice."""

    def summary(self) -> dict[str, Any]:
        facts = {"finished": self.standing.finished, **self.rules.summary(self.standing)}
        return facts | {"round": self.standing.round, "abandoned": self.abandoned, "seal": self.seal}


def find_rules(rulebook: Mapping[str, AnyRules], key: str) -> AnyRules:
    if key not in rulebook:
        raise Refused(f"There is no system {key[:40]!r}. Choose from {', '.join(rulebook)}.", field="system")
    return rulebook[key]


def replay(given: object, rulebook: Mapping[str, AnyRules]) -> Replayed:
    record = parse(Record, given, "The record")
    rules = find_rules(rulebook, record.system)
    since = 1 if record.rules is None else record.rules
    options = rules.upgraded("options", record.options, since=since)
    entries = [rules.upgraded("entry", entry, since=since) for entry in record.entries]
    seed = record.seal.seed if record.seal else None
    if record.seal and seed and commitment(seed) != record.seal.sha256:
        raise Refused("The seal is broken: the seed's SHA-256 is not the one that was shown.")

    setup = rules.setup(options, entries)
    if (secret := record.secret_seal) and figures_commitment(
        secret.salt, rules.secret_figures(setup)
    ) != secret.sha256:
        raise Refused(
            f"The seal is broken: this is not the {' or '.join(rules.secrets) or 'figure'} that was committed to."
        )
    standing = rules.start(setup)
    source = AnswerSource(dice=record.dice, choices=record.choices, defaults=True)
    events = deque(sorted(record.events, key=lambda event: event.round))
    abandoned = False
    while not (abandoned or standing.finished):
        if events and events[0].round == standing.round:
            event = events.popleft()
            abandoned = event.kind == ABANDON
            if not abandoned:
                standing = rules.apply(setup, standing, _intervention(event, setup))
            continue
        progress = run_round(rules, setup, standing, {}, source)
        for slot, faces, face in progress.dice if seed else ():
            if face != (due := sealed_die(str(seed), slot, faces)):
                raise Refused(f"The seal is broken: die {slot} is {face}, but the seed gives {due}.")
        if progress.waiting:
            break
        standing = progress.standing

    stop = f"the game stops after {counted(standing.round, 'round')}"
    source.refuse_leftovers(stop)
    if events:
        raise Refused(f"The {events[0].kind} after round {events[0].round} cannot happen: {stop}.")
    seal = "verified" if seed else "unopened" if record.seal else None
    return Replayed(rules, setup, standing, abandoned, seal)


def _intervention(event: RecordEvent, setup: AnySetup) -> Intervention:
    if event.post is None and len(setup.entries) > 1:
        raise Refused(f"The {event.kind} after round {event.round} names no post.")
    post = 1 if event.post is None else event.post
    return Intervention(kind=event.kind, post=post, amount=event.amount, reason=event.reason)
