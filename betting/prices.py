"""From chances to prices, and from a price to what a bet returns. A price is in hundredths of a coin."""

from collections.abc import Mapping, Sequence
from math import floor

PLACES = {"win": 1, "place": 2, "show": 3}
LOWEST = 101
HIGHEST_EXACT, HIGHEST_SIMULATED = 10_000, 2_000

type Prices = dict[str, list[int | None]]


def kinds_for(starters: int) -> list[str]:
    """Someone must be able to miss the places."""
    return [kind for kind, places in PLACES.items() if places < starters]


def price_of(chance: float, *, exact: bool) -> int | None:
    if chance <= 0:
        return None
    # A chance of exactly a half can come out of the arithmetic a hair over it.
    price = floor(min(100 / chance + 1e-9, HIGHEST_EXACT if exact else HIGHEST_SIMULATED))
    return price if price >= LOWEST else None


def prices_from(chances: Mapping[str, Sequence[float]], starters: int, *, exact: bool) -> Prices:
    return {
        kind: [price_of(chance, exact=exact) for chance in chances[kind]]
        if kind in kinds_for(starters)
        else [None] * starters
        for kind in PLACES
    }


def winning_posts(kind: str, positions: Sequence[int | None]) -> list[int]:
    return [post for post, position in enumerate(positions, 1) if position and position <= PLACES[kind]]
