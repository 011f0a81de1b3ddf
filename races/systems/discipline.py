"""What the racing systems share on screen and in forms, and the gaps that each fills."""

import random
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from django import forms
from django.contrib.humanize.templatetags.humanize import ordinal

from dice.rules import AnyRules, AnySetup
from live.systems import System
from races.call import commentary
from races.rules.field import RaceStanding
from stables.looks import look_for


@dataclass(frozen=True, kw_only=True)
class Discipline:
    system: System
    blurb: str
    typical: Mapping[str, Any] = field(default_factory=dict)
    """Figures for a runner that was entered by name alone."""
    sample: Mapping[str, Any] = field(default_factory=dict)
    """Options that show the system off in a sample race."""
    roll_up: Callable[[random.Random], Mapping[str, Any]]
    """Random figures for one runner."""
    option_fields: Mapping[str, Callable[[], forms.Field]] = field(default_factory=dict)
    """Form fields for the options that are more than a number, a switch or a choice."""
    warnings: Callable[[AnySetup], Sequence[str]] = lambda setup: ()

    @property
    def rules(self) -> AnyRules:
        return self.system.rules

    @property
    def key(self) -> str:
        return self.rules.key


def racing_system(rules: AnyRules, **parts: Any) -> System:
    shared: dict[str, Any] = {
        "templates": {
            "stage": "races/track.html",
            "board": "races/board.html",
            "controls": "races/controls.html",
        },
        "dress": lambda setup: [look_for(entry.name) for entry in setup.entries],
        "controls": lambda game, view, host: {
            "running": [view.runners[post - 1] for post in view.standing.running]
        },
        "call": commentary.call,
        "report": report,
    }
    return System(rules=rules, **shared | parts)


def finishing_order(standing: RaceStanding) -> list[int]:
    """Posts from first to last, then those that are out."""
    field_size = len(standing.positions)
    return sorted(range(1, field_size + 1), key=lambda post: standing.positions[post - 1] or field_size + 1)


def report(setup: AnySetup, standing: RaceStanding) -> list[str]:
    lines = []
    for post in finishing_order(standing):
        position = standing.positions[post - 1]
        level = "=" if standing.positions.count(position) > 1 else ""
        place = f"{level}{ordinal(position)}" if position else "out"
        note = standing.out[post - 1] or (standing.scores[post - 1] if standing.scores else None)
        lines.append(f"{place} #{post} {setup.name(post)}" + ("" if note is None else f" ({note})"))
    return lines
