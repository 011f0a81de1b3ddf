"""Two records of one horse made into one."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date

from django.db import IntegrityError, transaction
from django.db.models import Q, QuerySet

from clubs.access import Actor, lock, require
from clubs.models import Club, Role
from dice.errors import Refused
from stables.bookkeeping import bonuses, careers, imported
from stables.bookkeeping.identity import remember
from stables.models import Alias, Batch, EarlierRecord, Horse, ImportedRow, Move, Picture, Result, Tally
from stables.names import spelling
from stables.selectors import identity, pedigree
from stables.selectors.records import with_records
from stables.services.importing import require_no_import
from stables.signals import horses_merged

DETAILS = (
    "species",
    "sex",
    "coat",
    "birth_year",
    "sire_id",
    "dam_id",
    "body",
    "agility",
    "control",
    "threat",
    "picture_id",
)
"""What the horse that stays takes from the other, where it has none of its own."""


@dataclass
class Merged:
    horse: Horse
    record: Tally
    doubles: Sequence[Result]
    """The starts that both records had, and that now count once."""
    clashes: Sequence[Result]
    """Races in which the two finished in different places, which suggests two horses."""

    @property
    def guessed(self) -> bool:
        return any(_is_vague(line) for line in self.doubles)


def _is_vague(line: Result) -> bool:
    return not line.race_name and line.precision not in ("", "day")


def preview(*, actor: Actor, keep: Horse, twin: Horse, undated: bool) -> Merged:
    with transaction.atomic():
        merged = merge(actor=actor, keep=keep, twin=twin, undated=undated)
        transaction.set_rollback(True)
    return merged


@transaction.atomic
def merge(*, actor: Actor, keep: Horse, twin: Horse, undated: bool = True) -> Merged:
    """`twin` goes. With `undated`, like results that have no date or race count once too."""
    require(actor, keep.club_id, Role.STEWARD)
    club = lock(keep.club_id)
    require_no_import(club)
    both = Horse.objects.filter(club=club).in_bulk([keep.pk, twin.pk])
    if len(both) < 2:
        raise Refused("Choose two different horses of this club.")
    keep, twin = both[keep.pk], both[twin.pk]
    if pedigree.descends(keep, twin) or pedigree.descends(twin, keep):
        raise Refused("One of them is in the other's pedigree. Put that right first.")

    pairs, clashes = _doubles(club, keep.results.shown(), twin.results.shown(), undated=undated)
    # A double that has been deleted by hand must not come back if the deletion is undone.
    paired, buried = [line.pk for pair in pairs for line in pair], []
    for one, other in ((keep, twin), (twin, keep)):
        if deleted := other.results.filter(deleted=True, batch__state=Batch.State.DONE):
            single = [line for line in one.results.shown() if line.pk not in paired]
            buried += _doubles(club, single, deleted, undated=undated)[0]
    with imported.recounting(club, Result.objects.filter(horse__in=[keep.pk, twin.pk])):
        for stays, goes in pairs + buried:
            _count_once(stays, goes)
        _put_fuller_totals_last(keep, twin)
        _repoint(twin, keep)
    careers.recompute(club, [keep.pk, twin.pk])
    _take_over(club, keep, twin)
    bonuses.recompute(club, [keep.pk])
    keep.refresh_from_db()
    horses_merged.send(Horse, horse=keep)
    return Merged(keep, with_records([keep])[0][1], [stays for stays, _ in pairs], clashes)


def _versions(line: Result) -> QuerySet[Result]:
    first = line.first_id or line.pk
    return Result.objects.filter(Q(pk=first) | Q(club_id=line.club_id, first_id=first))


def _count_once(stays: Result, goes: Result) -> None:
    """The imports that listed one now list the other, which takes any detail that it lacked."""
    own, theirs = _versions(stays), _versions(goes)
    like = own.filter(position=goes.position, earnings=goes.earnings, deleted=False).first() or stays
    ImportedRow.objects.filter(result_id__in=theirs.filter(deleted=True).values("pk")).delete()
    ImportedRow.objects.filter(result_id__in=theirs.values("pk")).update(result_id=like.pk)
    theirs.delete()
    if stays.batch_id:
        details = {
            name: getattr(stays, name) or getattr(goes, name)
            for name in ("earnings", "rider_id", "field_size")
        }
        own.filter(pk=stays.pk).update(**details)
        imported.assign_to_best_import(own)
        if stays.first_id:
            imported.choose_among(own)


def _put_fuller_totals_last(keep: Horse, twin: Horse) -> None:
    """The latest totals hold, and of two horses' that should be those with more starts."""
    claimed = list(careers.claims([keep.pk, twin.pk]).values())
    for career in max(claimed, key=lambda own: own[-1].counts) if len(claimed) == 2 else ():
        career.delete()
        career.save()


