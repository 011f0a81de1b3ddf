from typing import Any

from django import forms

from clubs.models import Club
from live.forms import fields_for
from races.rules.house import BIGGEST_CHANGE, HouseRules
from races.rules.race_day import BONUS_CHANGES
from races.systems import RACING_SYSTEMS
from races.systems.house_fields import SharesField
from stables.limits import LOWEST_BONUS, STANDARD_FLOOR

FINISHES = {"win": "A win", "second": "Second", "third": "Third", "rest": "Anything else"}


def _number(label: str, standard: int, least: int, most: int, help_text: str = "") -> forms.IntegerField:
    field = forms.IntegerField(
        label=label, initial=standard, min_value=least, max_value=most, required=False, help_text=help_text
    )
    field.widget.attrs["placeholder"] = standard
    return field


class HouseRulesForm(forms.Form):
    """The rules of the games that the club plays. An empty box is the standard rule."""

    def __init__(self, club: Club, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.systems = [system for key, system in RACING_SYSTEMS.items() if club.plays(key)]
        for system in self.systems:
            fields = fields_for(system.rules.options, system.option_fields)
            self.fields |= {key: fields[key] for key in system.house_options}
        if any(system.has_bonus for system in self.systems):
            for (name, label), change in zip(FINISHES.items(), BONUS_CHANGES, strict=True):
                self.fields[name] = _number(label, change, -BIGGEST_CHANGE, BIGGEST_CHANGE)
            self.fields["bonus_floor"] = _number(
                "Lowest Race Day bonus",
                STANDARD_FLOOR,
                LOWEST_BONUS,
                0,
                "From −100 to 0. The standard is −3.",
            )
            self.fields |= forms.fields_for_model(Club, ["bonus_ceiling"])
        self.fields["purse_shares"] = SharesField()
        changes = HouseRules.model_validate(club.house_rules).bonus_changes
        self.initial = club.house_rules | dict(zip(FINISHES, changes, strict=True))
        self.initial["bonus_ceiling"] = club.bonus_ceiling

    @property
    def finishes(self) -> list[forms.BoundField]:
        return [self[name] for name in FINISHES if name in self.fields]

    @property
    def values(self) -> dict[str, Any]:
        values = {
            name: self.fields[name].initial if value is None else value
            for name, value in self.cleaned_data.items()
        }
        if self.finishes:
            values["bonus_changes"] = [values.pop(name) for name in FINISHES]
        return values
