"""A file read as one kind of sheet, with what the importer has to say of it and to ask."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from decimal import Decimal
from functools import cached_property, partial
from typing import Any, NamedTuple

from django.core.exceptions import ValidationError
from pydantic import BaseModel, Field

from dice.errors import Refused
from stables.sheets import cells, columns, files
from stables.sheets.rows import HEADING_ROWS, MOST_NAMES, UNCALCULATED, Row, too_many_names

LISTED = 200
"""How many problems, notes and questions are kept to show."""
REMEMBERED = 100_000
"""How many cells' values are kept, to save reading their like again."""
TOTALS = {"total", "totals", "grand total", "sum", "summe", "gesamt"}
DITTO_MARKS = {'"', "''", "“", "”", "″", "〃"}
_ERROR = re.compile(r"#(?:REF!|VALUE!|NAME\?|DIV/0!|NUM!|NULL!|ERROR!|SPILL!|##+)")


class Choices(BaseModel):
    """What the user has told the importer."""

    columns: list[str] | None = None
    tab: str = ""
    encoding: str = ""
    answers: dict[str, str] = Field(default_factory=dict)
    skip_problems: bool = False


class Remark(NamedTuple):
    row: int
    column: str
    text: str


class Question(NamedTuple):
    text: str
    options: Mapping[str, str]
    answer: str | None


class BadRow(Exception):
    """The row has been listed as a problem or as skipped, and takes no further part."""


def _words_over_figures(upper: Sequence[Any], lower: Sequence[Any]) -> bool:
    def has_digit(cell: Any) -> bool:
        return any(map(str.isdecimal, cells.text(cell)))

    return not any(map(has_digit, upper)) and any(
        cells.text(word) and has_digit(cell) for word, cell in zip(upper, lower, strict=False)
    )


def _is_totals(row: Sequence[Any]) -> bool:
    label, *figures = [typed for cell in row if (typed := cells.text(cell))] or [""]
    return label.casefold().rstrip(":") in TOTALS and not any(map(str.isalpha, "".join(figures)))


