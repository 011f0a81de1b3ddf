"""Made-up names for sample fields and house horses."""

import random
from itertools import product

FIRST = (
    *("Ember", "Quiet", "Salt", "Tin", "Paper", "Velvet", "Copper", "Midnight", "Harbour", "Winter"),
    *(
        "Lucky",
        "Amber",
        "Borrowed",
        "Wandering",
        "Silver",
        "Rascal's",
        "Second",
        "Thistle",
        "Morning",
        "Juniper",
    ),
)
SECOND = (
    *("Lane", "Thunder", "Marsh", "Lantern", "Crown", "Comet", "Ballad", "Promise", "Sparrow", "Gambit"),
    *("Waltz", "Bell", "Fable", "Tide", "Whistle", "Meadow", "Anthem", "Caper", "Rain", "Compass"),
)


def horse_names(lot: random.Random, count: int) -> list[str]:
    """Up to twenty names, no two sharing a word."""
    return [" ".join(pair) for pair in zip(lot.sample(FIRST, count), lot.sample(SECOND, count), strict=True)]


def every_horse_name(lot: random.Random) -> list[str]:
    return lot.sample(names := [" ".join(pair) for pair in product(FIRST, SECOND)], len(names))


def rider_name(number: int) -> str:
    return f"Rival rider {number + 1}"


LOT = random.SystemRandom()
