"""The gaps that each racing system fills, on screen, in forms and on a club's card."""

import random
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from django import forms

from dice.rules import AnyRules, AnySetup, Setup, parse
from live.public import View
from live.state import Prompt
from live.systems import Question, plain_question
from races.models import Race

type Options = Mapping[str, Any]


@dataclass(frozen=True, kw_only=True)
class Discipline:
    rules: AnyRules

    # On the track. `live.systems.System` says what each of these is for.
    board: Callable[[View], Mapping[str, Any]]
    marks: Callable[[AnySetup], Sequence[Mapping[str, Any]]] = lambda setup: ()
    """The poles, fences or checkpoints that stand on the track."""
    next_step: Callable[[View], str]
    workings: Callable[[AnySetup, Any, int], Sequence[str]]
    question: Callable[[View, Prompt], Question] = plain_question
    chances: Callable[[AnySetup, Any], Sequence[float] | None] = lambda setup, standing: None
    seated: bool = False
    conditions: Callable[[Options], Sequence[str]]
    """A race's options in a few words."""

    # In forms
    typical: Mapping[str, Any] = field(default_factory=dict)
    """Figures for a runner that was entered by name alone."""
    sample: Options = field(default_factory=dict)
    """Options that show the system off in a sample race."""
    roll_up: Callable[[random.Random], Mapping[str, Any]] = lambda lot: {}
    """Random figures for one runner."""
    option_fields: Mapping[str, Callable[[], forms.Field]] = field(default_factory=dict)
    """Form fields for the options that are more than a number, a switch or a choice."""
    course: Sequence[str] = ()
    """The options that a host designs, and may keep for later."""
    course_noun: str = ""
    advice: Callable[[AnySetup], Mapping[str, Any]] = lambda setup: {}
    """What a host should know of a field before the start: `warnings`, and a table of `chances`."""

    # On a card
    horse_figures: Mapping[str, str] = field(default_factory=dict)
    """For each key of an entry that comes from the horse, the horse's field."""
    rider_figures: Mapping[str, str] = field(default_factory=dict)
    classes: Mapping[str, str] = field(default_factory=dict)
    race_class: Callable[[Options], str] = lambda options: ""
    field_size: Callable[[Options], tuple[int, int]] = lambda options: (2, 20)
    counts: Callable[[Race, int], bool] = lambda race, starters: True
    bonus_change: Callable[[int | None], int | None] = lambda position: None
    injuries: Callable[[AnySetup, Any], Iterable[tuple[int, str, str, str]]] = lambda setup, standing: ()
    """Post, `horse` or `rider`, severity and cause of each injury in a finished race."""

    @property
    def key(self) -> str:
        return self.rules.key

    def describe(self, entry: Mapping[str, Any]) -> str:
        """An entry's figures in one line, leaving out those that are at their defaults."""
        fields = {info.alias or name: info for name, info in self.rules.entry.model_fields.items()}
        shown = {
            key: value
            for key, value in entry.items()
            if key != "name" and value not in (None, fields[key].default)
        }
        return " · ".join(
            f"{fields[key].title}" + ("" if value is True else f" {value}") for key, value in shown.items()
        )

    def study(self, options: Options, entries: Sequence[Mapping[str, Any]]) -> Mapping[str, Any]:
        """The advice on a field that may still be short."""
        if not entries:
            return {}
        return self.advice(
            Setup(
                parse(self.rules.options, options, "Options"),
                [
                    parse(self.rules.entry, entry, f"Entry {post}", post)
                    for post, entry in enumerate(entries, 1)
                ],
            )
        )
