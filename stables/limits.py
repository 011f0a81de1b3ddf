"""The range of a Race Day bonus, which both the rules and the records hold to."""

from collections.abc import Mapping
from typing import Any

LOWEST_BONUS = -100
HIGHEST_BONUS = 1_000_000
STANDARD_FLOOR = -3


def floor_in(house_rules: Mapping[str, Any]) -> int:
    return int(house_rules.get("bonus_floor", STANDARD_FLOOR))


def within(bonus: int, floor: int, ceiling: int | None) -> int:
    return max(bonus if ceiling is None else min(bonus, ceiling), floor)
