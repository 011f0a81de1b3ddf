"""The first horses or riders of a sheet, each with the record that it will have."""

from collections import Counter
from typing import Any

from django.utils.text import capfirst

from stables import tallies
from stables.bookkeeping import careers
from stables.models import EarlierRecord, Tally
from stables.sheets.plan import Claim, Plan
from stables.sheets.roster import Subject
from stables.sheets.sheet import LISTED
from stables.wording import wins_from


def outcomes(plan: Plan) -> list[dict[str, Any]]:
    roster = plan.riders if plan.sheet.kind == "riders" else plan.horses
    new = set(roster.new)
    shown = [one for one in roster.in_sheet if one.pk or one in new][:LISTED]
    records = {one: [0] * len(tallies.COUNTS) for one in shown}
    stored = {one.pk: one for one in shown if one.pk}
    for tally in Tally.objects.filter(kind=roster.model.kind, scope=tallies.RECORD, subject_id__in=stored):
        records[stored[tally.subject_id]] = [getattr(tally, name) for name in tallies.COUNTS]
    if roster is plan.horses:
        _follow_the_sheet(plan, records, stored)
    added = Counter(start.horse for start in plan.starts if not start.replaces)
    return [
        {
            "name": one.values.get("name", one.name),
            "stable": one.stable and one.stable.name,
            "new": one.pk is None,
            "added": added[one],
            "record": wins_from(*records[one][:2]),
            "earnings": records[one][-1],
            "changes": [
                _in_words(roster.model._meta.get_field(name), value)
                for name, value in one.values.items()
                if name != "name_key" and (one.pk or not (name == "shape" or value is False))
            ],
        }
        for one in shown
    ]


def _in_words(field: Any, value: Any) -> str:
    label = "opening bonus, for a host to approve" if field.name == "asked_bonus" else field.verbose_name
    shown = ("no", "yes")[value] if isinstance(value, bool) else str(getattr(value, "name", value))[:30]
    return f"{capfirst(label)}: {shown}"


def _follow_the_sheet(plan: Plan, records: dict[Subject, list[int]], stored: dict[int, Subject]) -> None:
    """Add the sheet's starts, and work out each earlier record again."""
    claims: dict[Subject, Claim] = {
        stored[pk]: Claim(own[-1].counts, careers.span_of(own[-1]), plan.stables.target, False)
        for pk, own in careers.claims(stored).items()
    }
    claims |= {one: claim for one, claim in plan.claims.items() if one in records}
    on_file = careers.covered(plan.club, {one.pk: claim.span for one, claim in claims.items() if one.pk})
    covered = {one: on_file.get(one.pk or 0) or [0] * len(tallies.COUNTS) for one in claims}

    def count(horse: Subject | None, sign: int, position: int | None, earnings: int, *when: Any) -> None:
        if horse in records:
            tallies.count(records[horse], position, sign, sign * earnings)
            if horse in claims and claims[horse].span.covers(plan.club, *when):
                tallies.count(covered[horse], position, sign, sign * earnings)

    for start in plan.starts:
        count(start.horse, +1, start.line.finish.position, start.line.earnings or 0, *start.line.when)
        if old := start.replaces:
            count(stored.get(old.horse_id), -1, old.position, old.earnings, old.run_at, old.precision)
    held = {
        row.horse_id: row.counts
        for row in EarlierRecord.objects.filter(horse__in=stored, scope=tallies.RECORD)
    }
    for one, claim in claims.items():
        was, now = (
            held.get(one.pk or 0) or [0] * len(tallies.COUNTS),
            careers.unaccounted(claim.counts, covered[one]),
        )
        records[one] = [total - old + new for total, old, new in zip(records[one], was, now, strict=True)]
