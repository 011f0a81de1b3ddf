"""Takes an import back: what nothing else vouches for goes, and the rest is kept until nothing does."""

from collections import Counter, defaultdict
from itertools import batched
from typing import Any

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from clubs.access import lock
from dice.errors import counted
from stables.bookkeeping import bonuses
from stables.models import Batch, Career, Horse, ImportedRow, Result, Rider, Stable
from stables.selectors import pedigree
from stables.sheets.columns import FIELDS
from stables.sheets.sheet import LISTED
from stables.sheets.writing import CHUNK, paced_chunks

DONE = Batch.State.DONE
MODELS = (Horse, Rider, Stable)
FIELDS_OF = {
    "bonus": ("opening_bonus", "opening_season_id", "asked_bonus"),
    "status": ("retired", "ancestor"),
    "sire": ("sire_id",),
    "dam": ("dam_id",),
}
"""Those of a column that has not one field of its own name."""


def revert_changes(batch: Batch, within: QuerySet[Stable] | None) -> None:
    """Put back each field that the import changed, unless someone has changed it again since.

    One that another import vouches for stays in `batch.changes`, to be put back when that import has gone.
    """
    opened = [pk for pk, _, after in batch.changes.get("horse", []) if "opening_bonus" in after]
    for model in (Horse, Rider):
        rows: QuerySet[Any] = (
            model.objects.all() if within is None else model.objects.filter(stable__in=within)
        )
        stated, waiting = _stated_later(batch, model) if batch.changes.get(model.kind) else {}, []
        for changes in batched(batch.changes.get(model.kind, []), CHUNK):
            found = rows.in_bulk([pk for pk, _, _ in changes])
            for pk, before, after in changes:
                if row := found.get(pk):
                    unchanged = {name for name in after if getattr(row, name) == after[name]}
                    held = unchanged & stated.get(pk, set())
                    if before.get("ancestor") and "ancestor" in unchanged:
                        edited = {"batch_id"} & after.keys() - unchanged
                        if edited or _has_been_used(row):
                            held |= edited | (unchanged & {"ancestor", "stable_id"})
                    if "opening_bonus" in unchanged and row.entries.exclude(stable=None).exists():
                        held |= unchanged & {"opening_bonus", "opening_season_id"}  # It has raced on it.
                    back = {
                        name: before[name] for name in unchanged - held if _can_be(row, name, before[name])
                    }
                    if "opening_bonus" not in back:
                        back.pop("opening_season_id", None)
                    model.objects.filter(pk=pk).update(**back)
                    if held:
                        waiting.append(
                            [pk, *({name: values[name] for name in held} for values in (before, after))]
                        )
        batch.changes[model.kind] = waiting
    batch.save(update_fields=["changes"])
    bonuses.recompute(batch.club, opened)


def _has_been_used(horse: Horse) -> bool:
    """For more than a name in pedigrees."""
    counted_in = horse.results.shown().exists() or horse.careers.filter(batch__state=DONE).exists()
    others = (use for use in _uses(Horse) if use.related_model not in (Horse, Result, Career))
    return counted_in or any(
        use.related_model._base_manager.filter(**{use.field.name: horse}).exists() for use in others
    )


def _stated_later(batch: Batch, model: type[Horse] | type[Rider]) -> dict[int, set[str]]:
    """For each horse or rider, the fields that a later sheet, which still stands, has a column for."""
    stated: defaultdict[int, set[str]] = defaultdict(set)
    for later in batch.club.batches.filter(state=DONE, kind=f"{model.kind}s", pk__gt=batch.pk).defer(
        "changes"
    ):
        columns = [column for _, column, _ in later.preview.get("columns", [])]
        fields = {name for column in columns for name in FIELDS_OF.get(column, [FIELDS.get(column, column)])}
        for pk in later.rows.values_list("subject_id", flat=True):
            stated[pk] |= fields
    return stated


def _can_be(row: Any, name: str, value: Any) -> bool:
    """Whether an old value still makes sense, after all that has happened since."""
    if name.endswith("_id") and value:
        target = row._meta.get_field(name).related_model._base_manager.filter(pk=value).first()
        return bool(target) and not (isinstance(target, Horse) and pedigree.descends(target, row))
    return True


