from functools import cache
from typing import Any, cast
from zoneinfo import available_timezones

from django import forms
from django.forms.renderers import TemplatesSetting

from clubs.models import Club
from live.engine import systems
from stables.names import spelling


class Renderer(TemplatesSetting):
    form_template_name = "forms/form.html"
    field_template_name = "forms/field.html"


_known_zones = cache(available_timezones)  # Each call reads every zone's file.


def _zone_choices(present: str) -> list[tuple[str, str]]:
    places = {
        name for name in _known_zones() if name == "UTC" or ("/" in name and not name.startswith("Etc"))
    }
    return [(name, name.replace("_", " ")) for name in sorted({*places, present})]


class ClubForm(forms.ModelForm[Club]):
    systems = forms.MultipleChoiceField(
        label="What the club plays",
        widget=forms.CheckboxSelectMultiple,
        help_text="Horses and riders are asked only for the stats that these need.",
    )

    class Meta:
        model = Club
        fields = ["name", "systems", "public", "approves_entries", "currency", "time_zone"]

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        choices = {key: rules.name for key, rules in systems.rulebook().items()}
        cast(forms.ChoiceField, self.fields["systems"]).choices = list(choices.items())
        self.initial["systems"] = self.instance.systems or (
            list(choices) if self.instance.pk else ["race-day"]
        )
        zone = self.fields["time_zone"]
        zone.required = self.fields["currency"].required = False
        if self.instance.pk:
            zone.widget = forms.Select(choices=_zone_choices(self.instance.time_zone))
        else:
            zone.widget = forms.HiddenInput({"data-own-zone": True})
            del self.fields["approves_entries"], self.fields["currency"]
            self.fields["name"].widget.attrs["autofocus"] = not self.is_bound

    def clean_time_zone(self) -> str:
        """A founder cannot mend what their browser says, so a zone that is unknown here does not stop them."""
        name: str = self.cleaned_data["time_zone"] or self.instance.time_zone
        return name if self.instance.pk or name in _known_zones() else "UTC"


class NameForm(forms.Form):
    """Typing what is to go shows that the press is meant."""

    name = forms.CharField(widget=forms.TextInput({"autocomplete": "off"}))

    def __init__(self, name: str, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.wanted, self.fields["name"].label = name, f"To go ahead, type “{name}”"

    def clean_name(self) -> str:
        if spelling(self.cleaned_data["name"]) != spelling(self.wanted):
            raise forms.ValidationError(f"That is not “{self.wanted}”.")
        return self.wanted
