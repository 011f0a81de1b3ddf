"""The stats that players give their own runners, and the limits that a room's host sets on them."""

import random
from collections.abc import Collection, Mapping
from typing import Any, NamedTuple

from dice.errors import Refused
from dice.rules import Stored
from live.forms import limits
from live.models import Player, Room
from races.systems.base import AnyRacingSystem

TOTAL = "total"


class Stat(NamedTuple):
    label: str
    least: int
    most: int


def stats_of(system: AnyRacingSystem, room: Room | None = None) -> dict[str, Stat]:
    """Each number that a player gives, with its range in the rules or, if a room is named, in that room."""
    fields = {info.alias or name: info for name, info in system.rules.entry.model_fields.items()}
    narrower = room.limits.get(system.key, {}) if room else {}
    return {
        key: Stat(fields[key].title, *narrower.get(key, limits(fields[key])))
        for key in system.player_stats
        if fields[key].annotation is int
    }


def total_of(system: AnyRacingSystem, room: Room) -> int | None:
    total: int | None = room.limits.get(system.key, {}).get(TOTAL)
    return total


def check(system: AnyRacingSystem, room: Room, figures: Mapping[str, Any]) -> None:
    stats, total = stats_of(system, room), total_of(system, room)
    for key, stat in stats.items():
        if not stat.least <= figures[key] <= stat.most:
            raise Refused(f"{stat.label} is from {stat.least} to {stat.most} here.", field=key)
    if total is not None and (spent := sum(figures[key] for key in stats)) > total:
        raise Refused(f"Your stats add up to {spent}, and the host allows {total}.")


def fitted(
    system: AnyRacingSystem, room: Room, figures: Mapping[str, Any], fixed: Collection[str] = ()
) -> Stored:
    """Brought within the limits as far as those not `fixed` allow, taking first from whichever has most to spare."""
    stats, total = stats_of(system, room), total_of(system, room)
    free = {
        key: min(max(figures[key], stat.least), stat.most) for key, stat in stats.items() if key not in fixed
    }
    excess = 0 if total is None else sum(free.get(key, figures[key]) for key in stats) - total
    for _ in range(min(excess, sum(free[key] - stats[key].least for key in free))):
        free[max(free, key=lambda key: free[key] - stats[key].least)] -= 1
    return {**figures, **free}


def rolled(
    system: AnyRacingSystem, room: Room, player: Player, typed: Mapping[str, Any] | None = None
) -> Stored:
    """All that were not typed. A player always gets the same rolls, so asking again gains nothing."""
    figures = {**system.roll_up(random.Random(f"{player.token} {system.key}")), **(typed or {})}
    return fitted(system, room, {key: figures[key] for key in system.player_stats}, typed or ())
