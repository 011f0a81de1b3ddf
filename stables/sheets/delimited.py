"""CSV and its kin as rows of cells."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import islice
from typing import TextIO

from dice.errors import Refused
from stables.sheets.rows import HEADING_ROWS, Judge, Row

LONGEST_ROW = 500_000
FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def guarded(text: str) -> str:
    """Text for a CSV cell. An apostrophe stops a spreadsheet from running it as a formula."""
    return f"'{text}" if text.lstrip("'").startswith(FORMULA_STARTS) else text


def _unguarded(text: str) -> str:
    return text[1:] if text[:1] == "'" and text.lstrip("'").startswith(FORMULA_STARTS) else text


def read(file: TextIO, judge: Judge) -> Iterator[Row]:
    """Line by line, since the whole text can take four times the room of its file."""
    top = file.read(60_000).removeprefix("\ufeff")

    def merit(delimiter: str) -> tuple[int, int]:
        """The separator is the one that shows the most known headings, or failing that the most cells."""
        start = csv.reader(io.StringIO(top, newline=""), delimiter=delimiter, skipinitialspace=True)
        rows = list(islice(filter(any, start), HEADING_ROWS))
        widths = sorted(map(len, rows)) or [0]
        return max(map(judge, rows), default=0), widths[len(widths) // 4]

    number, length, apostrophes = 0, 0, False

    def tidied(delimiter: str) -> Iterator[str]:
        nonlocal length, apostrophes
        # The reader is strict, or a quote left open would swallow the rows after it. These spaces do no harm.
        after_quote = re.compile(rf'"(?<!"") +(?=[{delimiter}\r\n]|\Z)')
        file.seek(0)
        line = file.readline(LONGEST_ROW + 1).removeprefix("\ufeff")
        while line:
            if (length := length + len(line)) >= LONGEST_ROW:
                raise Refused(
                    f"Row {number + 1:,} reaches {LONGEST_ROW:,} characters, which is too long. "
                    "Look for a quote that is never closed, or a missing line break.",
                    field="file",
                )
            apostrophes = apostrophes or "'" in line
            yield after_quote.sub('"', line) if '" ' in line else line
            line = file.readline(LONGEST_ROW)

    try:
        delimiter = max("\t,;|", key=merit)
        reader = csv.reader(tidied(delimiter), delimiter=delimiter, skipinitialspace=True, strict=True)
        ditto = re.compile(rf"{re.escape(delimiter)}[^\r\n]*[\r\n]|[\r\n].*{re.escape(delimiter)}\Z")
        lines = widest = 0
        for cells in reader:
            if reader.line_num > lines + 1 and any(map(ditto.match, cells)):
                raise csv.Error("a lone quote runs into the next row")
            if len(cells) < widest and any(cell[:1] == delimiter == cell[-1:] for cell in cells):
                raise csv.Error("two lone quotes, such as ditto marks, join its cells")
            widest = max(widest, len(cells))
            number, lines = number + 1, reader.line_num
            yield number, [_unguarded(cell) for cell in cells] if apostrophes else cells
            length, apostrophes = 0, False
    except csv.Error as error:
        raise Refused(
            f"Row {number + 1} cannot be read ({error}). Look for a quote that is never closed, "
            "or is closed before its cell ends.",
            field="file",
        ) from error
