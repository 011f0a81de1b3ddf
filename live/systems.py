"""How a rule system plugs in: its rules, how it is shown, and what its end means to the records."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

from dice.asks import Pick
from dice.record import find_rules
from dice.rules import AnyRules, AnySetup

if TYPE_CHECKING:
    from live.models import Game
    from live.public import View
    from live.state import Prompt


class Scene(NamedTuple):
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


def plain_question(view: "View", prompt: "Prompt") -> Question:
    return Question(prompt.purpose.capitalize(), {pick: (str(pick), "") for pick in prompt.options})


@dataclass(frozen=True, kw_only=True)
class System:
    rules: AnyRules
    noun: str = "race"
    results: Mapping[str, str] = field(default_factory=dict)
    """Links on a finished game: each one's words, and its path below the game's."""
    templates: Mapping[str, str]
    """`stage` is drawn once, `board` goes out with every change, and `controls` joins the host's panel."""
    title: Callable[[AnySetup], str] | None = None
    """For a game that was given none. The default is the system's name."""
    dress: Callable[[AnySetup], Sequence[Mapping[str, Any]]]
    """Looks for runners that bring none."""
    stage: Callable[["View"], Mapping[str, Any]] = lambda view: {}
    board: Callable[["View"], Mapping[str, Any]]
    controls: Callable[["Game", "View", bool], Mapping[str, Any]] = lambda game, view, host: {}
    next_step: Callable[["View"], str]
    """The words on the host's big button."""
    call: Callable[[Scene], tuple[str, dict[str, Any]]]
    """A line of commentary, and the commentator's new notes."""
    workings: Callable[[AnySetup, Any, int], Sequence[str]]
    """The arithmetic of one post in the round that led to a standing."""
    report: Callable[[AnySetup, Any], Sequence[str]]
    """A standing as lines of plain text."""
    describe: Callable[["View"], str]
    """The result, or the field, in a sentence or two for a shared link."""
    picture: Callable[["View"], Picture]
    chances: Callable[[AnySetup, Any], Sequence[float] | None] = lambda setup, standing: None
    """Exact chances of winning an unfinished game, where they are cheap. Otherwise they are simulated."""
    question: Callable[["View", "Prompt"], Question] = plain_question
    seated: bool = False
    """Riders have something to do, so each entry gets a link."""
    rider_leads: bool = False
    """The rider may roll the next round and do the rules' events, as the host may."""
    reveals: Callable[[Any], bool] = lambda standing: False
    sequel: Callable[["Game", bool], "Game"] | None = None
    """Makes the game that "run again" leads to, told whether the host asks. The default is a copy."""
    on_end: Callable[["Game"], None] = lambda game: None
    """Runs in the transaction that finishes or abandons a game."""
    on_retract: Callable[["Game"], None] = lambda game: None
    """Runs in the transaction that undoes a finish, or voids it."""


_systems: dict[str, System] = {}


def register(system: System) -> None:
    _systems[system.rules.key] = system


def rulebook() -> dict[str, AnyRules]:
    return {key: system.rules for key, system in _systems.items()}


def get(key: str) -> System:
    return _systems.get(key) or _systems[find_rules(rulebook(), key).key]
