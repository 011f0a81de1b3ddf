"""Writes a plan in short chunks under a hidden batch, then publishes it in one step."""

import random
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from itertools import batched
from tempfile import TemporaryFile
from typing import Any

from django.db import connection, transaction
from django.utils import timezone

from clubs.access import lock
from dice.errors import Refused
from stables import looks, tallies
from stables.bookkeeping import bonuses, careers, imported, results
from stables.models import Alias, Batch, Career, Horse, ImportedRow, Result, Rider, Season, Stable, Upload
from stables.names import search_key
from stables.sheets.cells import SILKS
from stables.sheets.plan import Listing, Plan, Progress, Start
from stables.sheets.roster import Subject
from stables.sheets.waiting_totals import WaitingTotals
from stables.signals import unbroken_imported

CHUNK = 500


def paced_chunks[Row](rows: Iterable[Row]) -> Iterator[Sequence[Row]]:
    """Chunks, with a rest after each. SQLite has one writer at a time, and a race must get its turn."""
    for chunk in batched(rows, CHUNK):
        began = time.monotonic()
        yield chunk
        if len(chunk) == CHUNK:
            time.sleep((time.monotonic() - began) / 3)


def _plain(values: dict[str, Any]) -> dict[str, Any]:
    return {name: value.pk if isinstance(value, Subject) else value for name, value in values.items()}


@contextmanager
def _holding(batch: Batch) -> Iterator[None]:
    """A transaction that tells that the batch is still at work, or refuses if it has been given up for dead."""
    with transaction.atomic():
        if not batch.if_still_claimed().update(touched_at=timezone.now()):
            raise Refused("The import was stopped before it could finish.")
        yield


def write(batch: Batch, plan: Plan, progress: Progress) -> None:
    with transaction.atomic():
        season = results.current_season(batch.club)
    with TemporaryFile() as overflow:
        _write_hidden(batch, plan, progress, season, totals := WaitingTotals(overflow))
        _publish(batch, plan, season, totals)


def _write_hidden(
    batch: Batch, plan: Plan, progress: Progress, season: Season, totals: WaitingTotals
) -> None:
    def insert(model: Any, subjects: Sequence[Subject], fields: Callable[[Subject], dict[str, Any]]) -> None:
        for done, chunk in enumerate(paced_chunks(subjects)):
            progress(f"Adding {model.kind}s", done * CHUNK, len(subjects))
            rows = [
                model(
                    club=batch.club,
                    batch=batch,
                    hidden=True,
                    name=one.name,
                    name_key=search_key(one.name),
                    **fields(one),
                )
                for one in chunk
            ]
            with _holding(batch):
                model._base_manager.bulk_create(rows)
            for one, row in zip(chunk, rows, strict=True):
                one.pk = row.pk

    def horse_or_rider(one: Subject) -> dict[str, Any]:
        own = {name: value for name, value in one.values.items() if not isinstance(value, Subject)}
        return {"stable_id": one.stable and one.stable.pk, "ref": one.ref, **own}

    def horse(one: Subject) -> dict[str, Any]:
        bonus = bonuses.held(one.values.get("opening_bonus", 0), batch.club)
        return {
            "shape": "horse",
            "ancestor": one.ancestor,
            "opening_season": season,
            "bonus": bonus,
        } | horse_or_rider(one)

    foals = [one for one in plan.horses.new if "sire_id" in one.values or "dam_id" in one.values]
    insert(Stable, plan.stables.new, lambda one: one.values or looks.random_silks(random.Random(one.name)))
    insert(Horse, plan.horses.new, horse)
    insert(Rider, plan.riders.new, horse_or_rider)
    for chunk in paced_chunks(foals):
        with _holding(batch):
            for foal in chunk:
                Horse._base_manager.filter(pk=foal.pk or 0).update(
                    **{name: parent.pk for name, parent in foal.values.items() if isinstance(parent, Subject)}
                )

    seasons = imported.openings(batch.club)
    for done, starts in enumerate(paced_chunks(plan.starts)):
        progress("Adding results", done * CHUNK, len(plan.starts))
        lines = [_result(batch, done * CHUNK + at, start, seasons) for at, start in enumerate(starts)]
        with _holding(batch):
            Result.objects.bulk_create(lines)
            _keep_rows(
                batch,
                (
                    Listing(start.line.key, start.horse, start.stable, line.pk, start.line.vague)
                    for start, line in zip(starts, lines, strict=True)
                ),
            )
        totals.add((line for line in lines if not line.first_id), rankings=batch.approved)
    for listings in paced_chunks(plan.listings):
        with _holding(batch):
            _keep_rows(batch, listings)
    for claims in paced_chunks(plan.claims.items()):
        with _holding(batch):
            Career.objects.bulk_create(
                Career(
                    batch=batch,
                    horse_id=horse.pk or 0,
                    stable_id=claim.stable.pk or 0,
                    **claim.span._asdict(),
                    **dict(zip(tallies.COUNTS, claim.counts, strict=True)),
                )
                for horse, claim in claims
            )


