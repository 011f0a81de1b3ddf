"""Imported results and earlier records, changed by hand. Each change is a small import, to be approved or undone."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from clubs.models import Role
from clubs.roles import OPERATOR, Person, lock, role_of
from dice.errors import Refused
from stables import careers, history, imported, keeping, tallies
from stables.models import Batch, Career, Horse, Result, Stable
from stables.sheets.importing import require_quiet


def stables_open_to(by: Person, club_id: int) -> QuerySet[Stable]:
    """Those whose results this person may change."""
    hosting = role_of(by, club_id) >= Role.HOST
    return Stable.objects.filter(club_id=club_id) if hosting else keeping.kept_by(by, club_id)


def may_amend(by: Person, horse: Horse, stable: Stable | None = None) -> bool:
    """A result from before a sale is the seller's win and the buyer's horse, so it is for a host."""
    concerned = {horse.stable_id, stable.pk if stable else horse.stable_id}
    return stables_open_to(by, horse.club_id).filter(pk__in=concerned).count() == len(concerned)


def require_amender(by: Person, horse: Horse, stable: Stable | None = None) -> None:
    if not may_amend(by, horse, stable):
        raise PermissionDenied(
            "Only a host, or the owner of both the horse and the stable that it ran for, can do that."
        )


def _amend(by: Person, horse: Horse, kind: str, what: str, write: Callable[[Batch], object]) -> Batch:
    require_quiet(horse.club)
    if horse.ancestor:
        raise Refused(f"{horse} is only a name in pedigrees. Add it to a stable first.")
    batch = Batch.objects.create(
        club=horse.club,
        stable=horse.stable,
        by_id=by.pk,
        operator=by is OPERATOR,
        kind=kind,
        name=f"{horse}: {what}"[:200],
        by_hand=True,
        approved=role_of(by, horse.club_id) >= Role.HOST,
    )
    write(batch)
    with imported.restating(batch):
        batch.state = Batch.State.DONE
        batch.save(update_fields=["state"])
    return batch


def _write(batch: Batch, line: Result) -> None:
    line.pk, line.batch = None, batch
    line.season_id = imported.season_of(imported.openings(batch.club), line.run_at.date(), line.precision)
    line.race_key = imported.race_key(batch, 0, line.run_at.date(), line.precision, line.race_name)
    line.save(force_insert=True)
    batch.rows.create(subject_id=line.horse_id, result_id=line.pk)


def _present(by: Person, result: Result) -> Result:
    lock(result.club_id)
    line = Result.objects.shown().filter(pk=result.pk).select_related("horse", "stable").first()
    if line is None:
        raise Refused("That result has been changed or removed since you opened it.")
    if not line.batch_id:
        raise Refused("That race was run here. A host can correct its dice, or a steward can void it.")
    require_amender(by, line.horse, line.stable)
    line.first_id = line.first_id or line.pk
    return line


def _described(line: Result) -> str:
    return f"{line.finish} in {line.race_name or 'an unnamed race'}" + (
        f", {line.earnings:,}" if line.earnings else ""
    )


@transaction.atomic
def save_result(
    *, by: Person, horse: Horse, result: Result | None = None, values: Mapping[str, Any]
) -> Batch:
    history.current_season(lock(horse.club_id))
    horse.refresh_from_db()
    line = _present(by, result) if result else Result(club=horse.club, horse=horse, stable=horse.stable)
    was = f"{_described(line)} changed to " if result else "added "
    for name, value in values.items():
        setattr(line, name, value)
    require_amender(by, horse, line.stable)
    if line.rider and "rider" in values:
        require_amender(by, horse, line.rider.stable)
    return _amend(by, horse, "results", f"{was}{_described(line)}", lambda batch: _write(batch, line))


@transaction.atomic
def delete_result(*, by: Person, result: Result) -> Batch:
    line = _present(by, result)
    line.deleted = True
    return _amend(by, line.horse, "results", f"deleted {_described(line)}", lambda batch: _write(batch, line))


@transaction.atomic
def set_earlier_record(*, by: Person, horse: Horse, counts: Sequence[int]) -> Batch:
    """`counts` are in the order of `tallies.COUNTS`. All noughts deletes it."""
    club, now = lock(horse.club_id), timezone.now()
    horse.refresh_from_db()
    held = horse.earlier_records.filter(scope=tallies.RECORD).first()
    stable = held.stable if held else horse.stable
    require_amender(by, horse, stable)
    if sum(counts[1:4]) > counts[0]:
        raise Refused("The wins, seconds and thirds add up to more than the starts.", field="starts")
    on_file = (
        careers.covered(club, {horse.pk: careers.Span(now)})[horse.pk] if any(counts) else [0] * len(counts)
    )
    totals = {name: known + more for name, known, more in zip(tallies.COUNTS, on_file, counts, strict=True)}
    shown = "{}: {}-{}-{}".format(*counts) + (f", {counts[4]:,}" if counts[4] else "")
    return _amend(
        by,
        horse,
        "horses",
        f"earlier record set to {shown}" if any(counts) else "earlier record deleted",
        lambda batch: Career.objects.create(horse=horse, stable=stable, batch=batch, since=now, **totals),
    )
