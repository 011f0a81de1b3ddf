from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import datetime
from typing import Any
from zoneinfo import ZoneInfo

from django import forms

from clubs.pages import whole_number
from live.forms import DiceField
from races.forms.quick import OptionsForm
from races.models import Card, Entry, Race
from races.rules.house import only
from races.selectors.cards import would_start_empty
from races.systems import RACING_SYSTEMS
from races.systems.differences import listed


class ZonedInput(forms.TextInput):
    """The page's script shows the time in the browser's zone, and says in `time_zone` which zone that is."""

    input_type = "datetime-local"

    def value_from_datadict(self, data: Mapping[str, Any], files: object, name: str) -> tuple[str, str]:
        return data.get(name, ""), data.get("time_zone") or "UTC"

    def format_value(self, value: Any) -> str:
        return str(value[0])


class ZonedTimeField(forms.Field):
    widget = ZonedInput({"data-zoned": True})

    def to_python(self, value: Any) -> datetime:
        try:
            zone = ZoneInfo(value[1])
        except (KeyError, ValueError, OSError) as error:
            raise forms.ValidationError("This server does not know your browser's time zone.") from error
        with suppress(ValueError):
            if 2000 <= (time := datetime.fromisoformat(value[0])).year <= 2200:
                return time.replace(tzinfo=zone)
        raise forms.ValidationError("Give a date and a time, between the years 2000 and 2200.")


class CardForm(forms.Form):
    name = forms.CharField(max_length=80, initial="Race night")
    post_time = ZonedTimeField(
        label="Start time", help_text="In your time zone. Everyone sees it in their own."
    )
    time_zone = forms.CharField(max_length=64, initial="UTC", widget=forms.HiddenInput)
    entries_open = forms.BooleanField(label="Entries are open", required=False, initial=True)

    def __init__(self, card: Card | None, default_time: datetime, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.card = card
        self.fields |= forms.fields_for_model(Card, ["automatic", "round_seconds", "gap_seconds"])
        self.fields["round_seconds"].required = self.fields["gap_seconds"].required = False
        self.initial = forms.model_to_dict(card, list(self.fields)) if card else {}
        self.initial |= {
            "time_zone": "UTC",
            "post_time": (f"{card.post_time if card else default_time:%Y-%m-%dT%H:%M}", "UTC"),
        }

    def clean(self) -> None:
        due = self.cleaned_data.get("post_time")
        if self.cleaned_data.get("automatic") and due and would_start_empty(self.card, due):
            self.add_error(
                "post_time",
                "That time has passed, so the race night would try to run itself at once, with no runners. "
                "Give a later one, or press “Let it run itself” when its races are ready.",
            )

    @property
    def values(self) -> dict[str, Any]:
        values = {name: value for name, value in self.cleaned_data.items() if value is not None}
        if self.card and values["post_time"] == self.card.post_time.replace(second=0, microsecond=0):
            del values["post_time"], values["time_zone"]  # The zone is that of whoever set the time.
        return values


class PostsForm(forms.Form):
    """The posts of a race's runners, and their modifiers if its rules have them."""

    def __init__(self, race: Race, runners: Sequence[Entry], **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.runners = runners
        self.has_modifier = "modifier" in RACING_SYSTEMS[race.system].rules.entry.model_fields
        for entry in runners:
            self._add("post", entry, min_value=1, max_value=20)
            if self.has_modifier:
                self._add("modifier", entry, min_value=-999, max_value=999)

    def _add(self, figure: str, entry: Entry, **limits: Any) -> None:
        label = f"{'Lane' if figure == 'post' else figure.capitalize()} of {entry.horse}"
        field = forms.IntegerField(label=label, initial=getattr(entry, figure), required=False, **limits)
        field.widget.attrs["aria-label"] = label
        self.fields[f"{figure}-{entry.pk}"] = field

    @property
    def rows(self) -> list[tuple[Entry, forms.BoundField, forms.BoundField | None]]:
        return [
            (entry, self[f"post-{entry.pk}"], self[f"modifier-{entry.pk}"] if self.has_modifier else None)
            for entry in self.runners
        ]

    def numbers(self, figure: str) -> dict[int, int | None]:
        """By entry. One that joined the field after the form was drawn is left as it is."""
        names = {entry.pk: f"{figure}-{entry.pk}" for entry in self.runners}
        return {
            pk: self.cleaned_data[name]
            for pk, name in names.items()
            if name in self.data and name in self.fields
        }


class RaceForm(OptionsForm):
    def __init__(self, race: Race, **kwargs: Any) -> None:
        system = RACING_SYSTEMS[race.system]
        super().__init__(system, **kwargs)
        self.own = ["name", "grade", "purse", *(["counts"] if system.has_bonus else [])]
        own = forms.fields_for_model(Race, self.own)
        shares = listed(race.rewards.purse_shares)
        own["purse"].label = "Prize money"
        own["purse"].help_text = f"Play money. From first place down, the shares are {shares}%."
        grade: Any = own["grade"]
        grade.choices = [("", "Ungraded"), *grade.choices[1:]]
        self.fields = {"name": own.pop("name")} | self.fields | own | {"dice": DiceField()}
        self.fields["name"].widget.attrs["autofocus"] = race.pk is None and not self.is_bound
        self.initial = (
            (race.options or only(system.house_options, race.club.house_rules))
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
