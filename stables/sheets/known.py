"""Tells a sheet's new starts from those that the club has, as they are or with a cell changed."""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterable, Sequence
from datetime import date, timedelta
from functools import lru_cache
from itertools import batched
from typing import Any

from dice.errors import counted
from stables.models import ImportedRow, Result
from stables.names import spelling
from stables.sheets.plan import Listing, Plan, Start

type Pairs = list[tuple[Start, Any]]
"""A start of the sheet, and the club's result that it is."""

FIELDS = (
    *("pk", "first_id", "batch_id", "horse_id", "stable_id", "rider_id", "run_at", "precision", "race_name"),
    *("position", "dead_heat", "out", "field_size", "earnings", "system", "race_class"),
)
HORSE, DAY, RACE, POSITION = range(4)
_spelling = lru_cache(8192)(spelling)


class Pairing:
    """The starts and results that are not yet paired. Each result cancels one row, so two like rows are two starts."""

    def __init__(self, plan: Plan, starts: Sequence[Start], taken: set[int]) -> None:
        self.plan, self.starts, self.taken = plan, list(starts), taken
        self.results: dict[int, Any] = {}
        for ids in batched({start.horse.pk for start in starts if start.horse.pk}, 500):
            self.load(horse__in=ids)

    def load(self, **which: object) -> None:
        for result in Result.objects.shown().filter(**which).reverse().values_list(*FIELDS, named=True):
            if (result.first_id or result.pk) not in self.taken:
                self.results[result.pk] = result

    def facts(self, result: Any) -> tuple[Hashable, ...]:
        day = result.run_at.date() if result.precision else self.plan.club.day_of(result.run_at)
        return result.horse_id, (day, result.precision or "day"), _spelling(result.race_name), result.position

    def pair(
        self,
        *,
        but: int | None = None,
        days: int = 0,
        starts: Callable[[Start], object] = bool,
        results: Callable[[Any], object] = bool,
    ) -> Pairs:
        """Pair those that agree in horse, day, race and position, `but` for one of them."""

        def key(facts: Iterable[Hashable]) -> tuple[Hashable, ...]:
            return tuple(fact for at, fact in enumerate(facts) if at != but)

        waiting: defaultdict[Hashable, deque[Any]] = defaultdict(deque)
        for result in filter(results, self.results.values()):
            waiting[key(self.facts(result))].append(result)
        if not waiting:
            return []
        pairs, left = [], []
        for start in self.starts:
            line = start.line
            day = line.when.at.date()
            day += timedelta(days if date.min < day < date.max else 0)
            facts = (start.horse.pk, (day, line.when.precision), _spelling(line.race), line.finish.position)
            if starts(start) and (alike := waiting.get(key(facts))):
                # Of like results, the one with the same prize needs no correcting.
                result = next((one for one in alike if one.earnings == (line.earnings or 0)), alike[0])
                alike.remove(result)
                self.taken.add(self.results.pop(result.pk).first_id or result.pk)
                pairs.append((start, result))
            else:
                left.append(start)
        self.starts = left
        return pairs


def sort_out(plan: Plan, starts: Sequence[Start], taken: set[int], batches: set[int]) -> None:
    """`taken` are the results that other rows of the sheet have claimed, and `batches` the imports of those."""
    pairing = Pairing(plan, starts, taken)

    def exported_here(start: Start) -> bool:
        return start.line.horse_id.startswith(plan.horses.prefix)

    def dated(start: Start) -> bool:
        return not start.line.vague

    same = pairing.pair(starts=lambda start: dated(start) or exported_here(start))
    for days in (
        -1,
        1,
    ):  # Version 0.1.0 exported a race under its day in UTC, and a club may change its zone.
        same += pairing.pair(days=days, starts=exported_here, results=lambda result: not result.precision)
    alike = pairing.pair()
    if alike and _are_the_same(plan, alike):
        same += alike
    else:
        pairing.starts += [start for start, _ in alike]

    def named(start: Start) -> bool:
        return bool(start.line.race) and start.line.when.precision == "day"

    changed = pairing.pair(but=POSITION, starts=named, results=lambda result: not result.batch_id)
    changed += pairing.pair(but=POSITION, starts=dated, results=lambda result: result.batch_id)
    # In a new version of a sheet, a row that has gone and one that has come may be one row with a slip mended.
    if pairing.starts and (batches := batches | {result.batch_id for _, result in same} - {None}):
        listed = ImportedRow.objects.filter(batch__in=batches).values("result_id")
        pairing.results.clear()
        pairing.load(pk__in=listed, batch__isnull=False)
        for fact in (DAY, RACE, HORSE):
            changed += pairing.pair(but=fact, starts=named if fact == HORSE else dated)

    corrections = _offer(plan, same + changed)
    for start in sorted([*pairing.starts, *corrections], key=lambda start: start.line.number):
        if _allowed(plan, start):
            plan.starts.append(start)


