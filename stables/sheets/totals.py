"""The career totals in a sheet of horses."""

import re
from collections.abc import Mapping, Sequence
from datetime import date
from functools import partial
from itertools import batched
from typing import Any, NamedTuple

from django.utils import timezone

from stables import tallies
from stables.bookkeeping import careers
from stables.models import Career, Tally
from stables.sheets import cells
from stables.sheets.plan import Claim, Plan
from stables.sheets.roster import Subject
from stables.sheets.sheet import BadRow, Sheet

MOST_STARTS = 1_000_000
RECORD = re.compile(r"(\d{1,6}) ?[:\-–] ?(\d{1,6}) ?[-–] ?(\d{1,6}) ?[-–] ?(\d{1,6})")

type Given = list[int | None]
"""In the order of `tallies.COUNTS`, with None for an empty cell."""


def _record(cell: Any) -> list[int]:
    if not (found := RECORD.fullmatch(cells.text(cell))):
        raise ValueError("is not a record; write starts, wins, seconds and thirds as 12: 4-2-1")
    return [int(number) for number in found.groups()]


def read_totals(sheet: Sheet, number: int, row: Sequence[Any]) -> Given:
    optional = partial(sheet.optional, number, row)
    apart = [optional(column, partial(cells.within, 0, MOST_STARTS)) for column in tallies.COUNTS[:4]]
    together = optional("record", _record) or apart
    starts, *placings = (other if own is None else own for own, other in zip(apart, together, strict=True))
    if starts is not None and sum(filter(None, placings)) > starts:
        sheet.problem(number, "starts", "the wins, seconds and thirds add up to more than the races")
        raise BadRow
    return [starts, *placings, optional("earnings", partial(sheet.money, number))]


class Totals(NamedTuple):
    """What one row says."""

    number: int
    given: Given
    up_to: date | None
    exported: bool
    """The row is from one of this club's own exports."""
    stable: Subject | None


def plan_totals(plan: Plan, rows: Mapping[Subject, Totals]) -> None:
    stored = [horse.pk for horse in rows if horse.pk]
    claimed, held = careers.claims(stored), Tally.objects.filter(kind="horse", scope=tallies.RECORD)
    records = {
        pk: counts
        for ids in batched(stored, 500)
        for pk, *counts in held.filter(subject_id__in=ids).values_list("subject_id", *tallies.COUNTS)
    }
    for horse, row in rows.items():
        earlier = claimed.get(horse.pk or 0, [])
        claim = _claim(plan, horse, row, earlier, records.get(horse.pk or 0, [0] * len(row.given)))
        if claim and horse.kept and claim.stable.kept:
            plan.claims[horse] = claim
        elif claim and claim.changed:
            whose = claim.stable if horse.kept else horse.stable or claim.stable
            cause = f"{horse.name} is a matter for {whose.name}, which you do not keep"
            plan.sheet.problem(row.number, "starts", cause)


def _claim(
    plan: Plan, horse: Subject, row: Totals, earlier: Sequence[Career], record: list[int]
) -> Claim | None:
    def agrees(counts: list[int]) -> bool:
        return all(new in (None, old) for new, old in zip(row.given, counts, strict=True))

    if row.exported and (agrees(record) or not _is_raised(plan, horse, row, record)):
        return None
    if earlier and agrees((last := earlier[-1]).counts):
        return Claim(last.counts, careers.span_of(last), plan.stables.by_pk[last.stable_id], changed=False)
    if any(agrees(career.counts) for career in earlier):
        plan.sheet.note(
            row.number, "starts", f"these totals of {horse.name} have since been replaced, and stay so"
        )
        return None
    if not (any(row.given) or earlier):
        return None
    counts = [old * bool(earlier) if new is None else new for new, old in zip(row.given, record, strict=True)]
    # Like an undated result, they go to the stable that brings them, if the horse has been in it.
    brought_by = row.stable or plan.stables.target
    home = horse.values.get("stable_id") or horse.stable
    assert home
    stable = brought_by if "stable_id" not in horse.values and plan.horses.was_in(horse, brought_by) else home
    stable = plan.stables.by_pk[earlier[-1].stable_id] if earlier else stable
    return Claim(counts, careers.Span(timezone.now(), row.up_to), stable, changed=True)


def _is_raised(plan: Plan, horse: Subject, row: Totals, record: list[int]) -> bool:
    """An export shows the record of its day, which may since have grown, or have been cut by a void or a correction."""
    if all((new or 0) <= known for new, known in zip(row.given, record, strict=True)):
        plan.sheet.note(row.number, "starts", f"{horse.name} has more on its record than this, and keeps it")
        return False
    text = (
        "The sheet is an export of this club, but has higher totals than the club has now. Which are right?"
    )
    options = {"club": "The club's: the export is out of date", "sheet": "The sheet's: I have raised them"}
    return plan.sheet.ask("totals", text, options) == "sheet"
