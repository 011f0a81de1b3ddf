"""A tab of an xlsx workbook as rows of cells."""

from collections.abc import Callable, Iterable, Sequence
from itertools import islice
from typing import Any

from dice.errors import Refused
from stables.sheets.rows import HEADING_ROWS, MOST_COLUMNS, MOST_ROWS, Judge, Row, holding_something, too_long

MOST_JUDGED = 50


def read(
    data: bytes, judge: Judge, fits: Callable[[Sequence[Any]], bool], tab: str
) -> tuple[list[Row], list[str]]:
    from stables.sheets.tabs import Book, Tab  # Slow to load, and most commands never need it.

    try:
        book = Book(data)
        if tab and tab not in book.tabs:
            raise Refused(f"The workbook has no tab “{tab}”. It has: {', '.join(book.tabs)}.", field="tab")

        def merit(name: str) -> tuple[bool, int]:
            top = [cells[:MOST_COLUMNS] for _, cells in islice(Tab(book, name), 2 * HEADING_ROWS)]
            return any(map(fits, top)), max(map(judge, top), default=-1)

        # Tabs that shared a part would each unpack it again.
        shown = {book.tabs[name]: name for name in book.visible[:MOST_JUDGED]}
        merits = {name: merit(name) for name in shown.values()}
        tab = tab or max(merits, key=merits.__getitem__)
        ends = (b"</v></c></row>", b"</is></c></row>")
        if (
            sum(piece.count(end) for piece in book.package.pieces(book.tabs[tab]) for end in ends)
            > MOST_ROWS + 1
        ):
            raise too_long()  # Counting takes a moment, where reading so many does not.
        rows = holding_something(reading := Tab(book, tab))
        alike = [name for name, (fit, _) in merits.items() if fit and name != tab]
        return holding_something(_unmerged(rows, reading.merged)) if reading.merged else rows, [tab, *alike]
    except Refused:
        raise
    except Exception as error:  # A damaged workbook fails in the zip, XML or cell code, each in its own way.
        raise Refused(
            "This is not an xlsx workbook, or it is damaged. Save it again as .xlsx or CSV.", field="file"
        ) from error


def _unmerged(rows: list[Row], merged: Iterable[tuple[int, int, int]]) -> Iterable[Row]:
    """With the value of cells that are merged downwards in each of their rows."""
    numbered = dict(rows)
    filled: dict[int, dict[int, Any]] = {}
    for column, first, last in merged:
        for value in numbered.get(first, ())[column - 1 : column]:
            for number in range(first + 1, last + 1):
                filled.setdefault(number, {})[column - 1] = value
    for number, cells in rows:
        if own := filled.get(number):
            whole = dict(enumerate(cells)) | own
            yield number, tuple(map(whole.get, range(max(whole) + 1)))
        else:
            yield number, cells
