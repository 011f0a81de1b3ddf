"""A file's bytes as rows of cells."""

import csv
import io
import warnings
import zipfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from typing import Any

import chardet

from dice.errors import Refused

MOST_BYTES = 50_000_000
MOST_UNPACKED = 250_000_000
MOST_ROWS = 250_000
MOST_COLUMNS = 200
MOST_CELLS = 15_000_000
HEADING_ROWS = 30
"""How far down a heading row is looked for."""
FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")

type Row = tuple[int, Sequence[Any]]
"""A row's number as the spreadsheet shows it, and its cells."""
type Judge = Callable[[Sequence[Any]], int]
"""How many of a row's cells are headings that we know."""


def guarded(text: str) -> str:
    """Text for a CSV cell. An apostrophe stops a spreadsheet from running it as a formula."""
    return f"'{text}" if text.lstrip("'").startswith(FORMULA_STARTS) else text


def _unguarded(text: str) -> str:
    return text[1:] if text[:1] == "'" and text.lstrip("'").startswith(FORMULA_STARTS) else text


def check_size(size: int) -> None:
    if size > MOST_BYTES:
        raise Refused(
            f"The file is {size / 1e6:,.0f} MB, and the most is {MOST_BYTES // 10**6} MB. Split it.",
            field="file",
        )


def read_rows(data: bytes, judge: Judge, *, encoding: str = "", tab: str = "") -> tuple[list[Row], list[str]]:
    """The rows that hold anything, and for a workbook its tabs with the one that was read first."""
    check_size(len(data))
    if data.startswith(b"PK\x03\x04"):
        return _workbook(data, judge, tab)
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise Refused(
            "This is an old .xls workbook, or one with a password. Save it as .xlsx or CSV.", field="file"
        )
    found = chardet.detect(data, max_bytes=max(len(data), 1))
    if not (encoding := encoding or found["encoding"] or ""):
        kind = found["mime_type"] or ""
        what = "a picture" if kind.startswith("image/") else "not text"
        raise Refused(
            f"This file is {what} ({kind}), whatever its name says. Give a CSV, TSV or xlsx file.",
            field="file",
        )
    try:
        text = data.decode(encoding).removeprefix("\ufeff")
    except (UnicodeError, LookupError) as error:
        raise Refused(
            f"The file cannot be read as {encoding} text. Save it as “CSV UTF-8”.", field="file"
        ) from error
    return _kept(_delimited(text, judge)), []


def _delimited(text: str, judge: Judge) -> Iterator[Row]:
    def merit(delimiter: str) -> tuple[int, int]:
        """The separator is the one that shows the most known headings, or failing that the most cells."""
        rows = list(
            islice(
                filter(
                    any,
                    csv.reader(
                        io.StringIO(text[:60_000], newline=""), delimiter=delimiter, skipinitialspace=True
                    ),
                ),
                HEADING_ROWS,
            )
        )
        widths = sorted(map(len, rows)) or [0]
        return max(map(judge, rows), default=0), widths[len(widths) // 4]

    if max(text.count("\n"), text.count("\r")) > 4 * MOST_ROWS:
        raise _too_long()
    number, apostrophes = 0, "'" in text
    try:
        reader = csv.reader(
            io.StringIO(text, newline=""), delimiter=max("\t,;|", key=merit), skipinitialspace=True
        )
        for number, cells in enumerate(reader, 1):
            yield number, [_unguarded(cell) for cell in cells] if apostrophes else cells
    except csv.Error as error:
        raise Refused(
            f"Row {number + 1} cannot be read ({error}). Look for a quote that is never closed.", field="file"
        ) from error


def _workbook(data: bytes, judge: Judge, tab: str) -> tuple[list[Row], list[str]]:
    from openpyxl import load_workbook  # Slow to load, and most commands never need it.

    try:
        # The zip library holds each part to the size that it declares, so this sum is a true bound.
        unpacked = sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(data)).infolist())
        if unpacked > MOST_UNPACKED:
            raise Refused(
                f"The workbook unpacks to {unpacked / 1e6:,.0f} MB, and the most is {MOST_UNPACKED // 10**6} MB.",
                field="file",
            )
        with warnings.catch_warnings(action="ignore"):
            sheets = {
                sheet.title: sheet
                for sheet in load_workbook(io.BytesIO(data), read_only=True, data_only=True).worksheets
            }
            if tab and tab not in sheets:
                raise Refused(f"The workbook has no tab “{tab}”. It has: {', '.join(sheets)}.", field="tab")

            def rows(name: str) -> Iterator[Row]:
                sheets[name].reset_dimensions()  # Programs often declare them wrongly.
                return enumerate(sheets[name].iter_rows(values_only=True), 1)

            merits = {
                name: max((judge(cells) for _, cells in islice(rows(name), 2 * HEADING_ROWS)), default=-1)
                for name in list(sheets)[:50]
            }
            tab = tab or max(merits, key=merits.__getitem__)
            alike = [name for name, merit in merits.items() if name != tab and merit == merits[tab] > 0]
            return _kept(rows(tab)), [tab, *alike]
    except Refused:
        raise
    except Exception as error:  # A damaged workbook fails in the zip, XML or cell code, each in its own way.
        raise Refused(
            "This is not an xlsx workbook, or it is damaged. Save it again as .xlsx or CSV.", field="file"
        ) from error


def _too_long() -> Refused:
    return Refused(f"The sheet has more than {MOST_ROWS:,} rows. Split it.", field="file")


def _kept(rows: Iterable[Row]) -> list[Row]:
    kept: list[Row] = []
    cells_read = 0
    for number, cells in rows:
        cells_read += len(cells) + 1
        if len(kept) > MOST_ROWS + 1:
            raise _too_long()
        if cells_read > MOST_CELLS or any(cells[MOST_COLUMNS:]):
            raise Refused(
                f"A sheet has at most {MOST_COLUMNS} columns and {MOST_CELLS:,} cells. "
                "Drop the columns that are not needed.",
                field="file",
            )
        if any(cell is not None and (not isinstance(cell, str) or cell.strip()) for cell in cells):
            kept.append((number, cells[:MOST_COLUMNS]))
    if not kept:
        raise Refused("The file is empty.", field="file")
    return kept
