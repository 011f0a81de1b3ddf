"""The career totals in a sheet of horses."""

import re
from collections.abc import Mapping, Sequence
from functools import partial
from itertools import batched
from typing import Any

from django.utils import timezone

from stables import careers, tallies
from stables.models import Tally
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
        sheet.problem(number, "starts", "the wins, seconds and thirds add up to more than the starts")
        raise BadRow
    return [starts, *placings, optional("earnings", partial(sheet.money, number))]


def plan_totals(plan: Plan, rows: Mapping[Subject, tuple[int, Given, bool]]) -> None:
    """For each horse: its row, its totals, and whether the row is from one of this club's own exports."""
    stored = [horse.pk for horse in rows if horse.pk]
    claimed, now = careers.claims(stored), timezone.now()
    records = {
        pk: counts
        for ids in batched(stored, 500)
        for pk, *counts in Tally.objects.filter(
            kind="horse", scope=tallies.RECORD, subject_id__in=ids
        ).values_list("subject_id", *tallies.COUNTS)
    }
    for horse, (number, given, exported) in rows.items():
        earlier, nothing = claimed.get(horse.pk or 0, []), [0] * len(given)
        counts = [
            old if new is None else new
            for new, old in zip(given, earlier[-1].counts if earlier else nothing, strict=True)
        ]
        record = records.get(horse.pk or 0, nothing)
        # An export shows the record of its day, which may have grown since. It is news only if it has been raised.
        if exported and all((new or 0) <= known for new, known in zip(given, record, strict=True)):
            continue
        if not (any(counts) or earlier):
            continue
        same = next((career for career in earlier if career.counts == counts), None)
        changed = not (earlier and earlier[-1].counts == counts)
        home = horse.values.get("stable_id") or horse.stable
        assert home
        stable = plan.stables.by_pk[earlier[-1].stable_id] if earlier else home
        if horse.kept and stable.kept:
            plan.claims[horse] = Claim(counts, same.since if same else now, stable, changed)
        elif changed:
            whose = stable if horse.kept else home
            plan.sheet.problem(
                number, "starts", f"{horse.name} is a matter for {whose.name}, which you do not keep"
            )
