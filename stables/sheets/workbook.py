"""A tab of an xlsx workbook as rows of cells."""

import io
import posixpath
import re
import warnings
import zipfile
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import Any

from defusedxml.ElementTree import fromstring

from dice.errors import Refused
from stables.sheets.rows import (
    HEADING_ROWS,
    MOST_CELLS,
    MOST_COLUMNS,
    MOST_ROWS,
    Judge,
    Row,
    holding_something,
    too_long,
)

MOST_UNPACKED = 250_000_000
UNCALCULATED = "#FORMULA!"
"""Stands for a formula whose workbook holds no value for it."""
_BARE_FORMULA = re.compile(
    rb'<c r="([A-Z]+\d+)"(?![^>]*t="str")[^>]*><f[^>]*>(?:[^<]*</f>)?(?:<v ?/>|<v></v>)?</c>'
)
_LINK_ID = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}id"
_MERGED = re.compile(rb'<mergeCell ref="([A-Z]+\d+:[A-Z]+\d+)"')


def read(
    data: bytes, judge: Judge, fits: Callable[[Sequence[Any]], bool], tab: str
) -> tuple[list[Row], list[str]]:
    from openpyxl import load_workbook  # Slow to load, and most commands never need it.

    try:
        # The zip library holds each part to the size that it declares, so this sum is a true bound.
        archive = zipfile.ZipFile(io.BytesIO(data))
        unpacked = sum(part.file_size for part in archive.infolist())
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

            def merit(name: str) -> tuple[bool, int]:
                top = [cells[:MOST_COLUMNS] for _, cells in islice(rows(name), 2 * HEADING_ROWS)]
                return any(map(fits, top)), max(map(judge, top), default=-1)

            shown = [name for name, sheet in sheets.items() if sheet.sheet_state == "visible"]
            merits = {name: merit(name) for name in shown[:50]}
            tab = tab or max(merits, key=merits.__getitem__)
            source = archive.read(_part_of(archive, tab))
            if source.count(b"</v></c></row>") + source.count(b"</is></c></row>") > MOST_ROWS + 1:
                raise too_long()  # Counting takes a moment, where reading so many takes a minute.
            alike = [name for name, (fit, _) in merits.items() if fit and name != tab]
            return _as_shown(holding_something(rows(tab)), source), [tab, *alike]
    except Refused:
        raise
    except Exception as error:  # A damaged workbook fails in the zip, XML or cell code, each in its own way.
        raise Refused(
            "This is not an xlsx workbook, or it is damaged. Save it again as .xlsx or CSV.", field="file"
        ) from error


def _part_of(archive: zipfile.ZipFile, tab: str) -> str:
    """The file in the archive that holds a tab. The package links to its workbook, and that to each tab."""

    def linked(source: str, attribute: str, matches: Callable[[str], bool]) -> str:
        folder, name = posixpath.split(source)
        links = fromstring(archive.read(posixpath.join(folder, "_rels", f"{name}.rels")))
        target: str = next(link.get("Target") for link in links if matches(link.get(attribute)))
        return posixpath.normpath(posixpath.join(folder, target)).lstrip("/")

    book = linked("", "Type", lambda kind: kind.endswith("/officeDocument"))
    tabs = {sheet.get("name"): sheet for sheet in fromstring(archive.read(book)).iterfind("{*}sheets/*")}
    return linked(book, "Id", lambda link: link == tabs[tab].get(_LINK_ID))


def _as_shown(rows: list[Row], source: bytes) -> list[Row]:
    """Fill in what a quick read of a tab leaves empty: cells merged downwards, and formulas with no value."""
    from openpyxl.utils.cell import coordinate_to_tuple

    numbered = dict(rows)

    def put(number: int, column: int, value: Any) -> None:
        if number in numbered and column <= MOST_COLUMNS:
            cells = [*numbered[number], *[None] * (column - len(numbered[number]))]
            numbered[number] = (*cells[: column - 1], value, *cells[column:])

    for cell in _BARE_FORMULA.findall(source) if b"<f" in source else ():
        put(*coordinate_to_tuple(cell.decode()), UNCALCULATED)
    allowance = MOST_CELLS // 10
    for merged in _MERGED.findall(source):
        (first, column), (last, _) = map(coordinate_to_tuple, merged.decode().split(":"))
        if (allowance := allowance - max(last - first, 0)) < 0:
            raise Refused("The tab has too many merged cells. Unmerge them.", field="file")
        for value in numbered.get(first, ())[column - 1 : column]:
            for number in range(first + 1, last + 1):
                put(number, column, value)
    return list(numbered.items())
