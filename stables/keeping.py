"""Keeping a stable: its silks, and its horses and riders."""

from collections.abc import Mapping
from itertools import count
from typing import IO, Any, cast

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import ProtectedError, Q, QuerySet
from django.utils import timezone

from clubs.models import Club, Role
from clubs.roles import OPERATOR, Person, lock, require, role_of
from dice.errors import Refused
from dice.rules import clean_name
from stables import history, identity, looks, pedigree, pictures
from stables.models import Horse, Injury, Picture, Resident, Rider, Stable
from stables.models.yard import Named
from stables.names import search_key, spelling


def kept_by(person: Person, club_id: int) -> QuerySet[Stable]:
    """Owners keep their own stables, hosts also those with no owner, and stewards all."""
    stables, role = Stable.objects.filter(club_id=club_id), role_of(person, club_id)
    if role == Role.STEWARD:
        return stables
    if not role:
        return stables.none()
    return stables.filter(
        Q(owner_id=person.pk) | Q(owner=None) if role == Role.HOST else Q(owner_id=person.pk)
    )


def keeps(person: Person, stable: Stable) -> bool:
    return kept_by(person, stable.club_id).filter(pk=stable.pk).exists()


def require_keeper(person: Person, stable: Stable) -> None:
    if not keeps(person, stable):
        raise PermissionDenied(f"Only the owner of {stable} can do that.")


def fill(subject: Named, values: Mapping[str, Any]) -> None:
    """Set fields and check them, without saving. A name that it leaves is remembered."""
    former = subject.name if subject.pk else ""
    for name, value in values.items():
        setattr(subject, name, value)
    try:
        subject.name = clean_name(subject.name)
    except ValueError as error:
        raise Refused(f"The name {error}.", field="name") from error
    subject.name_key = search_key(subject.name)
    if former and spelling(former) != spelling(subject.name):
        identity.remember(subject, former)
    subject.clean_fields(exclude=[field.name for field in subject._meta.fields if field.is_relation])


@transaction.atomic
def save_stable(*, by: Person, club: Club, stable: Stable | None = None, values: Mapping[str, Any]) -> Stable:
    lock(club.pk)
    if stable is None:
        require(by, club.pk, Role.OWNER)
        stable = Stable(club=club, owner_id=by.pk)
    else:
        stable = Stable.objects.get(pk=stable.pk, club=club)
        require_keeper(by, stable)
    if "owner" in values:
        require(by, club.pk, Role.STEWARD)
        if (
            values["owner"]
            and values["owner"].pk != stable.owner_id
            and not role_of(values["owner"], club.pk)
        ):
            raise Refused(f"{values['owner']} is not a member of {club}.", field="owner")
    former = stable.name
    fill(stable, values)
    stable.batch = None
    if former != stable.name and _is_taken(club, stable.name, by_other_than=stable.pk):
        raise Refused(f"{club} already has a stable called “{stable.name}”.", field="name")
    stable.save()
    return stable


def _is_taken(club: Club, name: str, by_other_than: int | None = None) -> bool:
    # An import that is being written holds the names of its stables too.
    alike = Stable._base_manager.filter(club=club, name_key=search_key(name)).exclude(pk=by_other_than or 0)
    return spelling(name) in map(spelling, alike.values_list("name", flat=True))


def club_stable(club: Club, mark: str, values: Mapping[str, Any]) -> Stable:
    """The club's own `house` or `corral` stable, made on first use under a name that is free."""
    stables = Stable._base_manager.filter(club=lock(club.pk))
    if found := stables.filter(**{mark: True}).first():
        return found
    names = (values["name"] if number == 1 else f"{values['name']} {number}" for number in count(1))
    name = next(name for name in names if not _is_taken(club, name))
    return save_stable(by=OPERATOR, club=club, values={**values, "name": name, mark: True})


def _held[Kept: Resident](by: Person, resident: Kept) -> Kept:
    """The horse or rider as it is now, once the club is locked and `by` is known to keep it."""
    lock(resident.club_id)
    if resident.pk:
        resident = cast(Kept, type(resident)._default_manager.get(pk=resident.pk))
    require_keeper(by, resident.stable)
    resident.batch = None  # Saved with the edit, so that undoing an import leaves it be.
    return resident


@transaction.atomic
def save_rider(*, by: Person, rider: Rider, values: Mapping[str, Any]) -> Rider:
    rider = _held(by, rider)
    fill(rider, values)
    rider.save()
    return rider


