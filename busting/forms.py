from collections.abc import Collection
from typing import Any

from django import forms

from busting import trials
from busting.models import GUEST_STRENGTH, HIGHEST_PRICE
from busting.rules import ride
from busting.rules.horseplay import TESTS, Load
from clubs.models import Club
from dice.errors import Refused
from dice.rules import parse
from live.forms import DiceField, fields_for, values_from
from stables.models import Horse, Injury, Rider, Stable
from stables.selectors import identity


def _strength_field() -> forms.Field:
    field = fields_for(ride.Bronc)["strength"]
    field.required, field.help_text = (
        False,
        "6 to 25, seen only by the referee. Leave it empty to roll it in secret.",
    )
    return field


class RideForm(forms.Form):
    def __init__(self, own: dict[str, forms.Field], **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.fields = own | fields_for(ride.Options) | {"dice": DiceField()}

    @property
    def options(self) -> dict[str, Any]:
        return values_from(self, ride.Options)


class QuickRideForm(RideForm):
    def __init__(self, riders: Collection[str] = (), **kwargs: Any) -> None:
        """In a room, the rider is one of those who are there."""
        own = fields_for(ride.Bronc, {"strength": _strength_field})
        if riders:
            own["rider"] = forms.ChoiceField(
                label=own["rider"].label,
                choices=[(name, name) for name in riders],
                help_text="Their phone gets the ride.",
            )
        own["name"].widget.attrs["autofocus"] = True
        own["riding"].initial = 12
        own["rider_strength"] = forms.IntegerField(
            label="The rider’s Strength",
            min_value=1,
            max_value=99,
            initial=GUEST_STRENGTH,
            help_text="Wounds come off it.",
        )
        super().__init__(own, **kwargs)


class RiderField(forms.ModelChoiceField[Rider]):
    def label_from_instance(self, obj: Rider) -> str:
        return f"{obj}: Riding {obj.riding}, Strength {obj.brawn or 'not set'}"


class MountForm(RideForm):
    def __init__(self, club: Club, **kwargs: Any) -> None:
        riders = Rider.objects.filter(club=club, retired=False, riding__isnull=False).order_by("name_key")
        stables = Stable.objects.filter(club=club).order_by("name_key")
        own: dict[str, forms.Field] = {
            "rider": RiderField(
                riders, help_text="Riders who have a Riding skill. Owners add them to their stables."
            ),
            "destination": forms.ModelChoiceField(
                stables,
                label="If broken, it goes to",
                required=False,
                empty_label="The rider’s stable",
                help_text="A horse that has an owner goes only if that owner has offered it to this stable.",
            ),
            "shown": forms.CharField(
                required=False, widget=forms.HiddenInput, initial=lambda: " ".join(map(_figures_of, riders))
            ),
        }
        super().__init__(own, **kwargs)

    def clean_rider(self) -> Rider:
        """The referee accepts the figures that the page showed."""
        rider: Rider = self.cleaned_data["rider"]
        if (shown := self.data.get("shown")) and _figures_of(rider) not in shown.split():
            self.data = {**dict(self.data.items()), "shown": self["shown"].initial}
            raise forms.ValidationError(
                f"The stats of {rider} have just changed. Look at them, and press again."
            )
        return rider


def _figures_of(rider: Rider) -> str:
    return f"{rider.pk}:{rider.riding}:{rider.brawn}"


class BroncForm(forms.Form):
    def __init__(self, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        price = forms.IntegerField(
            label="Asking price",
            min_value=0,
            max_value=HIGHEST_PRICE,
            required=False,
            help_text="Play money.",
        )
        self.fields = forms.fields_for_model(Horse, ["name", "coat", "sex"]) | {
            "strength": _strength_field(),
            "price": price,
        }


class TrialForm(forms.Form):
    kind = forms.ChoiceField(
        label="What happens", choices=[(kind, test.label) for kind, test in TESTS.items()]
    )
    other = forms.CharField(
        label="The rider, victim or rival",
        max_length=60,
        required=False,
        help_text="The name of one of the club's riders or horses, if it is one.",
    )
    score = forms.IntegerField(
        min_value=1,
        max_value=20,
        required=False,
        help_text="CONTROL for a spook (the rider’s, if ridden), the victim’s BODY for a trample, or else AGILITY.",
    )
    dv = forms.IntegerField(
        label="Difficulty or Threat",
        min_value=0,
        max_value=40,
        required=False,
        help_text="Easy is 0, difficult 4 and near impossible 8. A spook is always 0.",
    )
    die = forms.IntegerField(
        label="Your own d20",
        min_value=1,
        max_value=20,
        required=False,
        help_text="Leave it empty to roll here.",
    )

    def __init__(self, horse: Horse | None, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.horse = horse
        if horse is None:
            del self.fields["other"]
        else:
            for name in ("score", "dv"):
                self.fields[name].widget.attrs["placeholder"] = "from the records"

    def trial(self) -> trials.Trial:
        typed = self.cleaned_data
        return trials.trial_for(
            kind=typed["kind"], horse=self.horse, other=self._other(), score=typed["score"], dv=typed["dv"]
        )

    def _other(self) -> Horse | Rider | None:
        name, kind = self.cleaned_data.get("other"), self.cleaned_data["kind"]
        if not (self.horse and name) or kind == "spook-loose":
            return None
        models: Any = {"spook-ridden": [Rider], "trample": [Rider, Horse]}.get(kind, [Horse])
        found: list[Horse | Rider] = [
            one
            for model in models
            for one in identity.called(model, self.horse.club_id, name)
            if one != self.horse
        ]
        if len(found) != 1:
            cause = (
                "Several have"
                if found
                else f"No other {' or '.join(model.kind for model in models)} in the club has"
            )
            raise Refused(f"{cause} that name. Leave it empty, and type the stats.", field="other")
        return found[0]


class LoadForm(forms.Form):
    def __init__(self, horse: Horse | None, **kwargs: Any) -> None:
        super().__init__(prefix="load", **kwargs)
        self.fields = fields_for(Load)
        if horse:
            self.initial = (horse.load_sheet.load if hasattr(horse, "load_sheet") else {}) | {
                "burden": horse.burden
            }
            self.fields["burden"].disabled = True

    def load(self) -> Load:
        return parse(Load, values_from(self, Load), "That load")


class InjuryForm(forms.ModelForm[Injury]):
    class Meta:
        model = Injury
        fields = ["severity", "cause"]
