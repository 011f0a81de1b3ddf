"""The guard on every change to a race's runners or settings."""

from clubs.access import lock
from dice.errors import Refused
from live.services import rooms
from races.models import Race


def not_started(race: Race) -> Race:
    """The race as it is now, with its club locked, for a change that the card's room should show."""
    lock(race.club_id)
    race = Race.objects.select_related("card", "club").get(pk=race.pk)
    if race.game_id:
        raise Refused(f"{race} has started, so its runners and settings are fixed.")
    rooms.changed(race.card.room_id)
    return race
