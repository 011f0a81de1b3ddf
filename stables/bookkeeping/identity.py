"""A horse, rider or stable is the same one after a rename or a transfer."""

from collections.abc import Mapping
from typing import Any

from django.db.models import F

from dice.errors import Refused
from dice.rules import clean_name
from stables.limits import floor_in
from stables.models import Alias, HorseOrRider, Move, Stable
from stables.models.horses import Named
from stables.names import search_key, spelling


def remember(subject: Named, text: str, *, is_id: bool = False) -> None:
    Alias.objects.get_or_create(
        club_id=subject.club_id, kind=subject.kind, subject_id=subject.pk, text=text, is_id=is_id
    )


def move(horse_or_rider: HorseOrRider, to: Stable) -> None:
    """The one way in which a horse or rider changes stable. The caller has checked who may, and holds the lock."""
    if to.pk != horse_or_rider.stable_id:
        Move.objects.create(
            club_id=horse_or_rider.club_id,
            kind=horse_or_rider.kind,
            subject_id=horse_or_rider.pk,
            left_id=horse_or_rider.stable_id,
        )
    horse_or_rider.stable, horse_or_rider.offered_to, horse_or_rider.batch = to, None, None
    horse_or_rider.save(update_fields=["stable", "offered_to", "batch"])
    # In a race that is still to start, a horse and rider who are now in different stables part company.
    entries = horse_or_rider.entries.filter(race__game=None, rider__isnull=False)  # type: ignore[attr-defined]
    entries.exclude(rider__stable=F("horse__stable")).update(rider=None)


def set_fields(subject: Named, values: Mapping[str, Any]) -> None:
    """Set fields and check them, without saving. A name that it leaves is remembered."""
    former = subject.name if subject.pk else ""
    if (asked := values.get("asked_bonus")) is not None and asked != getattr(subject, "asked_bonus", None):
        floor = floor_in(subject.club.house_rules)
        if asked < floor:
            raise Refused(
                f"The club's lowest bonus is {floor}, so {asked} is too low.", field="opening_bonus"
            )
    for name, value in values.items():
        setattr(subject, name, value)
    try:
        subject.name = clean_name(subject.name)
    except ValueError as error:
        raise Refused(f"The name {error}.", field="name") from error
    subject.name_key = search_key(subject.name)
    if former and spelling(former) != spelling(subject.name):
        remember(subject, former)
    subject.clean_fields(exclude=[field.name for field in subject._meta.fields if field.is_relation])
