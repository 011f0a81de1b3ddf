"""From an invitation to an entered horse, in one step."""

from collections.abc import Mapping
from typing import Any

from django.db import transaction

from clubs.access import Actor, lock, require
from clubs.models import Role
from clubs.services import clubs
from dice.errors import Refused
from races.models import Entry, Race
from races.services import entries
from races.systems import RACING_SYSTEMS
from stables.models import Horse, Rider, Stable
from stables.names import search_key
from stables.services import horses, stables


@transaction.atomic
def enter_new_horse(
    *, actor: Actor, race: Race, horse: Mapping[str, Any], rider: Mapping[str, Any], invitation: str = ""
) -> Entry:
    """All of it or none: joining the club, a stable if they have none, the horse, any rider, and the entry."""
    club = race.club
    if invitation and actor.user and clubs.join(user=actor.user, token=invitation) != club:
        raise Refused("That invitation is to another club.")
    require(actor, club.pk, Role.OWNER)
    lock(club.pk)
    stable = Stable.objects.filter(club=club, owner=actor.user).order_by("pk").first() or stables.save_stable(
        actor=actor,
        club=club,
        values={
            "name": stables.free_name(club, f"{str(actor.user)[:45]}’s stable"),
            **stables.free_silks(club),
        },
    )
    # Someone who goes back to choose another race means the same horse and rider.
    own_horse = stable.horses.filter(name_key=search_key(horse["name"])).first() or horses.save_horse(
        actor=actor, horse=Horse(club=club, stable=stable), values=horse
    )
    own_rider = None
    if rider:
        own_rider = stable.riders.filter(name_key=search_key(rider["name"])).first() or horses.save_rider(
            actor=actor, rider=Rider(club=club, stable=stable), values=rider
        )
    needed = RACING_SYSTEMS[race.system].rider_figures
    return entries.enter(actor=actor, race=race, horse=own_horse, rider=own_rider if needed else None)
