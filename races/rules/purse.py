from collections.abc import Sequence

PER_CENT = (60, 20, 11, 6, 3)


def payouts(purse: int, positions: Sequence[int | None]) -> list[int]:
    """Level runners split the shares of the places that they span. What is left over is not paid."""

    def paid(position: int) -> int:
        level = positions.count(position)
        return purse * sum(PER_CENT[position - 1 : position - 1 + level]) // (100 * level)

    return [paid(position) if position else 0 for position in positions]
