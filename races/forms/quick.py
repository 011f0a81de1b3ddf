from collections.abc import Mapping
from typing import Any

from django import forms

from live.forms import DiceField, fields_for, figures_from
from races.systems import DISCIPLINES
from races.systems.discipline import Discipline


class QuickRaceForm(forms.Form):
    names = forms.CharField(
        label="The runners",
        max_length=4000,
        help_text="One name to a line, 2 to 20 of them. A Race Day bonus may follow a name: Ember Lane +2.",
        widget=forms.Textarea(
            {"rows": 6, "placeholder": "Ember Lane\nQuiet Thunder\nSalt Marsh", "spellcheck": "false"}
        ),
        error_messages={"required": "Type the runners' names, one to a line."},
    )
    system = forms.ChoiceField(
        label="Rules",
        choices=[(key, discipline.rules.name) for key, discipline in DISCIPLINES.items()],
        initial="race-day",
        widget=forms.RadioSelect,
    )
    dice = DiceField()
    title = forms.CharField(label="Name of the race", max_length=100, required=False)
    as_typed = forms.BooleanField(label="Keep this order as the posts, with no draw", required=False)


class OptionsForm(forms.Form):
    """A system's options."""

    def __init__(self, discipline: Discipline, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.discipline = discipline
        self.fields.update(fields_for(discipline.rules.options, discipline.option_fields))

    @property
    def options(self) -> dict[str, Any]:
        return figures_from(self, self.discipline.rules.options)


class ConditionsForm(OptionsForm):
    title = forms.CharField(label="Name of the race", max_length=100, required=False)
    dice = DiceField()


class StarterForm(forms.Form):
    """One row of the grid. A row with no name is not a runner."""

    seat = forms.CharField(required=False, widget=forms.HiddenInput)
    post = forms.IntegerField(label="Post", min_value=1, max_value=99, required=False)

    def __init__(self, *args: Any, discipline: Discipline, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.discipline = discipline
        for key, field in fields_for(discipline.rules.entry).items():
            field.required, field.help_text = False, ""
            field.initial = discipline.typical.get(key, field.initial)
            self.fields[key] = field
        for field in self.fields.values():
            field.widget.attrs["aria-label"] = field.label or ""

    @property
    def entry(self) -> Mapping[str, Any]:
        return {**self.discipline.typical, **figures_from(self, self.discipline.rules.entry)}


def grid(rows: int) -> Any:
    return forms.formset_factory(StarterForm, extra=rows, max_num=20, absolute_max=20)