class Sheet:
    def __init__(self, data: bytes, kind: str, choices: Choices) -> None:
        self.kind, self.choices = kind, choices
        self.problems: list[Remark] = []
        self.notes: list[Remark] = []
        self.problem_count = self.skipped = self._new_names = 0
        self.questions: dict[str, Question] = {}
        self._read: dict[tuple[str, Any], Any] = {}

        judge = partial(columns.known, kind)
        tab = choices.tab or choices.answers.get("tab", "")
        rows, tabs = files.read_rows(
            data, judge, partial(columns.fits, kind), encoding=choices.encoding, tab=tab
        )
        if len(tabs) > 1 and not choices.tab:
            self.ask(
                "tab",
                "Several tabs of the workbook would do. Which is this import for?",
                {name: name for name in sorted(tabs)},
            )
        at, top = self._headings_in(rows)
        self.rows = rows[at + 1 :] if top else rows
        width = max(len(cells) for _, cells in [rows[at], *self.rows[:100]])
        self.headings = [cells.text(top[place])[:60] if place < len(top) else "" for place in range(width)]
        self.mapping = [
            *(columns.recognise(kind, self.headings) if choices.columns is None else choices.columns),
            *[""] * width,
        ][:width]
        self._place = {column: place for place, column in enumerate(self.mapping) if column}
        self._top, self._needed = list(top), columns.needed(kind, self.mapping)

    def _headings_in(self, rows: list[Row]) -> tuple[int, Sequence[Any]]:
        """Where the heading row is, and its cells. With no such row, the cells are none."""
        tops = [row for _, row in rows[:HEADING_ROWS]]
        merits = [columns.known(self.kind, row) for row in tops]
        at = merits.index(best := max(merits))
        # Of two tables, one under the other, the first has the headings: no rows go unread.
        for above, row in enumerate(tops[: max(at - 1, 0)]):
            labels = any(cells.text(cell).endswith(":") for cell in row)
            if merits[above] > 1 and columns.complete(self.kind, row) and not labels:
                return above, row
        # One known word in a row of data, such as a horse called Runner, does not make it the heading.
        if best == 1:
            under_its_like = len(tops[0]) == len(tops[at]) and all(map(cells.text, tops[0]))
            has_figures = any(re.fullmatch(r"[+-]?\d{1,3}", cells.text(cell)) for cell in tops[at])
            if has_figures or (under_its_like and at > (0 if len(tops[0]) > 1 else 2)):
                best = 0
        if best:
            return at, tops[at]
        if self.choices.columns is not None and len(tops) > 1 and _words_over_figures(tops[0], tops[1]):
            first = ", ".join(map(cells.text, tops[0]))[:80]
            options = {"yes": "It is headings", "no": "Import it too"}
            if self.ask("headings", f"Is the first row ({first}) a row of headings?", options) != "no":
                return 0, tops[0]
        return 0, []

    def check_columns(self) -> None:
        """Refuse a sheet that cannot be read with its columns as they are mapped."""
        likeliest = columns.likeliest_kind(self.headings, self.kind)
        if self.choices.columns is None and likeliest != self.kind:
            raise Refused(
                f"This looks like a sheet of {likeliest}, not of {self.kind}. Import it as {likeliest}."
            )
        if (
            self.choices.columns is None
            and self.kind == "results" == likeliest
            and columns.are_rankings(self.headings)
        ):
            raise Refused(
                "This looks like a table of rankings, not of results, which have a row for each start."
            )
        for column in filter(None, self.mapping):
            if column not in columns.COLUMNS[self.kind]:
                raise Refused(
                    f"There is no column “{column}” for {self.kind}. There are: {', '.join(columns.COLUMNS[self.kind])}."
                )
            if self.mapping.count(column) > 1:
                raise Refused(f"Two columns are taken for {column}. Say which is meant.", field="columns")
        for column in self._needed:
            if column not in self._place:
                seen = (
                    f"Its headings are: {', '.join(filter(None, self.headings[:12]))}."
                    if self._top
                    else "It has no row of headings that we know."
                )
                raise Refused(
                    f"The sheet has no {column} column. {seen} Say which column is which.", field="columns"
                )
        if not self.rows:
            raise Refused("The sheet has headings, and no rows under them.")
        if self.kind != "results" and len(self.rows) > MOST_NAMES:
            raise too_many_names()

    def count_new_name(self) -> None:
        self._new_names += 1
        if self._new_names > MOST_NAMES:
            raise too_many_names()

    @cached_property
    def unused(self) -> list[str]:
        """The headings of the columns that hold something, and are not read."""
        read = (
            set(self.mapping) - ({"position"} if self._needed == ("winner",) else set(columns.PODIUM)) - {""}
        )
        return [
            heading or f"column {place + 1}"
            for place, (heading, column) in enumerate(zip(self.headings, self.mapping, strict=True))
            if column not in read and any(cells.text(row[place]) for _, row in self.rows if place < len(row))
        ]

    def let_go(self) -> None:
        """Once the rows have been read, to make room for the plan."""
        _ = self.unused
        self.rows, self._read = [], {}

    def money(self, number: int, cell: Any) -> int:
        if (amount := cells.money(cell)) != (whole := int(amount + Decimal("0.5"))):
            self.note(number, "earnings", f"{amount} is rounded to {whole:,}")
        return whole

    def __contains__(self, column: str) -> bool:
        return column in self._place

    def __iter__(self) -> Iterator[Row]:
        for number, row in self.rows:
            if (
                self._top
                and len(row) > len(self._top)
                and any(map(cells.text, row[len(self._top) :]))
                and isinstance(row, list)
            ):
                self.problem(
                    number,
                    "",
                    "has more cells than there are headings; a name may hold the separator, and need quotes",
                )
            elif list(row) == self._top:  # Long sheets repeat their headings.
                continue
            elif number == self.rows[-1][0] and _is_totals(row):
                if cells.text(self.cell(row, self._needed[0])).casefold().rstrip(":") in TOTALS:
                    self.problem(
                        number, "", "looks like a row of totals; delete it, or if it is a name, move it up"
                    )
                else:
                    self.skip(number, "", "is a row of totals")
            else:
                yield number, row

    def cell(self, row: Sequence[Any], column: str) -> Any:
        place = self._place.get(column, len(row))
        return row[place] if place < len(row) else None

    def read[Value](
        self, number: int, row: Sequence[Any], column: str, reader: Callable[[Any], Value]
    ) -> Value:
        """A cell by its column's reader, once for each value. A refusal is listed, and ends the row."""
        cell = self.cell(row, column)
        if (column, cell) not in self._read:
            if len(self._read) >= REMEMBERED:
                self._read.clear()
            try:
                if cell == UNCALCULATED:
                    raise ValueError(
                        "is a formula with no value; open the workbook in a spreadsheet and save it"
                    )
                if isinstance(cell, str) and _ERROR.fullmatch(cell):
                    raise ValueError("is a spreadsheet’s error, and not a value")
                if cell in DITTO_MARKS:
                    raise ValueError("is a ditto mark; write out what it stands for")
                self._read[column, cell] = reader(cell)
            except (ValueError, ValidationError) as error:
                cause = (
                    f"is not allowed: {error.messages[0].rstrip('.').lower()}"
                    if isinstance(error, ValidationError)
                    else error
                )
                self.problem(
                    number, column, f"“{shown[:40]}” {cause}" if (shown := cells.text(cell)) else str(cause)
                )
                raise BadRow from error
        value: Value = self._read[column, cell]
        return value

    def optional[Value](
        self, number: int, row: Sequence[Any], column: str, reader: Callable[[Any], Value]
    ) -> Value | None:
        if column not in self._place:
            return None
        return self.read(number, row, column, lambda cell: None if cells.is_blank(cell) else reader(cell))

    def problem(self, number: int, column: str, text: str) -> None:
        self.problem_count += 1
        self._list(self.problems, number, column, text)

    def skip(self, number: int, column: str, text: str) -> None:
        self.skipped += 1
        self.note(number, column, text)

    def note(self, number: int, column: str, text: str) -> None:
        self._list(self.notes, number, column, text)

    def _list(self, remarks: list[Remark], number: int, column: str, text: str) -> None:
        if len(remarks) < LISTED:
            remarks.append(
                Remark(
                    number, (self.headings[self._place[column]] or column) if column in self else column, text
                )
            )

    def ask(self, key: str, text: str, options: Mapping[str, str], *, otherwise: str = "") -> str | None:
        """The user's answer, if they have given one. `otherwise` names an answer that covers many questions."""
        given = self.choices.answers.get(key) or self.choices.answers.get(otherwise)
        answer = given if given in options else None
        if len(self.questions) < LISTED or not (answer or self.unanswered):
            self.questions[key] = Question(text, options, answer)
        return answer

    @property
    def unanswered(self) -> dict[str, Question]:
        return {key: question for key, question in self.questions.items() if question.answer is None}
