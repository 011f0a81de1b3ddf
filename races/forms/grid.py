"""The grid of a quick race's runners and their figures."""

from collections.abc import Iterable, Sequence
from typing import Any

from django import forms
from django.http import QueryDict

from clubs import stale_forms
from dice.rules import NAME_LENGTH, Stored, clean_name
from live.forms import fields_for, values_from
from live.models import Seat
from live.selectors.rooms import Starter
from races.names import LOT, horse_names
from races.systems.base import AnyRacingSystem
from stables.looks import COATS, SHAPES

SPARE_ROWS, MOST_ROWS, LAST = 3, 20, 100
LOOK = ("shape", "coat", "rider")


def _choices(unset: str, names: Iterable[str]) -> list[tuple[str, str]]:
    return [("", unset), *((name, name.replace("-", " ").capitalize()) for name in names)]


class StarterForm(forms.Form):
    """One row of the grid. A row with no name is not a runner."""

    seat = forms.CharField(required=False, widget=forms.HiddenInput)
    post = forms.IntegerField(label="Lane", min_value=1, max_value=LAST - 1, required=False)
    rolled = forms.CharField(required=False, widget=forms.HiddenInput)
    """The figures that were last rolled up for it, which another press may replace."""
    shape = forms.ChoiceField(label="Species", required=False, choices=_choices("Usual", SHAPES))
    coat = forms.ChoiceField(
        label="Coat",
        required=False,
        choices=_choices("Any", COATS),
    )
    rider = forms.CharField(label="Rider", required=False, max_length=NAME_LENGTH)
    seen = ""

    def __init__(self, *args: Any, system: AnyRacingSystem, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.empty_permitted = False  # Rows change places, so a spare one is read like any other.
        self.system = system
        self.needed = []
        for key, field in fields_for(system.rules.entry).items():
            if field.required:
                self.needed.append(key)
            field.required, field.help_text = False, ""
            field.initial = system.typical.get(key, field.initial)
            self.fields[key] = field
        for field in self.fields.values():
            field.widget.attrs["aria-label"] = field.label or ""

    def clean_rider(self) -> str:
        try:
            return (name := self.cleaned_data["rider"]) and clean_name(name)
        except ValueError as error:
            raise forms.ValidationError(f"The name {error}.") from error

    def figure_fields(self) -> list[forms.BoundField]:
        return [field for field in self.visible_fields() if field.name not in LOOK]

    def look_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in LOOK]

    def starter(self, seat: Seat) -> Starter:
        others = {part: value for part, value in seat.look.items() if part not in LOOK}
        seat.look = others | {part: self.cleaned_data[part] for part in LOOK if self.cleaned_data[part]}
        return Starter(self.entry, seat)

    @property
    def entry(self) -> Stored:
        return values_from(self, self.system.rules.entry)


def grid(system: AnyRacingSystem, data: QueryDict | None, starters: Sequence[Starter] = ()) -> Any:
    """Each row has the stored figures of its runner as its initial values, and carries what it showed of them."""
    stored = {
        seat.key: {**entry, **seat.look, "seat": seat.key, "post": post}
        for post, (entry, seat) in enumerate(starters, 1)
    }
    factory = forms.formset_factory(StarterForm, extra=SPARE_ROWS, max_num=MOST_ROWS, absolute_max=MOST_ROWS)
    initial = list(stored.values())
    if data is not None:
        initial = [stored.get(data.get(f"form-{at}-seat", ""), {}) for at in range(MOST_ROWS)]
    rows = factory(data, initial=initial, form_kwargs={"system": system})
    for row in rows:
        if row.initial:
            row.seen = stale_forms.merge(row)
    return rows


def named_rows(rows: Any) -> list[StarterForm]:
    """The runners of a valid grid, in post order. What keeps it from being saved becomes an error on its row."""
    holders: dict[int, str] = {}
    named = []
    for row in rows:
        typed = row.cleaned_data
        if typed["seat"] and not row.initial:
            continue  # Someone else has scratched it.
        if not typed["name"]:
            if not typed["seat"] and any(name in row.data for name in map(row.add_prefix, row.changed_data)):
                row.add_error("name", "This row has stats, and needs a name.")
            continue
        named.append(row)
        if typed["post"] in holders:
            row.add_error("post", f"{holders[typed['post']]} has lane {typed['post']} too.")
        elif typed["post"]:
            holders[typed["post"]] = typed["name"]
        for key in row.needed:
            if typed[key] is None:
                row.add_error(key, "Give a number.")
    return sorted(named, key=lambda row: row.cleaned_data.get("post") or LAST)


def field_from(rows: Any, named: Sequence[StarterForm], stored: Sequence[Starter]) -> list[Starter]:
    """The grid's runners, and after them any that someone else has added since it was drawn."""
    seats = {seat.key: seat for _, seat in stored}
    shown = {row.cleaned_data["seat"] for row in rows}
    return [
        *(row.starter(seats.pop(row.cleaned_data["seat"], Seat())) for row in named),
        *(starter for starter in stored if starter.seat.key not in shown),
    ]


def after_button(button: str, system: AnyRacingSystem, data: QueryDict) -> QueryDict:
    """What one of the grid's helper buttons makes of the form as it was typed. Nothing is saved."""
    blank = {field.name: field.initial for field in StarterForm(system=system)}
    rows: list[dict[str, Any]] = [
        {name: data.get(row.add_prefix(name)) for name in (*row.fields, stale_forms.NAME)}
        for row in grid(system, data)
    ]
    named, spare = [row for row in rows if row["name"]], [row for row in rows if not row["name"]]
    if button == "draw":
        rows = [row | {"post": post} for post, row in enumerate(LOT.sample(named, len(named)), 1)] + spare
    elif button == "roll-up":
        named = named or [blank | {"name": name} for name in horse_names(LOT, 6)]
        rows = [_rolled_up(row, system.roll_up(LOT), blank) for row in named] + spare
    else:
        rows += [blank] * SPARE_ROWS
    data = data.copy()
    for at, row in enumerate(rows[:MOST_ROWS]):
        for name in (*blank, stale_forms.NAME):
            data[f"form-{at}-{name}"] = "" if (value := row.get(name)) is None else str(value)
    data["form-TOTAL_FORMS"] = str(len(rows[:MOST_ROWS]))
    return data


def _rolled_up(row: Stored, rolled: Stored, blank: Stored) -> Stored:
    """A runner whose figures someone has typed keeps them, and gets rolls only in its empty boxes."""

    def spelt(values: Stored) -> str:
        # A ticked box is sent as "on", and an empty one not at all.
        return " ".join(
            str(bool(values[key]) if isinstance(like, bool) else values[key]) for key, like in rolled.items()
        )

    empty = {
        key: like for key, like in rolled.items() if not isinstance(like, bool) and row[key] in (None, "")
    }
    if spelt(row | {key: blank[key] for key in empty}) in (spelt(blank), row["rolled"]):
        return row | rolled | {"rolled": spelt(rolled)}
    return row | empty
