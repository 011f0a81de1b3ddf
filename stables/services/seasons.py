"""A club's seasons, which its totals and bonuses follow, and its settings."""

from collections.abc import Sequence

from django.db import transaction

from clubs.access import Actor, lock, require
from clubs.models import Club, Role
from dice.errors import Refused
from stables.bookkeeping import imported
from stables.bookkeeping.results import current_season
from stables.models import Horse, Result, Season


def season_now(club: Club) -> Season:
    """The first is opened when something first needs it."""
    return current_season(club)


@transaction.atomic
def open_season(*, actor: Actor, club: Club, name: str, carries_bonus: bool) -> Season:
    require(actor, club.pk, Role.STEWARD)
    current_season(lock(club.pk))
    if club.seasons.filter(name=name).exists():
        raise Refused(f"There is already a season called “{name}”.", field="name")
    season = Season(club=club, name=name, carries_bonus=carries_bonus)
    season.full_clean()
    season.save()
    ahead = Result.objects.filter(
        batch__club=club, precision="day", run_at__date__gt=club.day_of(season.opened_at)
    )
    with imported.recounting(club, ahead):
        ahead.update(season=season)
    if not carries_bonus:
        Horse.objects.filter(club=club).exclude(bonus=0).update(bonus=0)
    return season


@transaction.atomic
def change_settings(
    *,
    actor: Actor,
    club: Club,
    name: str,
    public: bool,
    systems: Sequence[str],
    time_zone: str = "",
    currency: str = "",
    approves_entries: bool | None = None,
) -> Club:
    require(actor, club.pk, Role.STEWARD)
    club = lock(club.pk)
    club.name, club.public, club.systems = name, public, list(systems)
    club.time_zone, club.currency = time_zone or club.time_zone, currency or club.currency
    club.approves_entries = club.approves_entries if approves_entries is None else approves_entries
    club.full_clean(exclude=["systems"])
    club.save()
    return club
