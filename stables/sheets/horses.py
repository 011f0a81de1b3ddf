"""Plans the import of a sheet of horses or of riders. An empty cell leaves a field as it is."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from datetime import date
from functools import partial
from itertools import batched
from typing import Any, NamedTuple

from django.db import models

from stables import looks, tallies
from stables.bookkeeping import bonuses
from stables.limits import HIGHEST_BONUS, floor_in
from stables.models import Horse, Result
from stables.names import search_key, spelling
from stables.sheets import cells, memory
from stables.sheets.columns import COLUMNS, FIELDS
from stables.sheets.memory import Remembered
from stables.sheets.pedigrees import PARENTS, Pedigrees
from stables.sheets.plan import Listing, Plan
from stables.sheets.roster import Mention, Roster, Subject
from stables.sheets.sheet import BadRow
from stables.sheets.totals import Given, Totals, plan_totals, read_totals

STATUSES = ("active", "retired", "ancestor", "unbroken", "retired-unbroken")


class Described(NamedTuple):
    """One row, before it is known who it is."""

    number: int
    key: int
    name: str
    ref: str
    stable: str
    silks: dict[str, str] | None
    values: dict[str, Any]
    totals: Given
    up_to: date | None


def plan_horses_or_riders(plan: Plan) -> None:
    roster = plan.horses if plan.sheet.kind == "horses" else plan.riders
    found = _identified(plan, roster)
    rows = {subject: (row.number, row.values) for subject, row in found.items()}
    existing = [subject.pk for subject in rows if subject.pk]
    present: dict[int | None, Any] = {
        row["id"]: row
        for ids in batched(existing, 500)
        for row in roster.model.objects.filter(pk__in=ids).values()
    }
    raced_here = Result.objects.filter(batch=None).order_by().values_list("horse", flat=True).distinct()
    raced = (
        {pk for ids in batched(existing, 500) for pk in raced_here.filter(horse__in=ids)}
        if "bonus" in plan.sheet
        else set()
    )
    pedigrees = Pedigrees(plan, rows) if roster.model is Horse else None
    unchanged = []
    for subject, (number, values) in rows.items():
        was = present.get(subject.pk, {})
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
            unchanged.append(subject)
        else:
            subject.values, subject.before = changes, {name: was[name] for name in changes if name in was}
    totals = {
        horse: Totals(
            row.number,
            row.totals,
            row.up_to,
            row.ref.startswith(roster.prefix),
            plan.stables.find(row.number, row.stable) if row.stable else None,
        )
        for horse, row in found.items()
        if any(figure is not None for figure in row.totals)
    }
    plan_totals(plan, totals)
    plan.present += sum(not (one in plan.claims and plan.claims[one].changed) for one in unchanged)
    plan.listings += [Listing(row.key, subject) for subject, row in found.items() if subject.kept]
    plan.drop_unused_stables()


def _identified(plan: Plan, roster: Roster) -> dict[Subject, Described]:
    described = []
    for number, cells_of_row in plan.rows():
        with suppress(BadRow):
            described.append(_read(plan, roster, number, cells_of_row))
    roster.sheet_ids = {row.ref for row in described}
    remembered = memory.recall(plan.target.pk, (row.key for row in described))
    homes = defaultdict(set)
    for row in described:
        homes[spelling(row.name)].add(spelling(row.stable))
    found: dict[Subject, Described] = {}
    for row in described:
        with suppress(BadRow):
            earlier = [one for one in remembered.get(row.key, ()) if one.stands]
            subject = _who(plan, roster, row, earlier, apart=len(homes[spelling(row.name)] - {""}) > 1)
            if (first := found.setdefault(subject, row)) is row:
                continue
            if (row.values, row.totals) == (first.values, first.totals):
                plan.sheet.skip(row.number, "name", f"repeats row {first.number}")
            elif row.ref and row.ref != first.ref:
                plan.sheet.skip(
                    row.number, "name", f"{row.name} has been merged with the horse in row {first.number}"
                )
            else:
                cause = (
                    f"{subject.name} is also in row {first.number}, with other details; "
                    "if they are two, tell them apart with an id or stable column"
                )
                plan.sheet.problem(row.number, "name", cause)
    return found


def _who(
    plan: Plan, roster: Roster, row: Described, earlier: Sequence[Remembered], *, apart: bool
) -> Subject:
    """Who a row is. Its values gain what follows from that: a new name, or a new home."""
    sheet, values = plan.sheet, row.values
    stable = plan.stables.find(row.number, row.stable, row.silks) if row.stable else None
    home = stable or plan.stables.target
    by_id = roster.by_id(row.ref, row.name, home) if row.ref else None
    if known := by_id or next(filter(None, (roster.get(one.subject_id) for one in earlier)), None):
        subject = roster.listed(known)
    elif not home.kept and not any(roster.was_in(one, home) for one in roster.called(row.name)):
        sheet.problem(row.number, "stable", f"you do not keep {home.name}")
        raise BadRow
    else:
        under = spelling(row.stable) if apart and stable else None
        subject = roster.find(row.number, "name", Mention(row.name, stable, row.ref, "horse_or_rider", under))
    if subject.pk is None:
        subject.ancestor = values.get("ancestor", False)
        return subject
    if by_id and not subject.is_called(row.name):
        values |= {"name": row.name, "name_key": search_key(row.name)}
    if subject.ancestor and not values.get("ancestor") and home.kept:
        roster.arrive(subject, home)
        values |= subject.values
    elif subject.made_for and stable and stable.kept and stable is not subject.stable:
        values["stable_id"] = stable  # A sheet of results knows only the stable of the day.
    elif stable and subject.stable and stable is not subject.stable:
        sheet.note(
            row.number,
            "stable",
            f"{subject.name} stays in {subject.stable.name}, since only a transfer moves it",
        )
    return subject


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


def _read(plan: Plan, roster: Roster, number: int, row: Sequence[Any]) -> Described:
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
            column in ("name", "stable", "id", "silks", "record", "up_to", *tallies.COUNTS)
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
        if column == "bonus":
            floor = floor_in(plan.club.house_rules)
            values[field.name] = optional(column, partial(cells.within, floor, HIGHEST_BONUS))
        elif field and not field.choices:
            values[field.name] = optional(column, partial(_value, field))
        elif not (choice := cells.one_of(cell, dict(field.choices) if field else STATUSES)):
            sheet.note(
                number, column, f"“{cells.text(cell)[:40]}” is not one that we know, so it is left unset"
            )
        elif field:
            values[field.name] = choice
        else:
            values["retired"] = "retired" in choice
            if roster.model is Horse:
                values |= {"ancestor": choice == "ancestor"} | (
                    {"unbroken": True} if "unbroken" in choice else {}
                )
    totals = read_totals(sheet, number, row) if roster.model is Horse else []
    key = memory.row_key(
        plan.target.pk, sheet.kind, spelling(name), stable_name, ref, sorted(values.items()), totals
    )
    return Described(
        number,
        key,
        name,
        ref or "",
        stable_name or "",
        optional("silks", cells.silks),
        values,
        totals,
        optional("up_to", lambda cell: cells.when(cell, cells.DAY_FIRST).at.date()),
    )


def _settle_horse(
    plan: Plan, number: int, horse: Subject, values: dict[str, Any], was: dict[str, Any], *, raced: bool
) -> None:
    """Turn what the sheet says of a horse's kind, breaking and bonus into what may be set."""
    if was and values.pop("unbroken", False) and not was["unbroken"]:
        plan.sheet.note(number, "status", f"{horse.name} is broken here, and stays so")
    species = values.get("species", "")
    if "shape" not in values and (not was or species not in ("", was["species"])):
        asked = looks.shape_of(species) or plan.sheet.ask(
            f"species:{spelling(species)}",
            f"Is “{species}” equine? Choose the nearest kind.",
            looks.SHAPES,
            otherwise="species",
        )
        values["shape"] = asked or "horse"
    bonus = values.pop("opening_bonus", None)
    if bonus is None or bonus in (
        was.get("bonus", 0),
        None if plan.stables.hosting else was.get("asked_bonus"),
    ):
        return
    if bonus == was.get("opening_bonus") and bonuses.held(bonus, plan.club) == was["bonus"]:
        return
    if raced:
        plan.sheet.note(number, "bonus", f"{horse.name} has raced here, so its bonus stays {was['bonus']:+}")
    else:
        values["opening_bonus" if plan.stables.hosting else "asked_bonus"] = bonus
        if (held := bonuses.held(bonus, plan.club)) < bonus:
            plan.sheet.note(number, "bonus", f"{horse.name} will race on {held:+}, the club’s highest bonus")
