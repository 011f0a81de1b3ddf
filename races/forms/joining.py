"""What a player fills in to join a race, and a host to limit that."""

from typing import Any

from django import forms

from dice.rules import NAME_LENGTH, Stored
from live.forms import code_field, fields_for
from live.models import Room
from races import stat_limits
from races.systems.base import AnyRacingSystem
from stables.looks import COATS, COLOURS, PATTERNS, SHAPES, look_for

MOUNTS = {shape: shape.capitalize() for shape in SHAPES} | {"cat": "Big cat"}
UNCHOSEN = {"silk": "grey", "trim": "white", "pattern": "plain"}
"""In the preview. On the track, what is not chosen goes by the name."""


def _named(names: tuple[str, ...]) -> list[tuple[str, str]]:
    return [(name, name.replace("-", " ").capitalize()) for name in names]


class RunnerForm(forms.Form):
    """Only the name is needed. It asks for stats if the race that is on reads them."""

    name = forms.CharField(
        label="Your name, or your horse’s",
        max_length=NAME_LENGTH,
        widget=forms.TextInput({"autocomplete": "off", "enterkeyhint": "go"}),
    )
    code = code_field(required=False, help_text="The host has hidden it. Ask them.")
    shape = forms.ChoiceField(label="Mount", choices=MOUNTS, required=False)
    silk = forms.ChoiceField(label="Colour", choices=_named(COLOURS), required=False)
    trim = forms.ChoiceField(label="Second colour", choices=[("", "Any"), *_named(COLOURS)], required=False)
    pattern = forms.ChoiceField(choices=[("", "Any"), *_named(PATTERNS)], required=False)
    coat = forms.ChoiceField(choices=[("", "Any"), *_named(COATS)], required=False)

    def __init__(self, room: Room, system: AnyRacingSystem | None, *, initial: Stored, **kwargs: Any) -> None:
        super().__init__(initial={"shape": "horse", **initial}, auto_id="own-%s", **kwargs)
        self.system, self.stat_names = system, system.player_stats if system else ()
        self.total = system and stat_limits.total_of(system, room)
        if system:
            fields = fields_for(system.rules.entry)
            self.fields |= {key: fields[key] for key in self.stat_names}
            for key, stat in stat_limits.stats_of(system, room).items():
                self.fields[key] = forms.IntegerField(
                    label=stat.label,
                    required=False,
                    widget=forms.NumberInput(
                        {"min": stat.least, "max": stat.most, "placeholder": f"{stat.least}–{stat.most}"}
                    ),
                )

    @property
    def stat_fields(self) -> list[forms.BoundField]:
        return [self[key] for key in self.stat_names]

    @property
    def mounts(self) -> list[tuple[str, Stored]]:
        """Each one's label, and how it looks in the colours that are chosen."""
        silks = {part: self[part].value() or blank for part, blank in UNCHOSEN.items()}
        return [
            (label, look_for(label, shape=shape) | silks | {"cap": silks["trim"]})
            for shape, label in MOUNTS.items()
        ]

    @property
    def look(self) -> dict[str, str]:
        look = {part: self.cleaned_data[part] for part in ("shape", "silk", "trim", "pattern", "coat")}
        return {part: value for part, value in (look | {"cap": look["trim"]}).items() if value}

    @property
    def stats(self) -> Stored:
        """Nothing, if none was given, so that gear is rolled too."""
        typed = {key: value for key in self.stat_names if (value := self.cleaned_data[key]) is not None}
        return typed if any(value is not False for value in typed.values()) else {}


class LimitsForm(forms.Form):
    def __init__(self, room: Room, system: AnyRacingSystem, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.stats, now = stat_limits.stats_of(system), stat_limits.stats_of(system, room)
        for key, stat in self.stats.items():
            for end, word in (("least", "Lowest"), ("most", "Highest")):
                self.fields[f"{key}_{end}"] = forms.IntegerField(
                    label=f"{word} {stat.label}",
                    min_value=stat.least,
                    max_value=stat.most,
                    initial=getattr(now[key], end),
                )
        self.fields[stat_limits.TOTAL] = forms.IntegerField(
            label="Most that they may add up to",
            min_value=0,
            max_value=9999,
            required=False,
            initial=stat_limits.total_of(system, room),
        )

    @property
    def limits(self) -> Stored:
        typed = self.cleaned_data
        ranges = {key: [typed[f"{key}_least"], typed[f"{key}_most"]] for key in self.stats}
        return ranges | {stat_limits.TOTAL: typed[stat_limits.TOTAL]}