def _keep_rows(batch: Batch, listings: Iterable[Listing]) -> None:
    """In SQL, since making a model of each would take as long again as the results do."""
    with connection.cursor() as cursor:
        cursor.executemany(
            f'INSERT INTO {ImportedRow._meta.db_table} (batch_id, "key", subject_id, stable_id, result_id, vague) '
            "VALUES (%s, %s, %s, %s, %s, %s)",
            [
                (batch.pk, key, one.pk, stable.pk if stable else None, result, vague)
                for key, one, stable, result, vague in listings
            ],
        )


def _publish(batch: Batch, plan: Plan, season: Season, totals: WaitingTotals) -> None:
    edits: dict[Any, dict[int | None, dict[str, Any]]] = {
        roster.model: {one.pk: _plain(one.values) for one in plan.changed(roster)}
        for roster in (plan.horses, plan.riders)
    }
    opened = [pk for pk, values in edits[Horse].items() if pk and "opening_bonus" in values]
    for pk in opened:
        edits[Horse][pk] |= {"opening_season_id": season.pk, "asked_bonus": None}
    new = {"horse": plan.horses.new, "rider": plan.riders.new, "stable": plan.stables.new}
    shares = plan.listings or any(start.replaces for start in plan.starts)

    with _holding(batch):
        club = lock(batch.club_id)
        for model in (Stable, Horse, Rider):
            model._base_manager.filter(batch=batch).update(hidden=False)
        changes: dict[str, Any] = {model.kind: _edit(model, values, batch) for model, values in edits.items()}
        changes["added"] = {kind: [one.pk for one in subjects] for kind, subjects in new.items()}
        _learn(batch, plan)
        if unbroken := [one.pk for one in plan.horses.new if one.values.get("unbroken")]:
            unbroken_imported.send(Horse, club=club, horse_ids=unbroken)
        bonuses.recompute(club, opened)
        totals.post()
        with imported.changing_batch(batch, but_new=True) if shares else nullcontext():
            batch.if_still_claimed().update(
                state=Batch.State.DONE, approved=batch.approved, preview=batch.preview, changes=changes
            )
        careers.recompute(club, plan.horses.stored.keys() & {start.horse.pk or 0 for start in plan.starts})
    Upload.objects.filter(batch=batch).delete()


def _learn(batch: Batch, plan: Plan) -> None:
    """Keep the other names and ids that the sheet has shown, and silks for a stable that has never chosen any."""
    known = {"horse": plan.horses.stored, "rider": plan.riders.stored, "stable": plan.stables.by_pk}
    Alias.objects.bulk_create(
        [
            Alias(club_id=batch.club_id, kind=kind, subject_id=pk, text=text, is_id=is_id)
            for kind, subjects in known.items()
            for pk, one in subjects.items()
            for text, is_id in [*one.learnt, *([(one.name, False)] if "name" in one.values else [])]
            if one.kept
        ],
        ignore_conflicts=True,
    )
    plain = {part: getattr(Stable(), part) for part in SILKS}
    for pk, stable in plan.stables.by_pk.items():
        if stable.values and stable.kept:
            Stable.objects.filter(pk=pk, **plain).update(**stable.values)


def _edit(model: Any, edits: dict[int | None, dict[str, Any]], batch: Batch) -> list[Any]:
    """Change rows, and give each one's id, fields before and fields after."""
    changes = []
    for ids in batched(edits, CHUNK):
        for row in list(model.objects.filter(pk__in=ids).values()):
            # The row passes to this batch, so that undoing the one that added it leaves it be.
            after = edits[row["id"]] | (
                {"batch_id": batch.pk} if row["batch_id"] or row.get("ancestor") else {}
            )
            model.objects.filter(pk=row["id"]).update(**after)
            changes.append([row["id"], {name: row[name] for name in after}, after])
    return changes


def _result(batch: Batch, number: int, start: Start, seasons: imported.Openings) -> Result:
    line, old = start.line, start.replaces
    day, precision = line.when.at.date(), line.when.precision
    return Result(
        club_id=batch.club_id,
        batch_id=batch.pk,
        first_id=old and (old.first_id or old.pk),
        horse_id=start.horse.pk or 0,
        stable_id=start.stable.pk or 0,
        rider_id=start.rider.pk if start.rider else None,
        season_id=imported.season_of(seasons, day, precision),
        race_key=imported.race_key(batch, number, day, precision, line.race),
        race_name=line.race,
        run_at=line.when.at,
        precision=precision,
        system=line.system,
        race_class=line.race_class,
        field_size=line.field,
        position=line.finish.position,
        dead_heat=line.finish.dead_heat,
        out=line.finish.out,
        earnings=line.earnings or 0,
    )