def _are_the_same(plan: Plan, alike: Pairs) -> bool:
    start = alike[0][0]
    answer = plan.sheet.ask(
        "undated",
        f"{counted(len(alike), 'row')} with no date or race, such as row {start.line.number} ({start.horse.name}), "
        "cannot be told from results that the club has. Which are they?",
        {"same": "The same starts, so count them once", "new": "Other starts, so add them"},
    )
    return answer != "new"


def _differences(plan: Plan, start: Start, result: Any) -> dict[str, tuple[object, object]]:
    """What the row would change, from and to. An empty cell changes nothing."""
    line, stables = start.line, plan.stables.by_pk
    was = Result(position=result.position, dead_heat=result.dead_heat, out=result.out)
    now = Result(position=line.finish.position, dead_heat=line.finish.dead_heat, out=line.finish.out)
    if not result.batch_id:
        return {} if was.position == now.position else {"position": (was.finish, now.finish)}
    horse, rider = plan.horses.get(result.horse_id), result.rider_id and plan.riders.get(result.rider_id)
    found: dict[str, tuple[Any, Any]] = {
        "horse": (horse, start.horse),
        "date": (result.run_at, line.when.at),
        "race": (
            result.race_name,
            line.race if _spelling(line.race) != _spelling(result.race_name) else None,
        ),
        "position": (was.finish, now.finish),
        "earnings": (result.earnings, line.earnings),
        "field": (result.field_size, line.field),
        "rider": (rider, start.rider),
        "stable": (stables[result.stable_id], start.stable if line.stable else None),
        "system": (
            f"{result.system} {result.race_class}",
            line.system and f"{line.system} {line.race_class}",
        ),
    }

    def shown(value: Any) -> object:
        return value.date() if hasattr(value, "tzinfo") else getattr(value, "name", value)

    return {
        name: (shown(old), shown(new)) for name, (old, new) in found.items() if new not in (old, None, "")
    }


def _offer(plan: Plan, pairs: Pairs) -> list[Start]:
    """Note the rows that the club has as they are. Gives those that are to be written all the same."""
    sheet, changed = plan.sheet, []
    for start, result in pairs:
        if not (differences := _differences(plan, start, result)):
            _repeat(plan, start, result, start.line.key)
        elif not result.batch_id:
            cause = f"{start.horse.name} ran that race here, and its finish was {differences['position'][0]}"
            sheet.problem(start.line.number, "position", cause)
        else:
            changed.append((start, result, differences))
            words = (
                f"{name} {old if old not in (None, '') else 'none'} → {new}"
                for name, (old, new) in differences.items()
            )
            plan.offer_correction(start, ", ".join(words))
    if not changed:
        return []
    answer = sheet.ask(
        "corrections",
        f"{counted(len(changed), 'row differs', 'rows differ')} from a result that the club has. What is to be done?",
        {
            "correct": "Correct the results",
            "keep": "Keep the results as they are",
            "add": "Add the rows as other starts",
        },
    )
    written = []
    for start, result, differences in changed:
        if answer == "add":
            written.append(start)
        elif answer == "keep":
            _repeat(plan, start, result, None)  # With no key, so that it is offered again next time.
        else:
            written.append(_correcting(plan, start, result, differences))
    return written


def _repeat(plan: Plan, start: Start, result: Any, key: int | None) -> None:
    if result.batch_id and (horse := plan.horses.get(result.horse_id)):
        plan.repeat(Listing(key, horse, plan.stables.by_pk[result.stable_id], result.pk, start.line.vague))
    else:
        plan.present += 1


def _correcting(plan: Plan, start: Start, result: Any, differences: dict[str, Any]) -> Start:
    """The result's next version: the row, with what it leaves empty taken from the result."""
    line = start.line._replace(
        race=start.line.race or result.race_name,
        earnings=result.earnings if start.line.earnings is None else start.line.earnings,
        field=start.line.field or result.field_size,
        **({} if start.line.system else {"system": result.system, "race_class": result.race_class}),
    )
    stable = start.stable if {"stable", "horse"} & set(differences) else plan.stables.by_pk[result.stable_id]
    rider = start.rider or (plan.riders.get(result.rider_id) if result.rider_id else None)
    return Start(line, start.horse, stable, rider, replaces=result)


def _allowed(plan: Plan, start: Start) -> bool:
    """A seller may bring back the results of their day, but add no others to a horse that is no longer theirs."""
    number, old = start.line.number, start.replaces
    horses = [start.horse, *([plan.horses.get(old.horse_id)] if old else [])]
    stables = [start.stable, *([plan.stables.by_pk[old.stable_id]] if old else [])]
    stables += [
        horse.stable for horse in horses if horse and horse.stable and not (horse.ancestor or start.had_it)
    ]
    if other := next((stable for stable in stables if not stable.kept), None):
        plan.sheet.problem(
            number, "horse", f"{start.horse.name} is a matter for {other.name}, which you do not keep"
        )
        return False
    rider = start.rider
    if rider and not (rider.kept or plan.riders.was_in(rider, start.stable)):
        plan.sheet.problem(number, "rider", f"{rider.name} rides for a stable that you do not keep")
        return False
    return True
