"""Points for finishing positions, as a room's evening and a championship both give them."""

from collections.abc import Sequence
from fractions import Fraction

POINTS = (10, 6, 4, 3, 2, 1)


def points_for(position: int | None, level: int, table: Sequence[int] = POINTS) -> Fraction:
    """Level runners share the points of the places that they span."""
    return Fraction(sum(table[position - 1 : position - 1 + level]), level) if position else Fraction()


def points_shown(points: Fraction) -> str:
    """To one decimal, with a half rounded up."""
    return (
        f"{(20 * points.numerator + points.denominator) // (2 * points.denominator) / 10:.1f}".removesuffix(
            ".0"
        )
    )
