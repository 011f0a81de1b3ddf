"""Plans the import of a sheet of past results: whose each start is, and whether the club has it."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from difflib import get_close_matches
from typing import NamedTuple

from django.db.models import Count

from stables.models import Horse, ImportedRow, Result
from stables.names import spelling
from stables.sheets import memory
from stables.sheets.known import sort_out
from stables.sheets.lines import read_lines
from stables.sheets.memory import Remembered
from stables.sheets.plan import Line, Listing, Plan, Start
from stables.sheets.roster import Mention, Subject
from stables.sheets.sheet import LISTED, BadRow

NEARLY_ALIKE = 0.88

type Memory = Mapping[int, Sequence[Remembered]]


def plan_results(plan: Plan) -> None:
    lines = read_lines(plan)
    plan.horses.sheet_ids = {line.horse_id for line in lines}
    plan.riders.sheet_ids = {line.rider_id for line in lines}
    remembered = memory.recall(plan.target.pk, (line.key for line in lines))
    seen, fresh = _not_seen_before(plan, lines, remembered)
    apart, starts = _namesakes_in_one_race(plan, lines), []
    owed = {key: _taken_back(rows) for key, rows in remembered.items()} if fresh else {}
    for line in fresh:
        with suppress(BadRow):
            owed[line.key] = owed.get(line.key, 0) - 1
            starts.append(
                _start(plan, line, line.horse in apart, remembered.get(line.key, ()), owed[line.key] >= 0)
            )
    starts = _once_each(plan, [(one.line, one.horse) for one in seen], starts)
    sort_out(plan, starts, {one.first_id for one in seen}, {one.batch_id for one in seen})
    for start in plan.starts:
        if start.horse.ancestor:
            plan.horses.arrive(start.horse, start.stable)
    # A horse whose every row was refused is not added for nothing.
    used = {one for start in plan.starts for one in (start.horse, start.rider)}
    for roster in (plan.horses, plan.riders):
        roster.new = [one for one in roster.new if one in used]
    plan.drop_unused_stables()
    _note_near_names(plan)


def _note_near_names(plan: Plan) -> None:
    """A new horse may be a slip of the pen for one that the stable has."""
    known = list(Horse.objects.filter(stable=plan.target).values_list("name", flat=True)[:LISTED])
    new = set(plan.horses.new[:LISTED])
    for start in plan.starts if known else ():
        if start.horse in new:
            new.remove(start.horse)
            for near in get_close_matches(start.horse.name, known, 1, NEARLY_ALIKE):
                plan.sheet.note(
                    start.line.number, "horse", f"“{start.horse.name}” is added as a new horse, beside {near}"
                )


class Seen(NamedTuple):
    """A line that an import which stands has had."""

    line: Line
    horse: Subject
    first_id: int
    batch_id: int


def _not_seen_before(plan: Plan, lines: Sequence[Line], remembered: Memory) -> tuple[list[Seen], list[Line]]:
    if not remembered:
        return [], list(lines)
    revised = Result.objects.filter(club=plan.club, first_id__isnull=False)
    first_of: dict[int | None, int | None] = dict(revised.values_list("pk", "first_id"))
    shown_of = dict(revised.filter(superseded=False).values_list("first_id", "pk"))
    has_versions, same_file = set(first_of.values()), _same_file(lines, remembered)
    # Backwards, so that the first is popped first.
    left = {key: [row for row in reversed(rows) if row.stands] for key, rows in remembered.items()}
    seen, fresh, taken = [], [], set()
    for line in lines:
        rows = left.get(line.key, [])
        for at in reversed(range(len(rows) if same_file or not line.vague else 0)):
            row = rows[at]
            first = first_of.get(row.result_id) or row.result_id or 0
            if row.batch_id != same_file if line.vague else first in taken:
                del rows[at]
            elif _agrees(plan, line, row) and (horse := plan.horses.get(row.subject_id)):
                stable = plan.stables.by_pk[row.stable_id or 0]
                plan.repeat(Listing(line.key, plan.horses.listed(horse), stable, row.result_id, line.vague))
                if first in has_versions and shown_of.get(first) != row.result_id:
                    what = "corrected" if first in shown_of else "deleted"
                    plan.sheet.note(
                        line.number,
                        "horse",
                        f"this start of {horse.name} has since been {what}, and stays so",
                    )
                taken.add(first)
                seen.append(Seen(line, horse, first, rows.pop(at).batch_id))
                break
        else:
            fresh.append(line)
    return seen, fresh


def _taken_back(rows: Sequence[Remembered]) -> int:
    """How many starts like this an undo has removed."""
    undone = Counter(row.batch_id for row in rows if not row.stands)
    return max(undone.values(), default=0) - len({row.result_id for row in rows if row.stands})


def _once_each(plan: Plan, seen: Sequence[tuple[Line, Subject]], starts: Sequence[Start]) -> list[Start]:
    """A sheet from before a merge lists one start under each of the horse's two names or ids."""
    called: defaultdict[Subject, set[tuple[str, str]]] = defaultdict(set)
    for line, horse in (*seen, *(start[:2] for start in starts)):
        called[horse].add((line.horse_id, line.horse))
    listed: defaultdict[object, Counter[str]] = defaultdict(Counter)
    in_race: dict[object, Line] = {}

    def is_another(line: Line, horse: Subject) -> bool:
        if len(called[horse]) == 1 or (line.vague and not line.horse_id):
            return True
        name, race = line.horse_id or spelling(line.horse), (horse, line.when, spelling(line.race))
        other = in_race.setdefault(race, line)
        one_race = line.race and line.when.precision == "day"
        if one_race and other.finish != line.finish and spelling(other.horse) != spelling(line.horse):
            cause = f"{line.horse} and {other.horse}, in row {other.number}, are one horse here"
            plan.sheet.problem(line.number, "horse", f"{cause}; if they are two, add the other first")
            return False
        counts = listed[race, line.finish.position]
        most = max(counts.values(), default=0)
        counts[name] += 1
        plan.present += counts[name] <= most
        return counts[name] > most

    present = plan.present
    for line, horse in seen:
        is_another(line, horse)
    plan.present = present
    return [start for start in starts if is_another(start.line, start.horse)]


