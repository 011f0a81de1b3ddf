"""Writes to a club's history. Results, totals and bonuses always change together."""

from collections.abc import Sequence

from django.db import transaction

from clubs.models import Club, Role
from clubs.roles import Person, lock, require
from dice.errors import Refused
from stables import bonuses, careers, imported, tallies
from stables.models import Career, Horse, Result, Season


def current_season(club: Club) -> Season:
    return club.seasons.last() or lock(club.pk).seasons.get_or_create(name="First season")[0]


def add_race(*, club: Club, results: Sequence[Result]) -> None:
    """Enter one race's results. The caller has checked who may, and holds the club's lock."""
    Result.objects.bulk_create(results)
    _follow(club, results, +1)


def remove_race(*, club: Club, race_key: str) -> None:
    lines = Result.objects.filter(race_key=race_key)
    standing = list(lines.standing())
    lines.delete()
    _follow(club, standing, -1)


def void_race(*, club: Club, race_key: str, reason: str) -> None:
    lines = Result.objects.filter(race_key=race_key)
    standing = list(lines.standing())
    lines.update(void_reason=reason)
    _follow(club, standing, -1)


def _follow(club: Club, results: Sequence[Result], sign: int) -> None:
    tallies.post(tallies.changes_for(results, sign))
    bonuses.recompute(club, [result.horse_id for result in results if result.bonus_change is not None])
    if results:  # Totals cover a race that was run before they were imported.
        covering = Career.objects.filter(
            horse__in=[result.horse_id for result in results], since__gte=results[0].run_at
        )
        careers.recompute(club, set(covering.values_list("horse", flat=True)))


@transaction.atomic
def open_season(*, by: Person, club: Club, name: str, carries_bonus: bool) -> Season:
    require(by, club.pk, Role.STEWARD)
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
    by: Person,
    club: Club,
    name: str,
    public: bool,
    systems: Sequence[str],
    bonus_ceiling: int | None,
    time_zone: str = "",
) -> Club:
    require(by, club.pk, Role.STEWARD)
    club = lock(club.pk)
    ceilings = {club.bonus_ceiling, bonus_ceiling}
    club.name, club.public, club.systems, club.bonus_ceiling = name, public, list(systems), bonus_ceiling
    club.time_zone = time_zone or club.time_zone
    club.full_clean(exclude=["systems"])
    club.save()
    if len(ceilings) > 1:
        lower = min(ceiling for ceiling in ceilings if ceiling is not None)
        bonuses.recompute(
            club, list(Horse.objects.filter(club=club, bonus__gte=lower).values_list("pk", flat=True))
        )
    return club


@transaction.atomic
def set_opening_bonus(*, by: Person, horse: Horse, bonus: int) -> None:
    require(by, horse.club_id, Role.HOST)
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
def decide_bonus(*, by: Person, horse: Horse, seen: int, approve: bool) -> None:
    """Approve or decline the opening bonus that the host saw asked for."""
    require(by, horse.club_id, Role.HOST)
    lock(horse.club_id)
    if not Horse.objects.filter(pk=horse.pk, asked_bonus=seen).update(asked_bonus=None):
        raise Refused(f"The bonus asked for {horse} has changed since you saw it.")
    if approve:
        set_opening_bonus(by=by, horse=horse, bonus=seen)
