"""Tells a sheet's new starts from those that the club has, as they are or with a cell changed."""

from collections.abc import Sequence
from itertools import batched
from typing import Any

from dice.errors import counted
from stables import tallies
from stables.bookkeeping import careers, imported
from stables.models import Batch, Career, EarlierRecord, ImportedRow, Result
from stables.names import spelling
from stables.sheets.cells import When
from stables.sheets.pairing import DAY, HORSE, POSITION, RACE, Pairing, Pairs, known_parts
from stables.sheets.plan import Listing, Plan, Start


def sort_out(plan: Plan, starts: Sequence[Start], taken: set[int], batches: set[int]) -> None:
    """`taken` are the results that other rows of the sheet have claimed, and `batches` the imports of those."""
    pairing = Pairing(plan, starts, taken)

    def exported_here(start: Start) -> bool:
        return start.line.horse_id.startswith(plan.horses.prefix)

    def placed(start: Start) -> bool:
        return bool(start.line.race) or start.line.when.precision == "day"

    def named(start: Start) -> bool:
        return bool(start.line.race) and start.line.when.precision != "none"

    same = pairing.pair(starts=lambda start: not start.line.vague or exported_here(start))
    # Version 0.1.0 exported a race under its day in UTC, and a club may change its zone.
    for days in (-1, 1):
        same += pairing.pair(days=days, starts=exported_here, results=lambda result: not result.precision)
    changed, alike = pairing.pair_revised(), pairing.pair()
    changed += pairing.pair(but=POSITION, starts=named, results=lambda result: not result.batch_id)
    changed += pairing.pair(but=POSITION, starts=placed, results=lambda result: result.batch_id)
    if _repeat_whole_imports(alike + changed):
        same, alike = same + alike, []
    alike += pairing.pair_loosely()
    if alike and _are_the_same(plan, alike):
        same, alike = same + alike, []
    # In a new version of a sheet, a row that has gone and one that has come may be one row with a slip mended.
    if pairing.starts and (batches := batches | {result.batch_id for _, result in same} - {None}):
        listed = ImportedRow.objects.filter(batch__in=batches).values("result_id")
        pairing.results.clear()
        pairing.load(pk__in=listed, batch__isnull=False)
        for fact in (DAY, RACE, HORSE):
            changed += pairing.pair(but=fact, starts=named if fact == HORSE else placed)

    changed += _respelt(plan, pairing)

    written = [*pairing.starts, *(start for start, _ in alike), *_offer(plan, same + changed)]
    sellers = _sellers_totals(plan, written)
    plan.starts += [
        start
        for start in sorted(written, key=lambda start: start.line.number)
        if _allowed(plan, start, sellers.get(start.horse.pk or 0))
    ]


def _respelt(plan: Plan, pairing: Pairing) -> Pairs:
    """A new horse that has the very finish which this stable's imports gave to another may be that one, respelt."""

    def is_new(start: Start) -> bool:
        return not (start.horse.pk or start.line.finish.dead_heat) and bool(start.line.finish.position)

    if not Batch.objects.filter(stable=plan.target, kind="results", state=Batch.State.DONE).exists():
        return []
    races = {(start.line.when.at.date(), start.line.race) for start in filter(is_new, pairing.starts)}
    pairing.results.clear()
    for keys in batched((imported.shared_race_key(plan.club.pk, *race) for race in races), 500):
        pairing.load(race_key__in=keys, batch__stable=plan.target)
    return pairing.pair(but=HORSE, starts=is_new)


def _repeat_whole_imports(pairs: Pairs) -> bool:
    """Whether the sheet has every undated race of the imports that it shares one with, as a sheet that grows does."""
    undated = [result for start, result in pairs if start.line.vague]
    theirs = Result.objects.shown().filter(
        batch__in={result.batch_id for result in undated}, precision="none"
    )
    return bool(undated) and all(result.race_name for result in undated) and theirs.count() == len(undated)


