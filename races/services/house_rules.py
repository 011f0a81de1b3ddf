"""Changing a club's house rules."""

from collections.abc import Mapping
from typing import Any

from django.db import transaction

from clubs.access import Actor, lock, require
from clubs.models import Club, Role
from dice.rules import parse
from races.rules.house import HouseRules
from stables.bookkeeping import bonuses
from stables.limits import floor_in


@transaction.atomic
def change(*, actor: Actor, club: Club, values: Mapping[str, Any]) -> Club:
    """`values` are keys of `HouseRules`, and `bonus_ceiling`. A rule that they leave out stays as it is."""
    require(actor, club.pk, Role.STEWARD)
    club, rules = lock(club.pk), dict(values)
    floor, ceiling = floor_in(club.house_rules), club.bonus_ceiling
    club.bonus_ceiling = rules.pop("bonus_ceiling", ceiling)
    club.house_rules = parse(HouseRules, club.house_rules | rules, "House rules").model_dump(mode="json")
    club.full_clean(exclude=["systems"])
    club.save(update_fields=["house_rules", "bonus_ceiling"])
    bonuses.follow_limits(club, old_floor=floor, old_ceiling=ceiling)
    return club