@transaction.atomic
def save_horse(*, by: Person, horse: Horse, values: Mapping[str, Any]) -> Horse:
    """`sire` and `dam` are names. An `opening_bonus` takes effect at once for a host, and otherwise awaits one."""
    horse, plain = _held(by, horse), dict(values)
    bonus = plain.pop("opening_bonus", None)
    parents = {side: plain.pop(side) for side in ("sire", "dam") if side in plain}
    if not horse.pk and (named := pedigree.awaited(horse, plain.get("name", ""), parents.values())):
        # A name in a pedigree becomes the real horse, and keeps whatever the form leaves empty.
        named.stable, named.ancestor, named.retired, named.batch = horse.stable, False, False, None
        named.shape, named.opening_season = named.shape if named.species else "", None
        horse, parents = named, {side: name for side, name in parents.items() if name}
        plain = {name: value for name, value in plain.items() if value not in (None, "")}
    if plain.get("species", horse.species) != horse.species:
        plain.setdefault("shape", "")
    fill(horse, plain)
    if not (shape := horse.shape or looks.shape_of(horse.species)):
        raise Refused(f"Is “{horse.species}” equine? Choose the nearest kind.", field="shape")
    horse.shape = shape
    horse.opening_season = horse.opening_season or history.current_season(horse.club)
    horse.save()
    for side, name in parents.items():
        pedigree.set_parent(horse, side, name)
    if parents and horse.sire_id and horse.sire_id == horse.dam_id:
        raise Refused(f"{horse.sire} cannot be both the sire and the dam.", field="dam")
    opening = horse.present_opening
    hosting = role_of(by, horse.club_id) >= Role.HOST
    if bonus is not None and not (hosting and horse.asked_bonus is not None and bonus == opening):
        fill(horse, {"asked_bonus": None if bonus == opening else bonus})
    horse.save()
    if hosting and bonus is not None and bonus != opening:
        history.set_opening_bonus(by=by, horse=horse, bonus=bonus)
        horse.refresh_from_db()
    return horse


@transaction.atomic
def set_picture(*, by: Person, resident: Resident, upload: IO[bytes] | None) -> None:
    webp = pictures.shrink(upload) if upload else None
    resident = _held(by, resident)
    Picture.objects.filter(pk=resident.picture_id or 0).delete()
    resident.picture = Picture.objects.create(webp=webp) if webp else None
    resident.save(update_fields=["picture", "batch"])


@transaction.atomic
def retire(*, by: Person, resident: Resident, retired: bool = True) -> None:
    resident = _held(by, resident)
    resident.retired = retired
    resident.save(update_fields=["retired", "batch"])


@transaction.atomic
def delete(*, by: Person, resident: Resident) -> None:
    resident = _held(by, resident)
    try:
        resident.delete()
    except ProtectedError as error:
        raise Refused(
            f"{resident} has a record, or is in an entry or a pedigree, so can be retired but not deleted."
        ) from error
    Picture.objects.filter(pk=resident.picture_id or 0).delete()


@transaction.atomic
def offer(*, by: Person, resident: Resident, to: Stable | None) -> None:
    """Offer a transfer, or with None take the offer back."""
    resident = _held(by, resident)
    if to and (to.club_id != resident.club_id or to.pk == resident.stable_id):
        raise Refused("Choose another stable in this club.", field="to")
    resident.offered_to = to
    resident.save(update_fields=["offered_to", "batch"])


@transaction.atomic
def answer_offer(*, by: Person, resident: Resident, accept: bool) -> None:
    lock(resident.club_id)
    resident.refresh_from_db()
    if resident.offered_to is None:
        raise Refused(f"{resident} is not on offer.")
    require_keeper(by, resident.offered_to)
    if accept:
        identity.move(resident, resident.offered_to)
    else:
        resident.offered_to = None
        resident.save(update_fields=["offered_to"])


@transaction.atomic
def heal(*, by: Person, injury: Injury) -> None:
    patient: Resident | None = injury.horse or injury.rider
    assert patient
    lock(patient.club_id)
    patient.refresh_from_db()
    if role_of(by, patient.club_id) < Role.HOST:
        require_keeper(by, patient.stable)
    if Injury.objects.filter(pk=injury.pk, healed_at=None).update(healed_at=timezone.now()):
        patient.healings += 1
        patient.save(update_fields=["healings"])
