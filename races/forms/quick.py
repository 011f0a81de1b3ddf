from collections.abc import Sequence
from typing import Any

from django import forms

from live.forms import DiceField, fields_for, values_from
from races.systems import RACING_SYSTEMS
from races.systems.base import AnyRacingSystem


class QuickRaceForm(forms.Form):
    use_required_attribute = False

    names = forms.CharField(
        label="The runners",
        max_length=4000,
        help_text="2 to 20 names, typed or pasted from a spreadsheet. A Race Day bonus may follow a name: Ember Lane +2.",
        widget=forms.Textarea(
            {"rows": 6, "placeholder": "Ember Lane\nQuiet Thunder\nSalt Marsh", "spellcheck": "false"}
        ),
        error_messages={
            "required": "Type the runners' names, one to a line, or open a room for players to join."
        },
    )
    system = forms.ChoiceField(
        label="Rules",
        choices=[(key, system.rules.name) for key, system in RACING_SYSTEMS.items()],
        initial="race-day",
        widget=forms.RadioSelect,
    )
    dice = DiceField()
    title = forms.CharField(label="Name of the race", max_length=100, required=False)
    as_typed = forms.BooleanField(label="Give out the lanes in this order, not at random", required=False)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.for_players = "for_players" in self.data
        self.fields["names"].required = not self.for_players


class OptionsForm(forms.Form):
    """A system's options, or `only` some of them."""

    def __init__(
        self, system: AnyRacingSystem, *args: Any, only: Sequence[str] | None = None, **kwargs: Any
    ) -> None:
        super().__init__(*args, **kwargs)
        self.system = system
        fields = fields_for(system.rules.options, system.option_fields)
        self.fields.update({key: field for key, field in fields.items() if only is None or key in only})

    @property
    def options(self) -> dict[str, Any]:
        """They name every house rule, even a standard one, or a club's new race would take the club's."""
        standard = {key: self.fields[key].initial for key in self.system.house_options if key in self.fields}
        return standard | values_from(self, self.system.rules.options)

    @property
    def house_rules_differ(self) -> bool:
        """Or are wrong. Either way their fold starts open."""
        return any(
            key in self.errors
            or (self.options[key] if self.is_bound else self[key].initial) != self.fields[key].initial
            for key in self.system.house_options
        )


class ConditionsForm(OptionsForm):
    title = forms.CharField(label="Name of the race", max_length=100, required=False)
    dice = DiceField()