def _same_file(lines: Sequence[Line], remembered: Memory) -> int | None:
    """The import, if any, whose rows with no date or race were just those of this sheet."""
    wanted = Counter(line.key for line in lines if line.vague)
    had: defaultdict[int, Counter[int]] = defaultdict(Counter)
    for row in (row for key in wanted for row in remembered.get(key, ()) if row.stands):
        had[row.batch_id][row.key] += 1
    alike = ImportedRow.objects.filter(
        batch__in=[batch for batch, keys in had.items() if keys == wanted], vague=True
    )
    sizes = alike.values_list("batch").annotate(size=Count("pk"))
    return max((batch for batch, size in sizes if size == wanted.total()), default=None)


def _agrees(plan: Plan, line: Line, row: Remembered) -> bool:
    """Whether the line's id and stable, which are no part of its key, fit what it meant before."""
    stable = plan.stables.by_pk.get(row.stable_id or 0)
    if stable is None:
        return False
    named = plan.horses.by_id(line.horse_id, line.horse, stable) if line.horse_id else None
    if named and named is not plan.horses.get(row.subject_id):
        return False
    return not line.stable or stable in (
        plan.stables.readings(line.stable) or ([] if plan.stables.hosting else [plan.stables.target])
    )


def _namesakes_in_one_race(plan: Plan, lines: Sequence[Line]) -> set[str]:
    """The names that ran against themselves for different stables, and so are different horses'."""
    seen: dict[tuple[str, object, str], Line] = {}
    spellings = {name: spelling(name) for line in lines for name in (line.horse, line.stable)}
    apart = set()
    for line in lines:
        if line.race and not line.horse_id:
            other = seen.setdefault((spellings[line.horse], line.when, line.race), line)
            if spellings[other.stable] != spellings[line.stable] and other.stable and line.stable:
                apart.add(spellings[line.horse])
            elif other.finish != line.finish and line.when.precision == "day":
                cause = f"{line.horse} is in that race in row {other.number} too; if they are two, add a stable column"
                plan.sheet.note(line.number, "horse", cause)
    return {name for name, key in spellings.items() if key in apart}


def _start(plan: Plan, line: Line, apart: bool, earlier: Sequence[Remembered], owed: bool) -> Start:
    named = plan.stables.find(line.number, line.stable, line.silks) if line.stable else None
    mention = Mention(
        line.horse, named, line.horse_id, apart=spelling(line.stable) if apart and named else None
    )
    horse = plan.horses.find(line.number, "horse", mention)
    # Even if that import has been undone, it knew the stable of the day.
    before = next(
        (
            plan.stables.by_pk.get(row.stable_id or 0)
            for row in earlier
            if plan.horses.get(row.subject_id) is horse
        ),
        None,
    )
    if horse.ancestor:
        stable = named or plan.stables.target
    else:
        day = None if line.when.precision == "none" else line.when.at.date()
        stable = named or before or plan.horses.stable_on(horse, day)
    rider = None
    if line.rider:
        rider = plan.riders.find(line.number, "rider", Mention(line.rider, stable, line.rider_id, "rider"))
    return Start(
        line,
        horse,
        stable,
        rider,
        had_it=owed and before is stable,
        once_was=tuple(row.result_id for row in earlier),
    )
