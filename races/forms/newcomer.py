from collections.abc import Sequence
from typing import Any

from django import forms

from races.forms.joining import MOUNTS
from races.models import Race
from races.systems import RACING_SYSTEMS
from stables.models import Horse, Rider
from stables.models.horses import NAME_LENGTH

MODELS: dict[str, type[Horse | Rider]] = {"horse": Horse, "rider": Rider}


class FirstHorseForm(forms.Form):
    """A horse and its first race. It has the stats that any of the races reads, filled in with usual ones."""

    name = forms.CharField(label="Your horse’s name", max_length=NAME_LENGTH)
    shape = forms.ChoiceField(label="Mount", choices=MOUNTS)
    race = forms.TypedChoiceField(coerce=int)

    def __init__(self, races: Sequence[Race], rider: str, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.races = {race.pk: race for race in races}
        choice: Any = self.fields["race"]
        choice.choices = [(race.pk, f"{race}: {RACING_SYSTEMS[race.system].rules.name}") for race in races]
        for system in dict.fromkeys(RACING_SYSTEMS[race.system] for race in races):
            if system.rider_figures:
                self.fields.setdefault(
                    "rider_name", forms.CharField(label="Rider", max_length=NAME_LENGTH, initial=rider)
                )
            for who, figures in (("horse", system.horse_figures), ("rider", system.rider_figures)):
                for key, name in figures.items():
                    if key in system.player_stats:
                        field = forms.fields_for_model(MODELS[who], [name])[name]
                        field.label, field.help_text = f"{who.capitalize()}: {field.label}", ""
                        field.initial = system.typical.get(key, field.initial)
                        self.fields[f"{who}_{name}"] = field

    @property
    def stat_fields(self) -> list[forms.BoundField]:
        return [field for field in self if field.name.startswith(("horse_", "rider_"))]

    def values_of(self, who: str) -> dict[str, Any]:
        typed = self.cleaned_data.items()
        return {
            name.removeprefix(f"{who}_"): value
            for name, value in typed
            if name.startswith(f"{who}_") and value is not None
        }
