from datetime import datetime
from typing import Any
from zoneinfo import ZoneInfo

from django import forms

from clubs.pages import whole_number
from live.forms import DiceField
from races.forms.quick import OptionsForm
from races.models import Card, Race
from races.systems import DISCIPLINES


class CardForm(forms.Form):
    name = forms.CharField(max_length=80, initial="Race night")
    # The page's script shows this in the browser's zone, and says which zone that is.
    post_time = forms.CharField(
        widget=forms.TextInput({"type": "datetime-local", "data-zoned": True}),
        help_text="In your time zone. Everyone sees it in their own.",
    )
    time_zone = forms.CharField(max_length=64, initial="UTC", widget=forms.HiddenInput)
    entries_open = forms.BooleanField(label="Entries are open", required=False, initial=True)

    def __init__(self, card: Card | None, default_time: datetime, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.fields |= forms.fields_for_model(Card, ["automatic", "round_seconds", "gap_seconds"])
        self.fields["round_seconds"].required = self.fields["gap_seconds"].required = False
        self.initial = forms.model_to_dict(card, list(self.fields)) if card else {}
        self.initial |= {
            "time_zone": "UTC",
            "post_time": f"{card.post_time if card else default_time:%Y-%m-%dT%H:%M}",
        }

    def clean(self) -> dict[str, Any]:
        values = {name: value for name, value in self.cleaned_data.items() if value is not None}
        if "post_time" in values:
            try:
                zone = ZoneInfo(values.get("time_zone", "UTC"))
            except (KeyError, ValueError, OSError) as error:
                raise forms.ValidationError("This server does not know your browser's time zone.") from error
            try:
                values["post_time"] = datetime.fromisoformat(values["post_time"]).replace(tzinfo=zone)
                if not 2000 <= values["post_time"].year <= 2200:
                    raise ValueError
            except ValueError:
                self.add_error("post_time", "Give a date and a time, between the years 2000 and 2200.")
        return values


class RaceForm(OptionsForm):
    def __init__(self, race: Race, **kwargs: Any) -> None:
        discipline = DISCIPLINES[race.system]
        super().__init__(discipline, **kwargs)
        self.own = ["name", "grade", "purse", *(["counts"] if discipline.bonus_change(1) else [])]
        own = forms.fields_for_model(Race, self.own)
        grade: Any = own["grade"]
        grade.choices = [("", "Ungraded"), *grade.choices[1:]]
        self.fields = {"name": own.pop("name")} | self.fields | own | {"dice": DiceField()}
        self.fields["name"].widget.attrs["autofocus"] = race.pk is None and not self.is_bound
        self.initial = (
            race.options
            | forms.model_to_dict(race, self.own)
            | {"dice": "sealed" if race.sealed else "typed"}
        )

    @property
    def values(self) -> dict[str, Any]:
        return {name: self.cleaned_data[name] for name in self.own} | {
            "options": self.options,
            "sealed": self.cleaned_data["dice"],
        }


def seen_entries(text: str) -> dict[int, str]:
    """The `id:fingerprint` pairs that an Accept button sends."""
    pairs = (pair.partition(":") for pair in text.split())
    return {whole_number(pk): fingerprint for pk, _, fingerprint in pairs}
