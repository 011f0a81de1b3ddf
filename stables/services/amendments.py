"""Imported results and earlier records, changed by hand. Each change is a small import, to be approved or undone."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from django.db import transaction
from django.utils import timezone

from clubs.access import Actor, lock, role_of
from clubs.models import Role
from dice.errors import Refused
from stables import tallies
from stables.access import require_amender
from stables.bookkeeping import careers, imported, results
from stables.models import Batch, Career, Horse, Result
from stables.services.importing import require_no_import
from stables.wording import wins_from


def _amend(actor: Actor, horse: Horse, kind: str, what: str, write: Callable[[Batch], object]) -> Batch:
    require_no_import(horse.club)
    if horse.ancestor:
        raise Refused(f"{horse} is only a name in pedigrees. Add it to a stable first.")
    batch = Batch.objects.create(
        club=horse.club,
        stable=horse.stable,
        by_id=actor.user_id,
        operator=actor.operator,
        kind=kind,
        name=f"{horse}: {what}"[:200],
        by_hand=True,
        approved=role_of(actor, horse.club_id) >= Role.HOST,
    )
    write(batch)
    with imported.changing_batch(batch):
        batch.state = Batch.State.DONE
        batch.save(update_fields=["state"])
    return batch


def _write(batch: Batch, line: Result) -> None:
    line.pk, line.batch = None, batch
    line.season_id = imported.season_of(imported.openings(batch.club), line.run_at.date(), line.precision)
    line.race_key = imported.race_key(batch, 0, line.run_at.date(), line.precision, line.race_name)
    line.save(force_insert=True)
    batch.rows.create(subject_id=line.horse_id, result_id=line.pk)


def _present(actor: Actor, result: Result) -> Result:
    lock(result.club_id)
    line = Result.objects.shown().filter(pk=result.pk).select_related("horse", "stable").first()
    if line is None:
        raise Refused("That result has been changed or removed since you opened it.")
    if not line.batch_id:
        raise Refused("That race was run here. A host can correct its dice, or a steward can void it.")
    require_amender(actor, line.horse, line.stable)
    line.first_id = line.first_id or line.pk
    return line


def _described(line: Result) -> str:
    return f"{line.finish} in {line.race_name or 'an unnamed race'}" + (
        f", {line.earnings:,}" if line.earnings else ""
    )


@transaction.atomic
def save_result(
    *, actor: Actor, horse: Horse, result: Result | None = None, values: Mapping[str, Any]
) -> Batch:
    results.current_season(lock(horse.club_id))
    horse.refresh_from_db()
    line = _present(actor, result) if result else Result(club=horse.club, horse=horse, stable=horse.stable)
    was = f"{_described(line)} changed to " if result else "added "
    for name, value in values.items():
        setattr(line, name, value)
    require_amender(actor, horse, line.stable)
    if line.rider and "rider" in values:
        require_amender(actor, horse, line.rider.stable)
    return _amend(actor, horse, "results", f"{was}{_described(line)}", lambda batch: _write(batch, line))


@transaction.atomic
def delete_result(*, actor: Actor, result: Result) -> Batch:
    line = _present(actor, result)
    line.deleted = True
    return _amend(
        actor, line.horse, "results", f"deleted {_described(line)}", lambda batch: _write(batch, line)
    )


@transaction.atomic
def set_earlier_record(*, actor: Actor, horse: Horse, counts: Sequence[int]) -> Batch:
    """`counts` are in the order of `tallies.COUNTS`. All noughts deletes it."""
    club, now = lock(horse.club_id), timezone.now()
    horse.refresh_from_db()
    held = horse.earlier_records.filter(scope=tallies.RECORD).first()
    stable = held.stable if held else horse.stable
    require_amender(actor, horse, stable)
    if sum(counts[1:4]) > counts[0]:
        raise Refused("The wins, seconds and thirds add up to more than the races.", field="starts")
    on_file = (
        careers.covered(club, {horse.pk: careers.Span(now)})[horse.pk] if any(counts) else [0] * len(counts)
    )
    totals = {name: known + more for name, known, more in zip(tallies.COUNTS, on_file, counts, strict=True)}
    shown = f"{wins_from(*counts[:2])}, {counts[2]} second and {counts[3]} third"
    shown += f", earning {counts[4]:,}" if counts[4] else ""
    return _amend(
        actor,
        horse,
        "horses",
        f"earlier record set to {shown}" if any(counts) else "earlier record deleted",
        lambda batch: Career.objects.create(horse=horse, stable=stable, batch=batch, since=now, **totals),
    )
