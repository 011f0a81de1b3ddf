from collections.abc import Sequence

PER_CENT = (60, 20, 11, 6, 3)
WHOLE = 10_000


def parts(shares: Sequence[float]) -> list[int]:
    """Percentages as parts of `WHOLE`, so that no coin is lost to a float."""
    return [round(share * 100) for share in shares]


def payouts(purse: int, positions: Sequence[int | None], shares: Sequence[float] = PER_CENT) -> list[int]:
    """Level runners split the shares of the places that they span. What is left over is not paid."""

    def paid(position: int) -> int:
        level = positions.count(position)
        return purse * sum(parts(shares[position - 1 : position - 1 + level])) // (WHOLE * level)

    return [paid(position) if position else 0 for position in positions]
