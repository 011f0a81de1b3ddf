"""Opening and changing a stable."""

import random
from collections import Counter
from collections.abc import Mapping
from itertools import count
from typing import Any

from django.db import transaction

from clubs.access import OPERATOR, Actor, lock, require, role_of
from clubs.models import Club, Role
from dice.errors import Refused
from stables.access import require_keeper
from stables.bookkeeping.identity import set_fields
from stables.looks import random_silks
from stables.models import Stable
from stables.names import search_key, spelling


@transaction.atomic
def save_stable(
    *, actor: Actor, club: Club, stable: Stable | None = None, values: Mapping[str, Any]
) -> Stable:
    lock(club.pk)
    if stable is None:
        require(actor, club.pk, Role.OWNER)
        stable = Stable(club=club, owner_id=actor.user_id)
    else:
        stable = Stable.objects.get(pk=stable.pk, club=club)
        require_keeper(actor, stable)
    if "owner" in values:
        require(actor, club.pk, Role.STEWARD)
        if (
            values["owner"]
            and values["owner"].pk != stable.owner_id
            and not role_of(Actor(values["owner"]), club.pk)
        ):
            raise Refused(f"{values['owner']} is not a member of {club}.", field="owner")
    former = stable.name
    set_fields(stable, values)
    stable.batch = None
    if former != stable.name and _is_taken(club, stable.name, by_other_than=stable.pk):
        raise Refused(f"{club} already has a stable called “{stable.name}”.", field="name")
    stable.save()
    return stable


def _is_taken(club: Club, name: str, by_other_than: int | None = None) -> bool:
    # An import that is being written holds the names of its stables too.
    alike = Stable._base_manager.filter(club=club, name_key=search_key(name)).exclude(pk=by_other_than or 0)
    return spelling(name) in map(spelling, alike.values_list("name", flat=True))


def free_silks(club: Club) -> dict[str, str]:
    """At random, with a jacket that as few of the club's stables as possible wear."""
    worn = Counter(Stable.objects.filter(club=club).values_list("silk", flat=True))
    lot = random.SystemRandom()
    return min((random_silks(lot) for _ in range(50)), key=lambda silks: worn[silks["silk"]])


def free_name(club: Club, wanted: str) -> str:
    names = (wanted if number == 1 else f"{wanted} {number}" for number in count(1))
    return next(name for name in names if not _is_taken(club, name))


def club_stable(club: Club, mark: str, values: Mapping[str, Any]) -> Stable:
    """The club's own `house` or `corral` stable, made on first use under a name that is free."""
    stables = Stable._base_manager.filter(club=lock(club.pk))
    if found := stables.filter(**{mark: True}).first():
        return found
    return save_stable(
        actor=OPERATOR, club=club, values={**values, "name": free_name(club, values["name"]), mark: True}
    )
