"""Making and changing a championship."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any

from django.db import transaction

from clubs.access import Actor, lock, require
from clubs.models import Club, Role
from dice.errors import Refused
from races.models import Championship, Leg, Race
from races.rules.championship import MOST_RUNNERS
from races.services.standings import settle

MOST_LEGS = 100
MOST_POINTS = 1000


def _check_points(points: Sequence[int]) -> None:
    if not 1 <= len(points) <= MOST_RUNNERS or not all(0 <= figure <= MOST_POINTS for figure in points):
        raise Refused(
            f"Give the points for 1 to {MOST_RUNNERS} places, each from 0 to {MOST_POINTS:,}.", field="points"
        )
    if any(later > earlier for earlier, later in pairwise(points)):
        raise Refused("A lower place cannot get more points than a higher one.", field="points")


@transaction.atomic
def save_championship(
    *,
    actor: Actor,
    club: Club,
    championship: Championship | None = None,
    values: Mapping[str, Any],
    legs: Mapping[Race, bool | None] | None = None,
) -> Championship:
    """`legs` has the races to change: whether each counts double, or None if it is not to count."""
    require(actor, club.pk, Role.HOST)
    lock(club.pk)
    championship = club.championships.get(pk=championship.pk) if championship else Championship(club=club)
    for name, value in values.items():
        setattr(championship, name, value)
    _check_points(championship.points)
    championship.full_clean()
    championship.save()
    for race, double in (legs or {}).items():
        if not club.races.filter(pk=race.pk).exists():
            raise Refused(f"{race} is not one of this club's races.")
        if double is None:
            championship.legs.filter(race=race).delete()
        else:
            Leg.objects.update_or_create(championship=championship, race=race, defaults={"double": double})
    if championship.legs.count() > MOST_LEGS:
        raise Refused(f"A championship has at most {MOST_LEGS} races.")
    settle(championship)
    return championship


@transaction.atomic
def delete_championship(*, actor: Actor, championship: Championship) -> None:
    """Its races and their results stay. One that has a champion is part of the club's history."""
    require(actor, championship.club_id, Role.HOST)
    lock(championship.club_id)
    if championship.titles.exists():
        require(actor, championship.club_id, Role.STEWARD)
    championship.delete()