def _doubles(
    club: Club, kept: Iterable[Result], others: Iterable[Result], *, undated: bool
) -> tuple[list[tuple[Result, Result]], list[Result]]:
    """Each start that both have, as the result that stays and the imported one that goes."""

    def days(line: Result) -> set[date]:
        # Version 0.1.0 exported a race under its day in UTC.
        return {line.run_at.date()} | ({club.day_of(line.run_at)} if not line.precision else set())

    own: defaultdict[tuple[date, str], list[Result]] = defaultdict(list)
    for line in kept:
        for day in days(line):
            own[day, spelling(line.race_name)].append(line)
    pairs, clashes, taken = [], [], set()
    for line in others:
        if _is_vague(line) and not undated:
            continue
        alike = [
            other
            for day in days(line)
            for other in own[day, spelling(line.race_name)]
            if other.pk not in taken and (other.batch_id or line.batch_id)
        ]
        if same := next((other for other in alike if other.position == line.position), None):
            taken.add(same.pk)
            pairs.append((same, line) if line.batch_id else (line, same))
        elif alike and line.race_name and line.precision in ("", "day"):
            clashes.append(line)
    return pairs, clashes


def _repoint(twin: Horse, keep: Horse) -> None:
    """All that refers to the twin, in any app."""
    for relation in Horse._meta.related_objects:
        model, field = relation.related_model, relation.field.name
        if model is EarlierRecord or (relation.name == "load_sheet" and hasattr(keep, "load_sheet")):
            continue
        try:
            with transaction.atomic():
                model._base_manager.filter(**{field: twin}).update(**{field: keep})
        except IntegrityError as error:
            what = "have both been broncs" if relation.one_to_one else "are both in one race here"
            raise Refused(f"{keep} and {twin} {what}, so they are two horses.") from error


def _take_over(club: Club, keep: Horse, twin: Horse) -> None:
    """The twin's names, ids, stables and details."""
    its = {"club": club, "kind": "horse", "subject_id": twin.pk}
    for text, is_id in [
        (twin.name, False),
        (f"{identity.id_prefix(club)}{twin.pk}", True),
        *([(twin.ref, True)] if twin.ref else []),
        *Alias.objects.filter(**its).values_list("text", "is_id"),
    ]:
        remember(keep, text, is_id=is_id)
    Alias.objects.filter(**its).delete()
    Move.objects.filter(**its).update(subject_id=keep.pk)

    for name in DETAILS:
        if getattr(keep, name) in (None, ""):
            setattr(keep, name, getattr(twin, name))
    if keep.species == twin.species:
        keep.shape = twin.shape if keep.shape in ("", "horse") else keep.shape
    if keep.sire_id == keep.dam_id:
        keep.dam_id = None
    if not (keep.opening_bonus or keep.later_openings):
        keep.opening_bonus, keep.opening_season_id = twin.opening_bonus, twin.opening_season_id
        keep.later_openings = twin.later_openings
    if keep.ancestor and not twin.ancestor:
        keep.ancestor, keep.retired, keep.stable_id = False, twin.retired, twin.stable_id
    keep.notes = "\n\n".join(dict.fromkeys(filter(None, (keep.notes, twin.notes))))[:4000]
    keep.unbroken, keep.batch = keep.unbroken or twin.unbroken, None
    twin.delete()
    Picture.objects.filter(pk=twin.picture_id or 0).exclude(pk=keep.picture_id or 0).delete()
    keep.save()