def _are_the_same(plan: Plan, alike: Pairs) -> bool:
    start = alike[0][0]
    answer = plan.sheet.ask(
        "undated",
        f"{counted(len(alike), 'row')}, such as row {start.line.number} ({start.horse.name}), cannot be told from "
        "results that the club has, for want of a sure date or race. Which are they?",
        {"same": "The same races, so count them once", "new": "Other races, so add them"},
    )
    return answer != "new"


def _date_of(when: When) -> str:
    return "-".join(f"{part:02}" for part in known_parts(when.at.date(), when.precision))


def _differences(plan: Plan, start: Start, result: Any) -> dict[str, tuple[object, object]]:
    """What the row would change, from and to. An empty cell changes nothing."""
    line, stables = start.line, plan.stables.by_pk
    was = Result(position=result.position, dead_heat=result.dead_heat, out=result.out)
    now = Result(position=line.finish.position, dead_heat=line.finish.dead_heat, out=line.finish.out)
    if not result.batch_id:
        return {} if was.position == now.position else {"position": (was.finish, now.finish)}
    horse, rider = plan.horses.get(result.horse_id), result.rider_id and plan.riders.get(result.rider_id)
    old_date, new_date = _date_of(When(result.run_at, result.precision)), _date_of(line.when)
    found: dict[str, tuple[Any, Any]] = {
        "horse": (horse, start.horse),
        "date": (old_date, None if old_date.startswith(new_date) else new_date),
        "race": (
            result.race_name,
            line.race if spelling(line.race) != spelling(result.race_name) else None,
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
        return getattr(value, "name", value)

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
            "add": "Add the rows as other races",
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
    # A race that was run here needs remembering only if the row took a question to place.
    unsure = start.line.vague or not start.line.race or start.line.when.precision != "day"
    if (result.batch_id or unsure) and (horse := plan.horses.get(result.horse_id)):
        plan.repeat(Listing(key, horse, plan.stables.by_pk[result.stable_id], result.pk, start.line.vague))
    else:
        plan.present += 1


def _correcting(plan: Plan, start: Start, result: Any, differences: dict[str, Any]) -> Start:
    """The result's next version: the row, with what it leaves empty taken from the result."""
    line = start.line._replace(
        race=start.line.race or result.race_name,
        when=start.line.when if "date" in differences else When(result.run_at, result.precision),
        earnings=result.earnings if start.line.earnings is None else start.line.earnings,
        field=start.line.field or result.field_size,
        **({} if start.line.system else {"system": result.system, "race_class": result.race_class}),
    )
    stable = start.stable if {"stable", "horse"} & set(differences) else plan.stables.by_pk[result.stable_id]
    rider = start.rider or (plan.riders.get(result.rider_id) if result.rider_id else None)
    return Start(line, start.horse, stable, rider, replaces=result)


def _sellers_totals(plan: Plan, starts: Sequence[Start]) -> dict[int, Career]:
    """For each horse that has an earlier record with a stable which is not the importer's, its totals."""
    others = {pk for pk, stable in plan.stables.by_pk.items() if not (stable.kept or plan.stables.hosting)}
    held = EarlierRecord.objects.filter(scope=tallies.RECORD).values_list("horse", "stable")
    horses = {start.horse.pk for start in starts if start.horse.pk} if others else ()
    sold = [
        horse
        for ids in batched(horses, 500)
        for horse, stable in held.filter(horse__in=ids)
        if stable in others
    ]
    return {horse: own[-1] for horse, own in careers.claims(sold).items()}


def _allowed(plan: Plan, start: Start, sellers: Career | None) -> bool:
    """A seller may bring back the results of their day, but add no others to a horse that is no longer theirs."""
    number, old = start.line.number, start.replaces
    horses = [start.horse, *([plan.horses.get(old.horse_id)] if old else [])]
    stables = [start.stable, *([plan.stables.by_pk[old.stable_id]] if old else [])]
    stables += [
        horse.stable for horse in horses if horse and horse.stable and not (horse.ancestor or start.had_it)
    ]
    if sellers and careers.span_of(sellers).covers(
        plan.club, *start.line.when
    ):  # It would come out of those.
        stables.append(plan.stables.by_pk[sellers.stable_id])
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
