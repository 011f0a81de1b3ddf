"""Chances of winning: the stored simulations, and how a chance is written."""

import hashlib
import json
from collections.abc import Sequence
from typing import Any, NamedTuple

from dice.rules import AnyRules
from live.models import Forecast


class Odds(NamedTuple):
    chances: Sequence[float]
    margin: float = 0
    """0 if they are exact."""


def key_of(rules: AnyRules, edition: int, standing: Any) -> str:
    stored = json.dumps([edition, rules.dump(standing)], sort_keys=True)
    return hashlib.sha256(stored.encode()).hexdigest()[:16]


def stored(game_id: str, **which: str) -> dict[str, Odds]:
    rows = Forecast.objects.filter(game_id=game_id, **which).values_list("key", "chances", "margin")
    return {key: Odds(chances, margin) for key, chances, margin in rows}


def per_cent(chance: float) -> str:
    """Never 0% for what can happen, nor 100% for what may not."""
    if 0 < chance < 0.005 or 0.995 <= chance < 1 - 1e-12:
        return "<1%" if chance < 0.5 else ">99%"
    return f"{chance:.0%}"


def shown(odds: Odds | None, post: int) -> str:
    if odds is None:
        return ""
    return f"≈{odds.chances[post - 1]:.0%}" if odds.margin else per_cent(odds.chances[post - 1])
