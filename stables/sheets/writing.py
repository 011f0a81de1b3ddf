"""Writes a plan in short chunks under a hidden batch, then publishes it in one step. Also takes one back."""

import hashlib
import random
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import batched
from typing import Any

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from clubs.roles import lock
from dice.errors import Refused
from dice.rules import name_key
from stables import bonuses, history, looks, tallies
from stables.models import Batch, Horse, Result, Rider, Stable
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
            for one, row in zip(chunk, model._base_manager.bulk_create(rows), strict=True):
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

    changed = {"horse": plan.changed(plan.horses), "rider": plan.changed(plan.riders)}
    foals = [one for one in plan.horses.new if "sire_id" in one.values or "dam_id" in one.values]
    insert(Stable, plan.stables.new, lambda stable: looks.random_silks(random.Random(stable.name)))
    insert(Horse, plan.horses.new, horse)
    insert(Rider, plan.riders.new, resident)
    for chunk in _in_turns(foals):
        with transaction.atomic():
            for foal in chunk:
                Horse._base_manager.filter(pk=foal.pk).update(
                    **{name: parent.pk for name, parent in foal.values.items() if isinstance(parent, Subject)}
                )

    totals = tallies.changes_for([], +1)
    for done, starts in enumerate(_in_turns(plan.starts)):
        progress("Adding results", done * CHUNK, len(plan.starts))
        lines = [_line(batch, done * CHUNK + at, start) for at, start in enumerate(starts)]
        Result.objects.bulk_create(lines)
        tallies.changes_for(lines, +1, rankings=batch.approved, into=totals)

    with transaction.atomic():
        club = lock(batch.club_id)
        batch.changes = {
            kind: [[one.pk, one.before, _plain(one.values)] for one in subjects]
            for kind, subjects in changed.items()
        }
        published = {
            "state": Batch.State.DONE,
            "changes": batch.changes,
            "data": b"",
            "touched_at": timezone.now(),
        }
        if not Batch.objects.filter(pk=batch.pk, state=Batch.State.WRITING).update(**published):
            raise Refused("The import was stopped before it could finish.")
        for model in (Stable, Horse, Rider):
            model._base_manager.filter(batch=batch).update(hidden=False)
        for model in (Horse, Rider):
            for pk, _, values in batch.changes[model.kind]:
                model.objects.filter(pk=pk).update(
                    **values, **({"opening_season": season} if "opening_bonus" in values else {})
                )
        bonuses.recompute(club, [pk for pk, _, values in batch.changes["horse"] if "opening_bonus" in values])
        # A name in a pedigree that turns out to have raced is a horse like any other.
        for ids in batched({start.horse.pk for start in plan.starts if start.horse.ancestor}, CHUNK):
            Horse.objects.filter(pk__in=ids).update(ancestor=False, retired=True)
        tallies.post(totals)


def _line(batch: Batch, number: int, start: Start) -> Result:
    # Rows with the same day and race are one race, also across imports, so that horses meet head to head.
    race = (
        f"{start.when.at:%F} {name_key(start.race)}"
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


def totals_of(batch: Batch, sign: int, **scopes: bool) -> tallies.Changes:
    needed = ("club", "horse", "rider", "stable", "season", "system", "race_class", "position", "earnings")
    lines: Any = batch.results.values_list(
        *(Result._meta.get_field(name).attname for name in needed), named=True
    )  # type: ignore[union-attr]
    return tallies.changes_for(lines.iterator(5000), sign, **scopes)


def revert_changes(batch: Batch) -> None:
    """Put back each field that the import changed, unless someone has changed it again since."""
    for model in (Horse, Rider):
        for pk, before, after in batch.changes.get(model.kind, []):
            for name, value in after.items():
                model.objects.filter(pk=pk, **{name: value}).update(**{name: before[name]})
    bonuses.recompute(
        batch.club, [pk for pk, _, after in batch.changes.get("horse", []) if "opening_bonus" in after]
    )


def sweep(batch: Batch) -> None:
    """Delete the rows of a batch that is not published. What has since been put to use stays."""
    _delete(batch.results.all())
    made = Horse._base_manager.filter(batch=batch)
    while True:  # Foals go before their parents.
        if not _delete(_unused(made)):
            break
    _delete(_unused(Rider._base_manager.filter(batch=batch)))
    _delete(_unused(Stable._base_manager.filter(batch=batch)))


def _unused(rows: QuerySet[Any]) -> QuerySet[Any]:
    for relation in rows.model._meta.get_fields(include_hidden=True):
        if relation.auto_created and not relation.concrete:
            rows = rows.filter(
                ~Exists(relation.related_model._base_manager.filter(**{relation.field.name: OuterRef("pk")}))
            )
    return rows


def _delete(rows: QuerySet[Any]) -> int:
    ids = list(rows.values_list("pk", flat=True))
    for chunk in _in_turns(ids):
        rows.model._base_manager.filter(pk__in=chunk).delete()
    return len(ids)
