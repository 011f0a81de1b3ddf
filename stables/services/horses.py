"""What owners and hosts do to a horse or a rider."""

from collections.abc import Mapping
from typing import Any, cast

from django.db import transaction
from django.db.models import ProtectedError
from django.utils import timezone

from clubs.access import Actor, lock, require, role_of
from clubs.models import Role
from dice.errors import Refused
from stables import looks
from stables.access import require_keeper
from stables.bookkeeping import bonuses, results
from stables.bookkeeping.identity import move, set_fields
from stables.bookkeeping.parents import set_parent
from stables.bookkeeping.results import current_season
from stables.models import Horse, HorseOrRider, Injury, Picture, Rider, Stable
from stables.selectors import pedigree


def _held[Kept: HorseOrRider](actor: Actor, horse_or_rider: Kept) -> Kept:
    """The horse or rider as it is now, once the club is locked and `by` is known to keep it."""
    lock(horse_or_rider.club_id)
    if horse_or_rider.pk:
        horse_or_rider = cast(Kept, type(horse_or_rider)._default_manager.get(pk=horse_or_rider.pk))
    require_keeper(actor, horse_or_rider.stable)
    horse_or_rider.batch = None  # Saved with the edit, so that undoing an import leaves it be.
    return horse_or_rider


@transaction.atomic
def save_rider(*, actor: Actor, rider: Rider, values: Mapping[str, Any]) -> Rider:
    rider = _held(actor, rider)
    set_fields(rider, values)
    rider.save()
    return rider


@transaction.atomic
def save_horse(*, actor: Actor, horse: Horse, values: Mapping[str, Any]) -> Horse:
    """`sire` and `dam` are names. An `opening_bonus` takes effect at once for a host, and otherwise awaits one."""
    horse, plain = _held(actor, horse), dict(values)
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
    set_fields(horse, plain)
    if not (shape := horse.shape or looks.shape_of(horse.species)):
        kinds = ", ".join(looks.SHAPES)
        raise Refused(f"Is “{horse.species}” equine? Choose the nearest kind: {kinds}.", field="shape")
    horse.shape = shape
    horse.opening_season = horse.opening_season or results.current_season(horse.club)
    horse.save()
    for side, name in parents.items():
        set_parent(horse, side, name)
    if parents and horse.sire_id and horse.sire_id == horse.dam_id:
        raise Refused(f"{horse.sire} cannot be both the sire and the dam.", field="dam")
    opening = horse.present_opening
    hosting = role_of(actor, horse.club_id) >= Role.HOST
    if bonus is not None and not (hosting and horse.asked_bonus is not None and bonus == opening):
        set_fields(horse, {"asked_bonus": None if bonus == opening else bonus})
    horse.save()
    if hosting and bonus is not None and bonus != opening:
        set_opening_bonus(actor=actor, horse=horse, bonus=bonus)
        horse.refresh_from_db()
    return horse


@transaction.atomic
def set_picture(*, actor: Actor, horse_or_rider: HorseOrRider, webp: bytes | None) -> None:
    """`webp` comes from `stables.pictures.shrink`."""
    horse_or_rider = _held(actor, horse_or_rider)
    Picture.objects.filter(pk=horse_or_rider.picture_id or 0).delete()
    horse_or_rider.picture = Picture.objects.create(webp=webp) if webp else None
    horse_or_rider.save(update_fields=["picture", "batch"])


@transaction.atomic
def save_with_picture(
    *,
    actor: Actor,
    horse_or_rider: Horse | Rider,
    values: Mapping[str, Any],
    webp: bytes | None,
    no_picture: bool,
) -> Horse | Rider:
    saved = (
        save_horse(actor=actor, horse=horse_or_rider, values=values)
        if isinstance(horse_or_rider, Horse)
        else save_rider(actor=actor, rider=horse_or_rider, values=values)
    )
    if webp or no_picture:
        set_picture(actor=actor, horse_or_rider=saved, webp=webp)
    return saved


@transaction.atomic
def retire(*, actor: Actor, horse_or_rider: HorseOrRider, retired: bool = True) -> None:
    horse_or_rider = _held(actor, horse_or_rider)
    horse_or_rider.retired = retired
    horse_or_rider.save(update_fields=["retired", "batch"])


@transaction.atomic
def delete(*, actor: Actor, horse_or_rider: HorseOrRider) -> None:
    horse_or_rider = _held(actor, horse_or_rider)
    try:
        horse_or_rider.delete()
    except ProtectedError as error:
        raise Refused(
            f"{horse_or_rider} has a record, or is in an entry or a pedigree, so can be retired but not deleted."
        ) from error
    Picture.objects.filter(pk=horse_or_rider.picture_id or 0).delete()


@transaction.atomic
def offer(*, actor: Actor, horse_or_rider: HorseOrRider, to: Stable | None) -> None:
    """Offer a transfer, or with None take the offer back."""
    horse_or_rider = _held(actor, horse_or_rider)
    if to and (to.club_id != horse_or_rider.club_id or to.pk == horse_or_rider.stable_id):
        raise Refused("Choose another stable in this club.", field="to")
    horse_or_rider.offered_to = to
    horse_or_rider.save(update_fields=["offered_to", "batch"])


@transaction.atomic
def answer_offer(*, actor: Actor, horse_or_rider: HorseOrRider, accept: bool) -> None:
    lock(horse_or_rider.club_id)
    horse_or_rider.refresh_from_db()
    if horse_or_rider.offered_to is None:
        raise Refused(f"{horse_or_rider} is not on offer.")
    require_keeper(actor, horse_or_rider.offered_to)
    if accept:
        move(horse_or_rider, horse_or_rider.offered_to)
    else:
        horse_or_rider.offered_to = None
        horse_or_rider.save(update_fields=["offered_to"])


@transaction.atomic
def heal(*, actor: Actor, injury: Injury) -> None:
    patient: HorseOrRider | None = injury.horse or injury.rider
    assert patient
    lock(patient.club_id)
    patient.refresh_from_db()
    if role_of(actor, patient.club_id) < Role.HOST:
        require_keeper(actor, patient.stable)
    if Injury.objects.filter(pk=injury.pk, healed_at=None).update(healed_at=timezone.now()):
        patient.healings += 1
        patient.save(update_fields=["healings"])


@transaction.atomic
def set_opening_bonus(*, actor: Actor, horse: Horse, bonus: int) -> None:
    require(actor, horse.club_id, Role.HOST)
    club = lock(horse.club_id)
    Horse._meta.get_field("opening_bonus").run_validators(bonus)
    horse = Horse.objects.get(pk=horse.pk)
    if not horse.results.standing().filter(bonus_change__isnull=False).exists():
        # It opens now, so that an earlier season's fresh start does not wipe its bonus.
        horse.opening_bonus, horse.opening_season, horse.later_openings = bonus, current_season(club), {}
    elif fresh := horse.fresh_start_id:
        horse.later_openings[str(fresh)] = bonus
    else:
        horse.opening_bonus = bonus
    horse.asked_bonus = horse.batch = None
    horse.save()
    bonuses.recompute(club, [horse.pk])


@transaction.atomic
def decide_bonus(*, actor: Actor, horse: Horse, seen: int, approve: bool) -> None:
    """Approve or decline the opening bonus that the host saw asked for."""
    require(actor, horse.club_id, Role.HOST)
    lock(horse.club_id)
    if not Horse.objects.filter(pk=horse.pk, asked_bonus=seen).update(asked_bonus=None):
        raise Refused(f"The bonus asked for {horse} has changed since you saw it.")
    if approve:
        set_opening_bonus(actor=actor, horse=horse, bonus=seen)
