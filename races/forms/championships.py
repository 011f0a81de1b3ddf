import re
from collections.abc import Sequence
from typing import Any, cast

from django import forms
from django.db.models import Q

from clubs.models import Club
from races.models import Card, Championship, Entry, Qualifying, Race
from races.rules.championship import MOST_HEATS, MOST_RUNNERS
from races.selectors import cards, championships
from races.selectors.qualifying import is_before
from stables.models import Horse, Result
from stables.selectors import identity

WORTH = {"": "Does not count", "1": "Counts", "2": "Counts double"}
HORSES_LISTED = 150


class ChampionshipForm(forms.Form):
    name = forms.CharField(max_length=80, help_text="Such as Winter Crown.")
    points = forms.CharField(
        max_length=200, help_text="For first place, second, third and so on. Horses that tie share them."
    )

    def __init__(self, championship: Championship, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.fields |= forms.fields_for_model(Championship, ["best_of", "complete"])
        self.own = list(self.fields)
        self.initial = forms.model_to_dict(championship, self.own)
        self.initial["points"] = ", ".join(map(str, championship.points))
        doubles = dict(championship.legs.values_list("race", "double")) if championship.pk else {}
        self.races = list(championships.lately(championship.club, Q(pk__in=doubles)))
        for race in self.races:
            self.fields[f"race-{race.pk}"] = forms.ChoiceField(
                label=str(race), choices=WORTH.items(), required=False
            )
            self.initial[f"race-{race.pk}"] = str(1 + doubles[race.pk]) if race.pk in doubles else ""

    def clean_points(self) -> list[int]:
        figures = re.split(r"[\s,;/-]+", self.cleaned_data["points"].strip(" ,;."))
        if wrong := [figure for figure in figures if not figure.isdecimal()]:
            raise forms.ValidationError(
                f"“{wrong[0] or '-'}” is not a whole number of points. Write them like 10, 6, 4."
            )
        return [int(figure) for figure in figures]

    @property
    def rows(self) -> list[tuple[Race, forms.BoundField]]:
        """The latest card comes first."""
        latest = sorted(self.races, key=lambda race: race.card.post_time, reverse=True)
        return [(race, self[f"race-{race.pk}"]) for race in latest]

    @property
    def values(self) -> dict[str, Any]:
        return {name: self.cleaned_data[name] for name in self.own}

    @property
    def legs(self) -> dict[Race, bool | None]:
        """A race that was added after the form was drawn is left as it is."""
        return {
            race: {"1": False, "2": True}.get(self.cleaned_data[name])
            for race in self.races
            if (name := f"race-{race.pk}") in self.data and name in self.changed_data
        }


class DrawForm(forms.Form):
    """Who runs in the heats, and when."""

    horses = forms.ModelMultipleChoiceField(Horse.objects.none(), required=False)
    names = forms.CharField(
        label="Or paste their names",
        required=False,
        max_length=30_000,
        widget=forms.Textarea({"rows": 2}),
        help_text="One to a line.",
    )
    heats = forms.IntegerField(label="Number of heats", min_value=1, max_value=MOST_HEATS, initial=3)
    first = forms.IntegerField(label="Through from each heat", min_value=1, max_value=MOST_RUNNERS, initial=2)
    card = forms.ModelChoiceField(Card.objects.none(), label="The heats are on", empty_label=None)
    final_card = forms.ModelChoiceField(Card.objects.none(), label="The final is on", empty_label=None)

    def __init__(self, club: Club, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.club, fields = club, cast(dict[str, Any], self.fields)
        fit = Horse.objects.filter(club=club, retired=False, ancestor=False, unbroken=False)
        fields["horses"].queryset = fit
        found = list(fit.select_related("stable").order_by("name_key")[: HORSES_LISTED + 1])
        self.listed = (
            sorted(found, key=lambda horse: horse.stable.name_key) if len(found) <= HORSES_LISTED else []
        )
        if not self.listed:
            fields["names"].label, fields["names"].widget.attrs["rows"] = "Their names", 8
        fields["card"].queryset = fields["final_card"].queryset = nights = cards.upcoming(Q(club=club))
        for name in ("card", "final_card"):
            fields[name].label_from_instance = lambda card: f"{card} ({club.day_of(card.post_time):%d %b})"
        self.nights = list(nights[:2])
        self.initial["final_card"] = self.nights[-1] if self.nights else None

    def clean_names(self) -> list[Horse]:
        names = [line.strip() for line in self.cleaned_data["names"].splitlines() if line.strip()]
        if len(names) > MOST_HEATS * MOST_RUNNERS:
            raise forms.ValidationError(f"Heats take at most {MOST_HEATS * MOST_RUNNERS} horses.")
        return [self._named(name) for name in names]

    def _named(self, name: str) -> Horse:
        found = [horse for horse in identity.called(Horse, self.club.pk, name) if not horse.ancestor]
        if len(found) > 1:
            found = [horse for horse in found if not horse.retired] or found
        if len(found) != 1:
            raise forms.ValidationError(
                f"The club has {len(found)} horses called “{name}”. Leave it out here, and enter it in a heat afterwards."
                if found
                else f"The club has no horse called “{name}”."
            )
        return found[0]

    def clean(self) -> None:
        if not self.errors and not self.values["horses"]:
            self.add_error("names", "Choose the horses that will run.")

    @property
    def values(self) -> dict[str, Any]:
        values = dict(self.cleaned_data)
        values["horses"] = [*values["horses"], *values.pop("names")]
        return values


class QualifyingForm(forms.Form):
    first = forms.IntegerField(label="How many go through from each", min_value=1, max_value=MOST_RUNNERS)
    heats = forms.TypedMultipleChoiceField(
        label="From these races", required=False, coerce=int, widget=forms.CheckboxSelectMultiple
    )
    standings = forms.ModelChoiceField(
        Championship.objects.none(),
        label="Or from the standings of",
        required=False,
        empty_label="No championship",
    )

    def __init__(self, race: Race, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        fields = cast(dict[str, Any], self.fields)
        now = Qualifying.objects.filter(race=race).first()
        heats = list(now.heats.values_list("pk", flat=True)) if now else []
        offered = championships.lately(race.club, Q(feeds__race=race))
        self.races = {other.pk: other for other in offered if is_before(other, race) or other.pk in heats}
        latest = sorted(self.races.values(), key=lambda other: other.card.post_time, reverse=True)
        fields["heats"].choices = [(other.pk, f"{other} ({other.card})") for other in latest]
        fields["standings"].queryset = championships.of_club(race.club)
        self.initial = {"first": 2}
        if now:
            self.initial = {"first": now.first, "heats": heats, "standings": now.standings_id}

    @property
    def values(self) -> dict[str, Any]:
        return self.cleaned_data | {"heats": [self.races[pk] for pk in self.cleaned_data["heats"]]}


class AmendmentForm(forms.Form):
    post = forms.TypedChoiceField(label="The runner", coerce=int)
    behind = forms.TypedChoiceField(label="What happens to it", coerce=int, required=False, empty_value=None)
    reason = forms.CharField(max_length=300, help_text="Everyone who can see the race will see this.")

    def __init__(self, starters: Sequence[tuple[Entry, Result | None, Any]], **kwargs: Any) -> None:
        super().__init__(**kwargs)
        fields = cast(dict[str, Any], self.fields)
        placed = [
            (entry.post, f"{entry.horse} ({line.finish})")
            for entry, line, _ in starters
            if line and line.position
        ]
        fields["post"].choices = [("", "Choose one"), *placed]
        fields["behind"].choices = [
            ("", "Disqualify it"),
            *((post, f"Place it behind {name}") for post, name in placed),
        ]
