"""The values in a workbook's tabs. openpyxl knows their dates, but its reader is slow and has no bound on memory."""

from collections.abc import Callable, Iterator
from functools import cached_property, partial
from typing import Any

from openpyxl.styles.numbers import BUILTIN_FORMATS, is_date_format, is_timedelta_format
from openpyxl.utils.cell import column_index_from_string, coordinate_to_tuple
from openpyxl.utils.datetime import MAC_EPOCH, WINDOWS_EPOCH, from_excel, from_ISO8601

from dice.errors import Refused
from stables.sheets.package import Attributes, Package
from stables.sheets.rows import MOST_CHARACTERS, MOST_COLUMNS, UNCALCULATED, Row, too_much_text

MOST_SHARED = 500_000
MOST_MERGED = 200_000
LONGEST_FORMAT = 255


class Text:
    """Gathers the runs of one string, less their phonetic guides."""

    def __init__(self) -> None:
        self.runs: list[str] = []
        self.characters = 0
        self._guide = False

    def start(self, name: str) -> None:
        self._guide |= name == "rPh"

    def end(self, name: str, text: str) -> None:
        if name == "t" and text and not self._guide:
            self.runs.append(text)
            self.count(text)
            if len(self.runs) > 10_000:
                self.runs = ["".join(self.runs)]
        elif name == "rPh":
            self._guide = False

    def count(self, text: str) -> None:
        self.characters += len(text)
        if self.characters > MOST_CHARACTERS:
            raise too_much_text()

    def take(self) -> str:
        whole, self.runs = "".join(self.runs), []
        return whole


class Book:
    def __init__(self, data: bytes) -> None:
        self.package = package = Package(data)
        main = dict(package.links("").values())["officeDocument"]
        links = package.links(main)
        self._parts = {kind: part for kind, part in links.values() if part in package}
        self.tabs: dict[str, str] = {}
        """The part that holds each."""
        self.visible: list[str] = []
        self._epoch = WINDOWS_EPOCH
        for name, entry in package.listed(main, "sheet", "workbookPr"):
            if name == "workbookPr":
                self._epoch = MAC_EPOCH if entry.get("date1904") in ("1", "true") else self._epoch
                continue
            link = next((value for key, value in entry.items() if key.endswith(":id")), "")
            kind, part = links.get(link, ("", ""))
            if kind == "worksheet" and part in package:
                self.tabs[entry["name"]] = part
                self.visible += [entry["name"]] if entry.get("state", "visible") == "visible" else []

    @cached_property
    def strings(self) -> list[str]:
        strings: list[str] = []
        text = Text()

        def end(name: str, content: str) -> None:
            if name == "si":
                strings.append(text.take().replace("x005F_", ""))
            else:
                text.end(name, content)

        for _ in self.package.walk(self._parts["sharedStrings"], lambda name, _: text.start(name), end):
            if len(strings) > MOST_SHARED:
                raise Refused(
                    f"The workbook has more than {MOST_SHARED:,} different texts. Save the tab as CSV.",
                    field="file",
                )
        return strings

    @cached_property
    def dates(self) -> dict[str, Callable[[float], Any]]:
        """For each style that shows a number as a date or a time, what makes it one."""
        formats = {str(number): code for number, code in BUILTIN_FORMATS.items()}
        styles: list[str] = []
        section, part = "", self._parts.get("styles")
        sections = ("numFmts", "cellStyleXfs", "cellXfs", "dxfs")
        for name, entry in self.package.listed(part, "numFmt", "xf", *sections) if part else ():
            if name in sections:
                section = name
            elif (section, name) == ("numFmts", "numFmt"):
                formats[entry["numFmtId"]] = entry["formatCode"][:LONGEST_FORMAT]
            elif (section, name) == ("cellXfs", "xf"):
                styles.append(entry.get("numFmtId", "0"))
        makers = {
            number: partial(from_excel, epoch=self._epoch, timedelta=is_timedelta_format(formats[number]))
            for number in formats.keys() & styles
            if is_date_format(formats[number])
        }
        return {str(at): makers[number] for at, number in enumerate(styles) if number in makers}

    def value(self, cell: Attributes, stored: str) -> Any:
        match cell.get("t", "n"):
            case "s":
                return self.strings[int(stored)]
            case "n":
                number = float(stored) if "." in stored or "e" in stored or "E" in stored else int(stored)
                if not (as_date := self.dates.get(cell.get("s", "0"))):
                    return number
                try:
                    return as_date(number)
                except (OverflowError, ValueError):
                    return "#VALUE!"
            case "b":
                return bool(int(stored))
            case "d":
                return from_ISO8601(stored)
            case _:
                return stored


class Tab:
    """One reading of a tab's rows."""

    def __init__(self, book: Book, name: str) -> None:
        self.merged: list[tuple[int, int, int]] = []
        """The column, first row and last row of cells that are merged downwards, once all rows have been read."""
        self._book, self._part, self._text = book, book.tabs[name], Text()
        self._ready: list[Row] = []
        self._cells: list[Any] = []
        self._bare: list[int] = []
        self._cell: Attributes = {}
        self._number = self._column = self._merged_cells = 0
        self._stored, self._formula = "", False

    def __iter__(self) -> Iterator[Row]:
        for _ in self._book.package.walk(self._part, self._start, self._end):
            yield from self._ready
            self._ready.clear()

    def _start(self, name: str, attributes: Attributes) -> None:
        if name == "c":
            self._cell, self._stored, self._formula = attributes, "", False
            place = attributes.get("r")
            self._column = column_index_from_string(place.rstrip("0123456789")) if place else self._column + 1
        elif name == "row":
            self._number = int(float(attributes.get("r", self._number + 1)))
            self._cells, self._bare, self._column = [], [], 0
        elif name == "f":
            self._formula = True
        elif name == "rPh":
            self._text.start(name)
        elif name == "mergeCell":
            self._merge(attributes["ref"])

    def _end(self, name: str, text: str) -> None:
        if name == "c":
            self._end_cell()
        elif name == "v":
            self._stored = text
        elif name != "row":
            self._text.end(name, text)
        elif self._cells:
            for column in self._bare:
                _put(self._cells, column, UNCALCULATED)
            self._ready.append((self._number, tuple(self._cells)))

    def _end_cell(self) -> None:
        if self._text.runs:
            value = self._text.take()
        elif self._stored:
            value = self._book.value(self._cell, self._stored)
            if value is self._stored:
                self._text.count(value)
        else:
            if self._formula and self._cell.get("t") != "str" and self._column <= MOST_COLUMNS:
                self._bare.append(self._column)
            return
        if self._column <= MOST_COLUMNS:
            _put(self._cells, self._column, value)
        elif value:
            self._ready.append((self._number, (*[None] * MOST_COLUMNS, value)))

    def _merge(self, cells: str) -> None:
        start, _, end = cells.partition(":")
        (first, column), (last, _) = coordinate_to_tuple(start), coordinate_to_tuple(end or start)
        if last > first:
            self._merged_cells += last - first
            if self._merged_cells > MOST_MERGED:
                raise Refused("The tab has too many merged cells. Unmerge them.", field="file")
            self.merged.append((column, first, last))


def _put(cells: list[Any], column: int, value: Any) -> None:
    if column > len(cells):
        cells += [None] * (column - len(cells))
    cells[column - 1] = value
