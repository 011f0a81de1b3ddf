"""Writes a plan in short chunks under a hidden batch, then publishes it in one step. Also takes one back."""

import hashlib
import random
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import batched
from typing import Any

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from clubs.roles import lock
from dice.errors import Refused
from dice.rules import name_key
from stables import bonuses, history, looks, pedigree, tallies
from stables.models import Batch, Horse, Result, Rider, Season, Stable, Upload
from stables.sheets.plan import Plan, Progress, Start
from stables.sheets.roster import Subject

CHUNK = 500


def _in_turns[Row](rows: Iterable[Row]) -> Iterator[Sequence[Row]]:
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
        if not batch.in_hand().update(touched_at=timezone.now()):
            raise Refused("The import was stopped before it could finish.")
        yield


def write(batch: Batch, plan: Plan, progress: Progress) -> None:
    with transaction.atomic():
        season = history.current_season(batch.club)

    def insert(model: Any, subjects: Sequence[Subject], fields: Callable[[Subject], dict[str, Any]]) -> None:
        for done, chunk in enumerate(_in_turns(subjects)):
            progress(f"Adding {model.kind}s", done * CHUNK, len(subjects))
            rows = [
                model(
                    club=batch.club,
                    batch=batch,
                    hidden=True,
                    name=one.name,
                    name_key=name_key(one.name),
                    **fields(one),
                )
                for one in chunk
            ]
            with _holding(batch):
                model._base_manager.bulk_create(rows)
            for one, row in zip(chunk, rows, strict=True):
                one.pk = row.pk

    def resident(one: Subject) -> dict[str, Any]:
        own = {name: value for name, value in one.values.items() if not isinstance(value, Subject)}
        return {"stable_id": one.stable and one.stable.pk, "ref": one.ref, **own}

    def horse(one: Subject) -> dict[str, Any]:
        bonus = bonuses.capped(one.values.get("opening_bonus", 0), batch.club.bonus_ceiling)
        return {
            "shape": "horse",
            "ancestor": one.ancestor,
            "opening_season": season,
            "bonus": bonus,
        } | resident(one)

    foals = [one for one in plan.horses.new if "sire_id" in one.values or "dam_id" in one.values]
    insert(Stable, plan.stables.new, lambda stable: looks.random_silks(random.Random(stable.name)))
    insert(Horse, plan.horses.new, horse)
    insert(Rider, plan.riders.new, resident)
    for chunk in _in_turns(foals):
        with _holding(batch):
            for foal in chunk:
                Horse._base_manager.filter(pk=foal.pk or 0).update(
                    **{name: parent.pk for name, parent in foal.values.items() if isinstance(parent, Subject)}
                )

    totals = tallies.changes_for([], +1)
    for done, starts in enumerate(_in_turns(plan.starts)):
        progress("Adding results", done * CHUNK, len(plan.starts))
        lines = [_line(batch, done * CHUNK + at, start) for at, start in enumerate(starts)]
        with _holding(batch):
            Result.objects.bulk_create(lines)
        tallies.changes_for(lines, +1, rankings=batch.approved, into=totals)

    _publish(batch, plan, season, totals)


def _publish(batch: Batch, plan: Plan, season: Season, totals: tallies.Changes) -> None:
    edits = {
        roster.model: {one.pk: _plain(one.values) for one in plan.changed(roster)}
        for roster in (plan.horses, plan.riders)
    }
    # A name in a pedigree that turns out to have raced is a horse like any other.
    for pk in {start.horse.pk for start in plan.starts if start.horse.ancestor}:
        edits[Horse][pk] = {"ancestor": False, "retired": True}
    opened = [pk for pk, values in edits[Horse].items() if pk and "opening_bonus" in values]
    for pk in opened:
        edits[Horse][pk] |= {"opening_season_id": season.pk, "asked_bonus": None}

    with _holding(batch):
        club = lock(batch.club_id)
        for model in (Stable, Horse, Rider):
            model._base_manager.filter(batch=batch).update(hidden=False)
        changes = {model.kind: _edit(model, values, batch) for model, values in edits.items()}
        bonuses.recompute(club, opened)
        tallies.post(totals)
        batch.in_hand().update(
            state=Batch.State.DONE, approved=batch.approved, preview=batch.preview, changes=changes
        )
    Upload.objects.filter(batch=batch).delete()


