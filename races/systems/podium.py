"""The first three on their steps, for the page and for a link's picture alike."""

from collections.abc import Sequence
from typing import NamedTuple

from live.engine.systems import AnyPublicGame, Runner

MIDDLES = (600, 300, 900)
TOPS = {1: 320, 2: 365, 3: 400}
METALS = {1: "#d9b455", 2: "#b9bcc0", 3: "#b87a45"}


class Step(NamedTuple):
    runner: Runner
    position: int
    prize: str
    middle: int
    top: int
    """These two are in the picture's 1200 by 520."""
    metal: str


def steps(view: AnyPublicGame, positions: Sequence[int | None], prizes: Sequence[str]) -> list[Step]:
    placed = sorted((position, post) for post, position in enumerate(positions, 1) if position)
    return [
        Step(view.runners[post - 1], position, prizes[post - 1], middle, TOPS[position], METALS[position])
        for (position, post), middle in zip(placed, MIDDLES, strict=False)
    ]