def delete_rows(batch: Batch) -> Counter[str]:
    """Delete the rows of a batch that is not published, and count them. What has since been put to use stays."""
    # A correction that goes, or a result whose correction stays, is no start the fewer.
    _delete(
        batch,
        batch.results.filter(Q(first_id__isnull=False) | Q(pk__in=_corrections(batch).values("first_id"))),
    )
    removed = Counter(
        {"result": _delete(batch, batch.results.all()), "total": _delete(batch, batch.careers.all())}
    )
    if batch.state != Batch.State.UNDONE:  # An undone import still tells what its rows meant.
        _delete(batch, batch.rows.all())
    for model in MODELS:
        while gone := _delete(batch, _unused(batch, model._base_manager.filter(batch=batch))):
            removed[model.kind] += gone  # Foals go before their parents.
    return removed


def _corrections(batch: Batch) -> QuerySet[Result]:
    """The later versions that stand of the results that this import listed."""
    return Result.objects.shown().filter(club_id=batch.club_id, first_id__in=batch.rows.values("result_id"))


def _uses(model: Any) -> list[Any]:
    """A horse's secret Strength is part of it, and no use."""
    return [
        relation
        for relation in model._meta.get_fields(include_hidden=True)
        if relation.auto_created and not relation.concrete and relation.name != "bronc"
    ]


def _listings(batch: Batch, model: Any) -> QuerySet[ImportedRow]:
    listing = batch.club.batches.filter(state=DONE, kind=f"{model.kind}s")
    return ImportedRow.objects.filter(batch__in=listing.values("pk"))


def _unused(batch: Batch, rows: QuerySet[Any]) -> QuerySet[Any]:
    for relation in _uses(rows.model):
        using = relation.related_model._base_manager.filter(**{relation.field.name: OuterRef("pk")})
        rows = rows.filter(~Exists(using))
    return rows.exclude(pk__in=_listings(batch, rows.model).values("subject_id"))


def _delete(batch: Batch, rows: QuerySet[Any]) -> int:
    deleted = 0
    for chunk in paced_chunks(list(rows.values_list("pk", flat=True))):
        with transaction.atomic():
            if not batch.if_still_claimed().update(touched_at=timezone.now()):
                return 0
            lock(batch.club_id)
            # Asked again, as one may be in use by now.
            deleted += rows.filter(pk__in=chunk).delete()[1].get(rows.model._meta.label, 0)
    return deleted


def kept(batch: Batch) -> list[str]:
    """What is left of an undone import, and why."""
    others = (
        Result.objects.filter(pk__in=batch.rows.values("result_id")).exclude(batch=None).exclude(batch=batch)
    )
    lines = [
        f"{count:,} result{'s' * (count > 1)}, which “{name}” lists too"
        for name, count in Counter(others.values_list("batch__name", flat=True)).items()
    ]
    if corrected := _corrections(batch).count():
        lines.append(f"{counted(corrected, 'result')} that someone has since corrected")
    for model in MODELS:
        added = batch.changes.get("added", {}).get(model.kind, [])
        left = [
            model.objects.filter(batch=batch),
            *(model.objects.filter(pk__in=ids) for ids in batched(added, CHUNK)),
        ]
        rows: dict[int, Any] = {row.pk: row for some in left for row in some[:LISTED]}
        lines += [
            f"The {model.kind} {row}, {'who' if model is Rider else 'which'} {_why_kept(batch, row)}"
            for row in list(rows.values())[:LISTED]
        ]
    for model in (Horse, Rider):
        changes = {pk: after for pk, _, after in batch.changes.get(model.kind, [])[:LISTED]}
        for row in model.objects.filter(pk__in=changes):
            fields = ", ".join(
                name.removesuffix("_id").replace("_", " ")
                for name in changes[row.pk]
                if name not in ("batch_id", "opening_season_id")
            )
            lines.append(f"The changes to {row} ({fields}), which a later import or use relies on")
    return lines


def _why_kept(batch: Batch, row: Any) -> str:
    words = {
        "result": "has other results",
        "entry": "has been entered in a race",
        "horse": "is in a pedigree",
    }
    words |= dict.fromkeys(("career", "earlierrecord"), "has career totals")
    if isinstance(row, Stable):
        words |= {"horse": "has horses", "rider": "has riders", "batch": "has had imports of its own"}
    for relation in _uses(type(row)):
        if relation.related_model._base_manager.filter(**{relation.field.name: row}).exists():
            return words.get(relation.related_model._meta.model_name, "is in use")
    if _listings(batch, type(row)).filter(subject_id=row.pk).exists():
        return "is in another import too"
    return "has been edited or has changed hands"