def _edit(model: Any, edits: dict[int | None, dict[str, Any]], batch: Batch) -> list[Any]:
    """Change rows, and give each one's id, fields before and fields after."""
    changes = []
    for ids in batched(edits, CHUNK):
        for row in list(model.objects.filter(pk__in=ids).values()):
            # The row passes to this batch, so that undoing the one that added it leaves it be.
            after = edits[row["id"]] | ({"batch_id": batch.pk} if row["batch_id"] else {})
            model.objects.filter(pk=row["id"]).update(**after)
            changes.append([row["id"], {name: row[name] for name in after}, after])
    return changes


def _line(batch: Batch, number: int, start: Start) -> Result:
    # Rows with the same day and race are one race, also across imports, so that horses meet head to head.
    race = (
        f"{start.when.at.date()} {name_key(start.race)}"
        if start.race and start.when.precision == "day"
        else f"{batch.pk} {number}"
    )
    return Result(
        club_id=batch.club_id,
        batch_id=batch.pk,
        horse_id=start.horse.pk or 0,
        stable_id=start.stable.pk or 0,
        rider_id=start.rider.pk if start.rider else None,
        race_key=hashlib.blake2b(f"{batch.club_id} {race}".encode(), digest_size=8).hexdigest(),
        race_name=start.race,
        run_at=start.when.at,
        precision=start.when.precision,
        system=start.system,
        race_class=start.race_class,
        field_size=start.field,
        position=start.finish.position,
        dead_heat=start.finish.dead_heat,
        out=start.finish.out,
        earnings=start.earnings,
    )


def totals_of(batch: Batch, sign: int, *, record: bool = True, rankings: bool = True) -> tallies.Changes:
    ids = ("club_id", "horse_id", "rider_id", "stable_id", "season_id")
    lines: Any = batch.results.values_list(*ids, "system", "race_class", "position", "earnings", named=True)
    return tallies.changes_for(lines.iterator(5000), sign, record=record, rankings=rankings)


def revert_changes(batch: Batch, within: QuerySet[Stable] | None) -> None:
    """Put back each field that the import changed, unless someone has changed it again since."""
    for model in (Horse, Rider):
        rows: QuerySet[Any] = (
            model.objects.all() if within is None else model.objects.filter(stable__in=within)
        )
        for changes in batched(batch.changes.get(model.kind, []), CHUNK):
            found = rows.in_bulk([pk for pk, _, _ in changes])
            for pk, before, after in changes:
                if row := found.get(pk):
                    unchanged = [name for name in after if getattr(row, name) == after[name]]
                    back = {name: before[name] for name in unchanged if _can_be(row, name, before[name])}
                    if "opening_bonus" not in back:
                        back.pop("opening_season_id", None)
                    model.objects.filter(pk=pk).update(**back)
    bonuses.recompute(
        batch.club, [pk for pk, _, after in batch.changes.get("horse", []) if "opening_bonus" in after]
    )


def _can_be(row: Any, name: str, value: Any) -> bool:
    """Whether an old value still makes sense, after all that has happened since."""
    if name == "ancestor" and value:
        return not row.results.shown().exists()
    if name.endswith("_id") and value:
        target = row._meta.get_field(name).related_model._base_manager.filter(pk=value).first()
        return bool(target) and not (isinstance(target, Horse) and pedigree.descends(target, row))
    return True


def sweep(batch: Batch) -> None:
    """Delete the rows of a batch that is not published. What has since been put to use stays."""
    _delete(batch, batch.results.all())
    for model in (Horse, Rider, Stable):
        while _delete(batch, _unused(model._base_manager.filter(batch=batch))):
            pass  # Foals go before their parents.


def _unused(rows: QuerySet[Any]) -> QuerySet[Any]:
    for relation in rows.model._meta.get_fields(include_hidden=True):
        if relation.auto_created and not relation.concrete:
            rows = rows.filter(
                ~Exists(relation.related_model._base_manager.filter(**{relation.field.name: OuterRef("pk")}))
            )
    return rows


def _delete(batch: Batch, rows: QuerySet[Any]) -> int:
    deleted = 0
    for chunk in _in_turns(list(rows.values_list("pk", flat=True))):
        with transaction.atomic():
            if not batch.in_hand().update(touched_at=timezone.now()):
                return 0
            lock(batch.club_id)
            deleted += rows.filter(pk__in=chunk).delete()[0]  # Asked again, as one may be in use by now.
    return deleted
