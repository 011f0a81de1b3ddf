"""The rows of a sheet, whatever file they came from, and the limits on them."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from typing import Any

from dice.errors import Refused

MOST_ROWS = 100_000
MOST_COLUMNS = 200
MOST_CELLS = 1_600_000
MOST_CHARACTERS = 20_000_000
"""These count only the rows that hold something."""
LAST_ROW = 1_048_576
MOST_BLANKS = 15_000_000
"""Empty rows and cells take no memory, but they take time."""
MOST_NAMES = 30_000
"""Of the horses, riders and stables that one sheet adds or describes."""
MOST_NAMESAKES = 200
MOST_WORDED_DATES = 10_000
HEADING_ROWS = 30
"""How far down a heading row is looked for."""
UNCALCULATED = "#FORMULA!"
"""Stands for a formula whose workbook holds no value for it."""
_RULE = re.compile(r"```\w*|:?-{3,}:?|={3,}")

type Row = tuple[int, Sequence[Any]]
"""A row's number as the spreadsheet shows it, and its cells."""
type Judge = Callable[[Sequence[Any]], int]
"""How many of a row's cells are headings that we know."""


def too_long() -> Refused:
    return Refused(f"The sheet has more than {MOST_ROWS:,} rows. Split it.", field="file")


def too_much_text() -> Refused:
    return Refused(
        f"A sheet has at most {MOST_CHARACTERS:,} characters. Split it, or drop the columns that are not needed.",
        field="file",
    )


def _too_wide(number: int) -> Refused:
    return Refused(
        f"Row {number:,} runs past column {MOST_COLUMNS}, which is the most. Drop the columns that are not needed.",
        field="file",
    )


def _too_many_cells() -> Refused:
    return Refused(
        f"A sheet has at most {MOST_CELLS:,} cells. Split it, or drop the columns that are not needed.",
        field="file",
    )


def too_many_names() -> Refused:
    return Refused(
        f"A sheet brings at most {MOST_NAMES:,} horses, riders and stables. Split it.", field="file"
    )


def _filled(cell: Any) -> bool:
    """A ruled line, or the fence round a table copied from a chat, holds nothing."""
    if not isinstance(cell, str):
        return cell is not None
    return bool(cell := cell.strip()) and not _RULE.fullmatch(cell)


def holding_something(rows: Iterable[Row]) -> list[Row]:
    kept: list[Row] = []
    cells_kept = characters = blanks = 0
    shared = lru_cache(1 << 15)(str)  # A name is in many rows, and one copy of it will do.
    for number, cells in rows:
        if any(cells[MOST_COLUMNS:]):
            raise _too_wide(number)
        if any(map(_filled, cells)):
            if len(kept) > MOST_ROWS:
                raise too_long()
            own = [shared(cell) if isinstance(cell, str) else cell for cell in cells[:MOST_COLUMNS]]
            kept.append((number, own if isinstance(cells, list) else tuple(own)))
            blanks += len(cells) - len(own)
            if (cells_kept := cells_kept + len(own)) > MOST_CELLS:
                raise _too_many_cells()
            characters += sum([len(cell) for cell in own if isinstance(cell, str)])
            if characters > MOST_CHARACTERS:
                raise too_much_text()
        else:
            blanks += len(cells)
        if blanks > MOST_BLANKS or number > LAST_ROW:
            raise Refused(
                "The sheet has too many empty rows or cells. Copy the filled ones to a new sheet.",
                field="file",
            )
    if not kept:
        raise Refused("The file is empty.", field="file")
    return kept
