"""The rows of a sheet, whatever file they came from, and the limits on them."""

import re
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from dice.errors import Refused

MOST_ROWS = 250_000
MOST_COLUMNS = 200
MOST_CELLS = 15_000_000
HEADING_ROWS = 30
"""How far down a heading row is looked for."""
_RULE = re.compile(r"```\w*|:?-{3,}:?|={3,}")

type Row = tuple[int, Sequence[Any]]
"""A row's number as the spreadsheet shows it, and its cells."""
type Judge = Callable[[Sequence[Any]], int]
"""How many of a row's cells are headings that we know."""


def too_long() -> Refused:
    return Refused(f"The sheet has more than {MOST_ROWS:,} rows. Split it.", field="file")


def _filled(cell: Any) -> bool:
    """A ruled line, or the fence round a table copied from a chat, holds nothing."""
    if not isinstance(cell, str):
        return cell is not None
    return bool(cell := cell.strip()) and not _RULE.fullmatch(cell)


def holding_something(rows: Iterable[Row]) -> list[Row]:
    kept: list[Row] = []
    cells_read = 0
    for number, cells in rows:
        cells_read += len(cells) + 1
        if len(kept) > MOST_ROWS:
            raise too_long()
        if any(cells[MOST_COLUMNS:]):
            raise Refused(
                f"Row {number:,} runs past column {MOST_COLUMNS}, which is the most. Drop the columns that are not needed.",
                field="file",
            )
        if cells_read > MOST_CELLS:
            raise Refused(
                f"A sheet has at most {MOST_CELLS:,} cells. Drop the columns that are not needed.",
                field="file",
            )
        if any(map(_filled, cells)):
            kept.append((number, cells[:MOST_COLUMNS]))
    if not kept:
        raise Refused("The file is empty.", field="file")
    return kept
