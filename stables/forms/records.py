"""The forms by which past results come in: a sheet, one result, or an earlier record."""

from collections.abc import Callable
from typing import Any

from django import forms

from clubs.access import Actor
from stables import access, divisions
from stables.models import Horse, Result, Rider, Stable
from stables.sheets import cells
from stables.sheets.columns import COLUMNS
from stables.sheets.totals import MOST_STARTS


class UploadForm(forms.Form):
    kind = forms.ChoiceField(
        label="The sheet lists",
        choices=[(kind, kind.capitalize()) for kind in COLUMNS],
        widget=forms.RadioSelect,
    )
    stable = forms.ModelChoiceField(Stable.objects.none(), label="Into the stable", empty_label=None)
    file = forms.FileField(label="A CSV, TSV or xlsx file", required=False, allow_empty_file=True)
    pasted = forms.CharField(
        label="Or paste the cells, with their headings",
        required=False,
        strip=False,
        widget=forms.Textarea({"rows": 4}),
    )

    def clean(self) -> dict[str, Any]:
        if bool(self.cleaned_data.get("file")) == bool(self.cleaned_data.get("pasted", "").strip()):
            raise forms.ValidationError("Choose a file or paste some cells, but not both.")
        return self.cleaned_data


def _count(label: str, most: int, least: int = 0) -> forms.IntegerField:
    return forms.IntegerField(label=label, min_value=least, max_value=most, required=False)


class ResultForm(forms.Form):
    """Its text is read as a sheet's cells are."""

    position = forms.CharField(max_length=30, help_text="Such as 1, 2nd, =3 for a tie, or DNF.")
    race = forms.CharField(max_length=200, required=False)
    date = forms.CharField(
        max_length=60, required=False, help_text="Such as 14 March 2026, or only the year."
    )
    field = _count("Runners in the race", 999, least=1)
    earnings = _count("Earnings", cells.MOST_EARNINGS)

    def __init__(self, actor: Actor, horse: Horse, result: Result | None, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        stable = result.stable if result else horse.stable
        stables = access.stables_open_to(actor, horse.club_id).order_by("name_key")
        riders = Rider.objects.filter(stable=stable) | Rider.objects.filter(
            pk=(result and result.rider_id) or 0
        )
        self.fields["stable"] = forms.ModelChoiceField(stables, label="It ran for", empty_label=None)
        self.fields["rider"] = forms.ModelChoiceField(
            riders.order_by("name_key"), required=False, empty_label="Not known"
        )
        self.initial = {"stable": stable.pk}
        labels = {"": "Not known"} | divisions.divisions(horse.club)
        if result:
            division = ":".join(filter(None, (result.system, result.race_class)))
            labels.setdefault(division, divisions.label(result.system, result.race_class))
            self.initial |= {
                "position": result.finish,
                "race": result.race_name,
                "date": result.run_at.date().isoformat()[
                    : {"day": 10, "month": 7, "year": 4}.get(result.precision, 0)
                ],
                "field": result.field_size,
                "earnings": result.earnings or None,
                "rider": result.rider_id,
                "division": division,
            }
        self.fields["division"] = forms.ChoiceField(
            label="Kind of race", choices=list(labels.items()), required=False
        )

    def _read[Value](self, name: str, reader: Callable[[str], Value]) -> Value:
        try:
            return reader(self.cleaned_data[name])
        except ValueError as error:
            raise forms.ValidationError(f"That {error}.") from error

    def clean_position(self) -> cells.Finish:
        if finish := self._read("position", cells.finish):
            return finish
        raise forms.ValidationError("A horse that did not start has no result.")

    def clean_race(self) -> str:
        return self._read("race", cells.race)

    def clean_date(self) -> cells.When:
        if len(orders := cells.date_orders(self.cleaned_data["date"])) > 1:
            raise forms.ValidationError("The day or the month could come first. Write the month's name.")
        return self._read("date", lambda text: cells.when(text, next(iter(orders), cells.DAY_FIRST)))

    @property
    def values(self) -> dict[str, Any]:
        typed = self.cleaned_data
        finish, (system, _, race_class) = typed["position"], typed["division"].partition(":")
        return {
            "position": finish.position,
            "dead_heat": finish.dead_heat,
            "out": finish.out,
            "race_name": typed["race"],
            "run_at": typed["date"].at,
            "precision": typed["date"].precision,
            "field_size": typed["field"] or finish.field,
            "earnings": typed["earnings"] or 0,
            "stable": typed["stable"],
            "system": system,
            "race_class": race_class,
        } | ({"rider": typed["rider"]} if "rider" in self.changed_data else {})


class EarlierRecordForm(forms.Form):
    starts = _count("Races", MOST_STARTS)
    wins = _count("Wins", MOST_STARTS)
    places = _count("Seconds", MOST_STARTS)
    shows = _count("Thirds", MOST_STARTS)
    earnings = _count("Earnings", cells.MOST_EARNINGS)
