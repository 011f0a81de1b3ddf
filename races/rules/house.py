"""A club's house rules: the options that its races start from, and what a finish is worth."""

from collections.abc import Iterable, Mapping
from typing import Annotated, Any

from pydantic import AfterValidator, Field

from dice.rules import Stored, StrictModel, house_rule
from races.rules.flat import POINTS, Points
from races.rules.purse import PER_CENT, WHOLE, parts
from races.rules.race_day import BONUS_CHANGES, CALLS, FACES, Calls, Faces
from stables.limits import LOWEST_BONUS, STANDARD_FLOOR

BIGGEST_CHANGE = 100


def one_purse(shares: list[float]) -> list[float]:
    if any(round(share, 2) != share for share in shares):
        raise ValueError("can have at most two decimal places")
    if (total := sum(parts(shares))) > WHOLE:
        raise ValueError(f"add up to {total / 100:g}%, which is more than the whole purse")
    return shares


Change = Annotated[int, Field(ge=-BIGGEST_CHANGE, le=BIGGEST_CHANGE)]
Shares = Annotated[
    list[Annotated[float, Field(ge=0, le=100)]],
    Field(min_length=1, max_length=20),
    AfterValidator(one_purse),
]


class Rewards(StrictModel):
    """These change no die, so they are no part of a race's record."""

    bonus_changes: list[Change] = house_rule(list(BONUS_CHANGES), min_length=4, max_length=4)
    bonus_floor: int = house_rule(STANDARD_FLOOR, ge=LOWEST_BONUS, le=0)
    purse_shares: Shares = house_rule(list(PER_CENT))


class HouseRules(Rewards):
    faces: Faces = house_rule(FACES)
    calls: Calls = house_rule(list(CALLS))
    points: Points = house_rule(list(POINTS))


def only(keys: Iterable[str], rules: Mapping[str, Any]) -> Stored:
    return {key: rules[key] for key in keys if key in rules}


def rewards_in(rules: Mapping[str, Any]) -> Rewards:
    return Rewards.model_validate(only(Rewards.model_fields, rules))
