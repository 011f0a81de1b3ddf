"""Reads the cells of a sheet of results: a row for each start, or a row for each race with its first few."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from dice.errors import Refused
from stables import divisions
from stables.names import spelling
from stables.sheets import cells, memory
from stables.sheets.cells import DAY_FIRST, MONTH_FIRST, Finish
from stables.sheets.columns import PODIUM
from stables.sheets.plan import Line, Plan
from stables.sheets.rows import MOST_WORDED_DATES
from stables.sheets.sheet import BadRow, Sheet

CODE = re.compile(r"[^\W\d_][^\d]{0,19}")
CODE_MEANINGS = {
    "out": "A start with no position",
    "skip": "No start, so leave its rows out",
    "1": "First",
    "2": "Second",
    "3": "Third",
}
SHARED = re.compile(r" (?:&|/|and) |/")


def read_lines(plan: Plan) -> list[Line]:
    order, lines = _date_order(plan.sheet), []
    for number, row in plan.rows():
        with suppress(BadRow):
            lines += list(_in_row(plan, number, row, order))
    return lines


def _date_order(sheet: Sheet) -> str:
    """Day or month first, decided once for the whole column."""
    dates = dict.fromkeys(sheet.cell(row, "date") for _, row in sheet.rows)
    if sum(map(cells.in_words, dates)) > MOST_WORDED_DATES:
        raise Refused(
            f"A sheet has at most {MOST_WORDED_DATES:,} different dates in words. Write them as 2026-03-14, or split it."
        )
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


def _code_key(cell: Any) -> str:
    return f"code:{spelling(cells.text(cell))}"


def _finish(sheet: Sheet, cell: Any) -> Finish | None:
    try:
        return cells.finish(cell)
    except ValueError:
        code, key = cells.text(cell), _code_key(cell)
        skipping = sheet.choices.skip_problems and not sheet.choices.answers.keys() & {key, "codes"}
        if skipping or not CODE.fullmatch(code):
            raise
    answer = sheet.ask(key, f"What does the position “{code}” mean?", CODE_MEANINGS, otherwise="codes")
    return cells.finish("DNF" if answer == "out" else answer) if answer and answer != "skip" else None


def _placed(plan: Plan, number: int, row: Sequence[Any]) -> Iterator[tuple[str, Finish]]:
    """Each horse that started in this row, and how it finished."""
    sheet = plan.sheet
    if "horse" in sheet:
        name = sheet.read(number, row, "horse", cells.name)
        if finish := sheet.read(number, row, "position", partial(_finish, sheet)):
            yield name, finish
        else:
            asked = sheet.questions.get(_code_key(sheet.cell(row, "position")))
            why = "waits for your answer" if asked and not asked.answer else "did not start"
            sheet.skip(number, "position", f"{name} {why}")
        return
    named = [
        (place, sheet.optional(number, row, column, cells.name)) for place, column in enumerate(PODIUM, 1)
    ]
    if not any(name for _, name in named):
        sheet.skip(number, "winner", "names no horse")
    for place, name in ((place, name) for place, name in named if name):
        level = [part.strip() for part in SHARED.split(name) if part.strip()]
        if len(level) > 1 and not plan.horses.called(name):
            options = {"two": "Horses that tied", "one": "One horse's name"}
            if (
                sheet.ask(f"level:{spelling(name)}", f"What is “{name}”?", options, otherwise="level")
                == "two"
            ):
                yield from ((one, Finish(place, dead_heat=True)) for one in level)
                continue
        yield name, Finish(place)


def _in_row(plan: Plan, number: int, row: Sequence[Any], order: str) -> Iterator[Line]:
    sheet = plan.sheet
    read, optional = partial(sheet.read, number, row), partial(sheet.optional, number, row)
    for at, (horse, finish) in enumerate(_placed(plan, number, row)):
        # In a row for a whole race, the rider, stable and prize are the winner's.
        own: Any = optional if not at and ("horse" in sheet or finish.position == 1) else lambda *_: None
        when, race = read("date", lambda cell: cells.when(cell, order)), read("race", cells.race)
        field = optional("field", partial(cells.within, 1, 999)) or finish.field
        earnings, rider = own("earnings", partial(sheet.money, number)), own("rider", cells.name) or ""
        division = divisions.known(optional("system", cells.text) or "", optional("class", cells.text) or "")
        figures = (when.precision, *finish[:3], field, earnings, *division)
        yield Line(
            number,
            memory.result_key(plan.target.pk, horse, when.at.date(), race, rider, *figures),
            horse,
            own("horse_id", cells.name) or "",
            own("stable", cells.name) or "",
            own("silks", cells.silks),
            rider,
            own("rider_id", cells.name) or "",
            when,
            race,
            finish,
            field,
            earnings,
            *division,
        )
