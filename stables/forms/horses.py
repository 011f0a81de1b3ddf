from base64 import b64decode, b64encode
from contextlib import suppress
from io import BytesIO
from typing import Any

from django import forms
from django.db.models import Q

from clubs.models import Club, User
from dice.errors import Refused
from stables import pictures
from stables.limits import HIGHEST_BONUS, floor_in
from stables.looks import shape_of
from stables.models import Horse, HorseOrRider, Season, Stable
from stables.models.horses import NAME_LENGTH
from stables.names import search_key, spelling

LARGEST_PICTURE = 15_000_000


class StableForm(forms.ModelForm[Stable]):
    class Meta:
        model = Stable
        fields = ["name", "owner", "silk", "pattern", "trim", "cap"]

    def __init__(self, club: Club, *, steward: bool, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.fields["name"].widget.attrs["autofocus"] = self.instance.pk is None and not self.is_bound
        if steward:
            owner: Any = self.fields["owner"]
            members = club.memberships.values("user")
            # Its owner stays on offer after leaving the club, or saving the form would take the stable away.
            owners = User.objects.filter(Q(pk__in=members) | Q(pk=self.instance.owner_id or 0))
            owner.queryset = owners.order_by("username")
        else:
            del self.fields["owner"]


class HorseOrRiderForm(forms.Form):
    """A horse or rider. It asks only for the figures that the club's systems use."""

    ABOUT: tuple[str, ...] = ("name",)
    chosen_picture = ""

    def __init__(self, horse_or_rider: HorseOrRider, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.horse_or_rider = horse_or_rider
        self.figure_names = [
            name
            for system, names in horse_or_rider.FIGURES.items()
            if horse_or_rider.club.plays(system)
            for name in names
        ]
        self.horseplay_names = [name for name in horse_or_rider.HORSEPLAY if name not in self.figure_names]
        names = [*self.ABOUT, *self.figure_names, *self.horseplay_names, "notes"]
        self.fields = forms.fields_for_model(type(horse_or_rider), names)
        self.fields["name"].widget.attrs["autofocus"] = horse_or_rider.pk is None and not self.is_bound
        self.fields["notes"].widget.attrs["rows"] = 3
        self.initial = forms.model_to_dict(horse_or_rider, list(self.fields))
        self.fields["upload"] = forms.FileField(
            label="Picture", required=False, widget=forms.FileInput({"accept": "image/*"})
        )
        if horse_or_rider.picture_id:
            self.fields["no_picture"] = forms.BooleanField(label="Remove the picture", required=False)

    def clean_name(self) -> str:
        name, own = str(self.cleaned_data["name"]), self.horse_or_rider
        alike = type(own).objects.filter(stable=own.stable, retired=False, name_key=search_key(name))
        others = [one for one in alike if not getattr(one, "ancestor", False)]
        if spelling(name) != spelling(own.name) and spelling(name) in {spelling(one.name) for one in others}:
            raise forms.ValidationError(f"{own.stable} already has a {own.kind} called “{name}”.")
        return name

    def clean_upload(self) -> bytes | None:
        """A browser forgets its file when the form comes back with an error, so the form carries the picture."""
        if (upload := self.cleaned_data["upload"]) and upload.size > LARGEST_PICTURE:
            raise forms.ValidationError(f"A picture is at most {LARGEST_PICTURE // 10**6} MB.")
        if not upload and (carried := self.data.get("chosen_picture")):
            with suppress(ValueError):
                upload = BytesIO(b64decode(carried))
        if not upload:
            return None
        try:
            webp = pictures.shrink(upload)
        except Refused as refusal:
            raise forms.ValidationError(str(refusal)) from refusal
        self.chosen_picture = b64encode(webp).decode()
        return webp

    @property
    def horseplay(self) -> list[forms.BoundField]:
        return [self[name] for name in self.horseplay_names]

    @property
    def figures(self) -> list[forms.BoundField]:
        return [self[name] for name in self.figure_names]

    @property
    def details(self) -> list[forms.BoundField]:
        return [
            field for field in self if field.name not in ("name", *self.figure_names, *self.horseplay_names)
        ]

    @property
    def values(self) -> dict[str, Any]:
        values = {
            name: value for name, value in self.cleaned_data.items() if name not in ("upload", "no_picture")
        }
        blank = type(self.horse_or_rider)()
        figures = [*self.figure_names, *self.horseplay_names]
        return values | {name: getattr(blank, name) for name in figures if values[name] is None}


class HorseForm(HorseOrRiderForm):
    ABOUT = ("name", "species", "shape", "sex", "coat", "birth_year")

    def __init__(self, horse_or_rider: Horse, **kwargs: Any) -> None:
        super().__init__(horse_or_rider, **kwargs)
        shape: Any = self.fields["shape"]
        shape.choices = [("", "As its species suggests"), *shape.choices[1:]]
        if horse_or_rider.shape == shape_of(horse_or_rider.species):
            self.initial["shape"] = ""
        for side in ("sire", "dam"):
            self.fields[side] = forms.CharField(max_length=NAME_LENGTH, required=False)
            self.initial[side] = str(getattr(horse_or_rider, side) or "")
        self.order_fields([*self.ABOUT, "sire", "dam"])
        self.fields |= forms.fields_for_model(Horse, ["races_as_picture"])
        self.initial["races_as_picture"] = horse_or_rider.races_as_picture
        if horse_or_rider.ancestor:
            self.fields["ancestor"] = forms.BooleanField(
                label="Only a name in pedigrees", required=False, initial=True
            )
        if horse_or_rider.club.plays("race-day"):
            asked = horse_or_rider.asked_bonus
            opening = self.initial["opening_bonus"] = (
                horse_or_rider.present_opening if asked is None else asked
            )
            self.fields["opening_bonus"] = forms.IntegerField(
                label="Opening Race Day bonus",
                # One that was set under a lower floor may stay.
                min_value=min(floor_in(horse_or_rider.club.house_rules), opening),
                max_value=HIGHEST_BONUS,
                required=False,
                help_text="A host must approve it.",
            )
            self.figure_names.insert(0, "opening_bonus")


class OfferForm(forms.Form):
    to = forms.ModelChoiceField(
        Stable.objects.none(), label="To the stable", help_text="Nothing moves until its owner accepts."
    )

    def __init__(self, horse_or_rider: HorseOrRider, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        to: Any = self.fields["to"]
        to.queryset = (
            Stable.objects.filter(club_id=horse_or_rider.club_id)
            .exclude(pk=horse_or_rider.stable_id)
            .order_by("name_key")
        )


class SeasonForm(forms.ModelForm[Season]):
    class Meta:
        model = Season
        fields = ["name", "carries_bonus"]
