"""CSV and its kin as rows of cells."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import islice

from dice.errors import Refused
from stables.sheets.rows import HEADING_ROWS, MOST_ROWS, Judge, Row, too_long

FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def guarded(text: str) -> str:
    """Text for a CSV cell. An apostrophe stops a spreadsheet from running it as a formula."""
    return f"'{text}" if text.lstrip("'").startswith(FORMULA_STARTS) else text


def _unguarded(text: str) -> str:
    return text[1:] if text[:1] == "'" and text.lstrip("'").startswith(FORMULA_STARTS) else text


def read(text: str, judge: Judge) -> Iterator[Row]:
    def merit(delimiter: str) -> tuple[int, int]:
        """The separator is the one that shows the most known headings, or failing that the most cells."""
        start = csv.reader(io.StringIO(text[:60_000], newline=""), delimiter=delimiter, skipinitialspace=True)
        rows = list(islice(filter(any, start), HEADING_ROWS))
        widths = sorted(map(len, rows)) or [0]
        return max(map(judge, rows), default=0), widths[len(widths) // 4]

    if max(text.count("\n"), text.count("\r")) > 4 * MOST_ROWS:
        raise too_long()
    number, apostrophes = 0, "'" in text
    try:
        delimiter = max("\t,;|", key=merit)
        # Strict, or a quote left open would swallow the rows after it. Spaces after a closing one do no harm.
        text = re.sub(rf'"(?<!"") +(?=[{delimiter}\r\n]|\Z)', '"', text)
        reader = csv.reader(
            io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True, strict=True
        )
        ditto = re.compile(rf"{re.escape(delimiter)}[^\r\n]*[\r\n]|[\r\n].*{re.escape(delimiter)}\Z")
        lines = 0
        for cells in reader:
            if reader.line_num > lines + 1 and any(map(ditto.match, cells)):
                raise csv.Error("a lone quote runs into the next row")
            number, lines = number + 1, reader.line_num
            yield number, [_unguarded(cell) for cell in cells] if apostrophes else cells
    except csv.Error as error:
        raise Refused(
            f"Row {number + 1} cannot be read ({error}). Look for a quote that is never closed, "
            "or is closed before its cell ends.",
            field="file",
        ) from error
