"""Chances of winning: exact where a system can work them out, and otherwise a stored simulation.

A simulation that is missing is asked for here, and `live.forecaster` runs it in another process.
"""

import hashlib
import json
import threading
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from dice.rules import AnySetup
from live.models import Forecast
from live.systems import System

MOST_WANTED = 500


class Odds(NamedTuple):
    chances: Sequence[float]
    margin: float = 0
    """0 if they are exact."""


class Wish(NamedTuple):
    key: str
    system: System
    setup: AnySetup
    standing: Any


wanted: dict[str, Wish] = {}
"""By game. A later standing takes the place of an earlier one that is still waiting."""
wished = threading.Event()


def key_of(system: System, edition: int, standing: Any) -> str:
    stored = json.dumps([edition, system.rules.dump(standing)], sort_keys=True)
    return hashlib.sha256(stored.encode()).hexdigest()[:16]


def stored(game_id: str, **which: str) -> dict[str, Odds]:
    rows = Forecast.objects.filter(game_id=game_id, **which).values_list("key", "chances", "margin")
    return {key: Odds(chances, margin) for key, chances, margin in rows}


def find(
    game_id: str,
    edition: int,
    system: System,
    setup: AnySetup,
    standing: Any,
    among: Mapping[str, Odds] | None = None,
    *,
    wish: bool = True,
) -> Odds | None:
    """The odds at a standing, if they exist yet. The setup is the public one, so they tell no secret."""
    if standing.finished:
        winners = system.rules.winners(standing)
        return Odds([float(post in winners) for post in range(1, len(setup.entries) + 1)])
    if exact := system.chances(setup, standing):
        return Odds(exact)
    if system.rules.secrets:
        return None
    key = key_of(system, edition, standing)
    found = (stored(game_id, key=key) if among is None else among).get(key)
    if not found and wish and among is None and (game_id in wanted or len(wanted) < MOST_WANTED):
        wanted[game_id] = Wish(key, system, setup, standing)
        wished.set()
    return found


def per_cent(chance: float) -> str:
    """Never 0% for what can happen, nor 100% for what may not."""
    if 0 < chance < 0.005 or 0.995 <= chance < 1 - 1e-12:
        return "<1%" if chance < 0.5 else ">99%"
    return f"{chance:.0%}"


def shown(odds: Odds | None, post: int) -> str:
    if odds is None:
        return ""
    return f"≈{odds.chances[post - 1]:.0%}" if odds.margin else per_cent(odds.chances[post - 1])
