"""Plans the import of a sheet of past results."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from datetime import date
from functools import partial
from itertools import batched
from typing import Any

from dice.rules import name_key
from stables import divisions
from stables.models import Result
from stables.sheets import cells
from stables.sheets.cells import DAY_FIRST, MONTH_FIRST
from stables.sheets.plan import Plan, Start
from stables.sheets.roster import Subject
from stables.sheets.sheet import BadRow, Sheet

MOST_EARNINGS = 10**12


def plan_results(plan: Plan) -> None:
    order, read = _date_order(plan.sheet), []
    for number, row in plan.rows():
        with suppress(BadRow):
            read.append((number, _start(plan, number, row, order)))
    _drop_known(plan, read)
    # A horse whose every row was refused is not added for nothing.
    used = {one for start in plan.starts for one in (start.horse, start.rider, start.stable)}
    for roster in (plan.horses, plan.riders):
        roster.new = [one for one in roster.new if one in used]
    plan.drop_unused_stables()


def _date_order(sheet: Sheet) -> str:
    """Day or month first, decided once for the whole column."""
    dates = dict.fromkeys(sheet.cell(row, "date") for _, row in sheet.rows)
    readings = {cell: orders for cell in dates if (orders := cells.date_orders(cell))}
    told = {order for orders in readings.values() if len(orders) == 1 for order in orders}
    if len(told) == 1 or not readings:
        return next(iter(told), DAY_FIRST)
    example = next(iter(readings))
    text = (
        "Some dates have the day first and some the month. Which is meant?"
        if told
        else f"In dates such as {example}, does the day or the month come first?"
    )
    return sheet.ask("dates", text, {DAY_FIRST: "The day", MONTH_FIRST: "The month"}) or DAY_FIRST


def _within(least: int, most: int, cell: Any) -> int:
    if not least <= (number := cells.whole(cell)) <= most:
        raise ValueError(f"is not from {least} to {most:,}")
    return number


def _race(cell: Any) -> str:
    if len(name := " ".join(cells.text(cell).split())) > 200:
        raise ValueError("is over 200 characters; look for a quote that is never closed")
    return name


def _start(plan: Plan, number: int, row: Sequence[Any], order: str) -> Start:
    sheet = plan.sheet
    read, optional = partial(sheet.read, number, row), partial(sheet.optional, number, row)
    name, finish = read("horse", cells.name), read("position", cells.finish)
    if finish is None:
        sheet.skip(number, "position", f"{name} did not start")
        raise BadRow
    when, race = read("date", lambda cell: cells.when(cell, order)), read("race", _race)
    field, earnings = (
        optional("field", partial(_within, 1, 999)),
        optional("earnings", partial(_within, 0, MOST_EARNINGS)),
    )
    system, race_class = optional("system", cells.text) or "", optional("class", cells.text) or ""
    rider_name, stable_name, ref = (
        optional("rider", cells.name),
        optional("stable", cells.name),
        optional("horse_id", cells.name),
    )

    stable = plan.stables.find(stable_name) if stable_name else None
    horse = plan.horses.find(number, "horse", name, stable, ref or "")
    stable = stable or horse.stable
    assert stable
    rider = None
    if rider_name and (rider_ref := optional("rider_id", cells.name)):
        rider = plan.riders.find(number, "rider", rider_name, stable, rider_ref)
    elif rider_name:
        known = [one for one in plan.riders.nearest(rider_name, stable) if one.kept or one.stable is stable]
        rider = known[0] if known else plan.riders.add(rider_name, stable)
    return Start(
        horse,
        stable,
        rider,
        when,
        race,
        finish,
        field or finish.field,
        earnings or 0,
        *divisions.known(system, race_class),
    )


def _race_of(start: Start) -> tuple[Subject, date, str]:
    return start.horse, start.when.at.date(), name_key(start.race)


def _drop_known(plan: Plan, read: list[tuple[int, Start]]) -> None:
    """Keep the rows that the club lacks. Each start that it has cancels one row, so two like rows are two starts."""
    horses = {start.horse.pk: start.horse for _, start in read if start.horse.pk}
    held: Counter[tuple[Subject, Any, str, int | None]] = Counter()
    for ids in batched(horses, 500):
        lines = (
            Result.objects.shown()
            .filter(horse__in=ids)
            .order_by()
            .values_list("horse", "run_at", "race_name", "position")
        )
        held.update(
            (horses[horse], at.date(), name_key(race), position) for horse, at, race, position in lines
        )
    fresh = []
    for number, start in read:
        if held and held[key := (*_race_of(start), start.finish.position)]:
            held[key] -= 1
            plan.present += 1
        else:
            fresh.append((number, start))

    unmatched = {key[:3]: key[3] for key, count in held.items() if count}
    for number, start in fresh:
        if start.rider and not start.rider.kept and start.horse.kept and start.stable.kept:
            plan.sheet.problem(number, "rider", f"{start.rider.name} rides for a stable that you do not keep")
        elif not (start.horse.kept and start.stable.kept):
            whose = start.stable if start.horse.kept else start.horse.stable
            plan.sheet.problem(
                number,
                "horse",
                f"{start.horse.name} is a matter for {whose and whose.name}, which you do not keep",
            )
        elif unmatched and start.race and start.when.precision == "day" and _race_of(start) in unmatched:
            cause = (
                f"{start.horse.name} already has position {unmatched[_race_of(start)] or 'none'} in that race; "
                "undo the earlier import to correct it"
            )
            plan.sheet.problem(number, "position", cause)
        else:
            plan.starts.append(start)
