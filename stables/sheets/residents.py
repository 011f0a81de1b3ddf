"""Plans the import of a sheet of horses or of riders. An empty cell leaves a field as it is."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import date
from functools import partial
from itertools import batched
from typing import Any

from django.db import models
from django.db.models import F

from dice.rules import name_key
from stables import bonuses, looks
from stables.models import Horse, Result
from stables.sheets import cells
from stables.sheets.columns import COLUMNS, FIELDS
from stables.sheets.pedigrees import PARENTS, Pedigrees
from stables.sheets.plan import Plan
from stables.sheets.roster import Roster, Subject
from stables.sheets.sheet import BadRow

STATUSES = ("active", "retired", "ancestor", "unbroken")


def plan_residents(plan: Plan) -> None:
    roster = plan.horses if plan.sheet.kind == "horses" else plan.riders
    rows: dict[Subject, tuple[int, dict[str, Any]]] = {}
    for number, row in plan.rows():
        with suppress(BadRow):
            subject, values = _read(plan, roster, number, row)
            if subject not in rows:
                rows[subject] = number, values
            elif values == rows[subject][1]:
                plan.sheet.skip(number, "name", f"repeats row {rows[subject][0]}")
            else:
                cause = (
                    f"{subject.name} is also in row {rows[subject][0]}, with other details; "
                    "if they are two, tell them apart with an id or stable column"
                )
                plan.sheet.problem(number, "name", cause)

    existing = [subject.pk for subject in rows if subject.pk]
    present: dict[int | None, Any] = {
        row["id"]: row
        for ids in batched(existing, 500)
        for row in roster.model.objects.filter(pk__in=ids).annotate(made_by=F("batch__kind")).values()
    }
    raced_here = Result.objects.filter(batch=None).order_by().values_list("horse", flat=True).distinct()
    raced = (
        {pk for ids in batched(existing, 500) for pk in raced_here.filter(horse__in=ids)}
        if "bonus" in plan.sheet
        else set()
    )
    pedigrees = Pedigrees(plan, rows) if roster.model is Horse else None
    for subject, (number, values) in rows.items():
        was = present.get(subject.pk, {})
        # A sheet of results knows only the stable of the day. This one says where the same id lives now.
        if was.get("made_by") != "results":
            values.pop("stable_id", None)
        if pedigrees:
            pedigrees.link(number, subject, values)
            _settle_horse(plan, number, subject, values, was, raced=subject.pk in raced)
        # The same opening bonus again is a change, if a new season has wiped it.
        changes = {
            name: value
            for name, value in values.items()
            if name not in was or was[name] != value or name == "opening_bonus"
        }
        if changes and not subject.kept:
            plan.sheet.problem(
                number,
                "name",
                f"{subject.name} is in {subject.stable and subject.stable.name}, which you do not keep",
            )
        elif subject.pk and not changes:
            plan.present += 1
        else:
            subject.values, subject.before = changes, {name: was[name] for name in changes if name in was}
    plan.drop_unused_stables()


def _value(field: Any, cell: Any) -> Any:
    if isinstance(field, models.BooleanField):
        return cells.yes_or_no(cell)
    if field.name == "birth_year" and (
        isinstance(cell, date) or not cells.text(cell).lstrip("-").replace(".0", "").isdecimal()
    ):
        return cells.when(
            cell, cells.DAY_FIRST if cells.DAY_FIRST in cells.date_orders(cell) else cells.MONTH_FIRST
        ).at.year
    value = (
        cells.whole(cell)
        if isinstance(field, models.IntegerField)
        else cells.text(cell).replace("\r\n", "\n")
    )
    if field.max_length and len(str(value)) > field.max_length:
        raise ValueError(f"is over {field.max_length} characters")
    field.run_validators(value)
    return value


def _read(plan: Plan, roster: Roster, number: int, row: Sequence[Any]) -> tuple[Subject, dict[str, Any]]:
    sheet = plan.sheet
    values: dict[str, Any] = {}
    optional = partial(sheet.optional, number, row)
    name, stable_name, ref = (
        sheet.read(number, row, "name", cells.name),
        optional("stable", cells.name),
        optional("id", cells.name),
    )
    for column in COLUMNS[sheet.kind]:
        if (
            column in ("name", "stable", "id")
            or column not in sheet
            or cells.is_blank(cell := sheet.cell(row, column))
        ):
            continue
        if column in PARENTS:
            values[column] = optional(column, cells.name)
            continue
        field: Any = (
            None
            if column == "status"
            else roster.model._meta.get_field(
                "opening_bonus" if column == "bonus" else FIELDS.get(column, column)
            )
        )
        if field and not field.choices:
            values[field.name] = optional(column, partial(_value, field))
        elif not (choice := cells.one_of(cell, dict(field.choices) if field else STATUSES)):
            sheet.note(
                number, column, f"“{cells.text(cell)[:40]}” is not one that we know, so it is left unset"
            )
        elif field:
            values[field.name] = choice
        else:
            values |= {"retired": choice == "retired"} | (
                {"ancestor": choice == "ancestor"} if roster.model is Horse else {}
            )
    stable = plan.stables.find(stable_name) if stable_name else None
    if stable and not stable.kept and not roster.nearest(name, stable):
        sheet.problem(number, "stable", f"you do not keep {stable.name}")
        raise BadRow
    subject = roster.find(number, "name", name, stable, ref or "", settled=True)
    if subject.pk is None:
        if subject.stable and not subject.stable.kept:
            roster.new = [one for one in roster.new if one is not subject]
            sheet.problem(number, "stable", f"you do not keep {subject.stable.name}")
            raise BadRow
        subject.ancestor = values.get("ancestor", False)
    elif stable and stable.kept and stable is not subject.stable and ref and ref == subject.ref:
        values["stable_id"] = stable
    return subject, values


def _settle_horse(
    plan: Plan, number: int, horse: Subject, values: dict[str, Any], was: dict[str, Any], *, raced: bool
) -> None:
    """Turn what the sheet says of a horse's kind and bonus into what may be set."""
    if was.get("ancestor"):
        values.setdefault("ancestor", False)
    species = values.get("species", "")
    if "shape" not in values and (not was or species not in ("", was["species"])):
        options = {"horse": "Equine", "wolf": "Not equine"}
        asked = looks.shape_of(species) or plan.sheet.ask(
            f"species:{name_key(species)}", f"Is “{species}” equine?", options, otherwise="species"
        )
        values["shape"] = asked or "horse"
    bonus = values.pop("opening_bonus", None)
    if bonus is None or bonus in (
        was.get("bonus", 0),
        None if plan.stables.hosting else was.get("asked_bonus"),
    ):
        return
    if bonus == was.get("opening_bonus") and bonuses.capped(bonus, plan.club.bonus_ceiling) == was["bonus"]:
        return
    if raced:
        plan.sheet.note(number, "bonus", f"{horse.name} has raced here, so its bonus stays {was['bonus']:+}")
    else:
        values["opening_bonus" if plan.stables.hosting else "asked_bonus"] = bonus
