"""A club's or a stable's records as rows, and rows as CSV or xlsx. Both are made in flat memory."""

import csv
import io
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from datetime import date, timedelta
from itertools import batched
from typing import Any

from django.db.models import Max, QuerySet
from django.utils import timezone

from clubs.models import Club
from stables import tallies
from stables.models import Horse, Result, Rider, Stable, Tally
from stables.selectors import records as selectors
from stables.selectors.identity import id_prefix
from stables.sheets.cells import OUT, SILKS
from stables.sheets.columns import COLUMNS, FIELDS, PODIUM
from stables.sheets.delimited import guarded

KINDS = ("horses", "riders", "results", "rankings")
CHUNK = 1000
EXCEL_ROWS = 1_048_576
EXAMPLES = {
    "results": {
        "date": "2026-03-14",
        "race": "Spring Plate",
        "horse": "Ember Lane",
        "position": 1,
        "field": 6,
        "earnings": 600,
        "rider": None,
    },
    "horses": {
        "name": "Ember Lane",
        "bonus": 2,
        "species": None,
        "sex": "mare",
        "coat": "bay",
        "birth_year": 2022,
        "sire": None,
        "dam": None,
        "notes": None,
    },
    "riders": {
        "name": "The rider’s name",
        "str": 10,
        "int": 10,
        "agi": 10,
        "horsemanship": 1,
        "level": 1,
        "crop": "yes",
        "spurs": "no",
        "control": 12,
        "riding": 12,
    },
}

type Rows = Iterator[Sequence[Any]]


def template(kind: str) -> Rows:
    yield list(EXAMPLES[kind])
    yield list(EXAMPLES[kind].values())


def rows_of(
    kind: str,
    club: Club,
    stable: Stable | None = None,
    *,
    ranked: str = "horse",
    scope: str = tallies.scope(),
) -> Rows:
    if kind == "rankings":
        return _rankings(club, stable, ranked, scope)
    return _results(club, stable) if kind == "results" else _horses_or_riders(kind, club, stable)


def _pages(rows: QuerySet[Any]) -> Iterator[list[Any]]:
    """Short reads in the order of the key. One long read would hold a connection, and SQLite's log, for minutes."""
    last = 0
    while page := list(rows.filter(pk__gt=last).order_by("pk")[:CHUNK]):
        last = page[-1].pk
        yield page


def _status(one: Horse | Rider) -> str:
    marks = [mark for mark in ("ancestor", "retired", "unbroken") if getattr(one, mark, False)]
    return "ancestor" if "ancestor" in marks else " ".join(marks) or "active"


def _horses_or_riders(kind: str, club: Club, stable: Stable | None) -> Rows:
    details = [
        column for column in COLUMNS[kind] if column not in ("name", "bonus", "record", *tallies.COUNTS)
    ]
    figures = ["name", *tallies.COUNTS[:4], *(["bonus"] if kind == "horses" else []), "earnings"]
    yield [*figures, *details]
    found = Horse.objects.select_related("sire", "dam") if kind == "horses" else Rider.objects.all()
    found = found.select_related("stable").filter(**{"stable": stable} if stable else {"club": club})
    # Wherever on Earth the file is imported, its totals cover the results of two days ago.
    late = Result.objects.standing().filter(run_at__gt=timezone.now() - timedelta(days=2)).order_by()
    for page in _pages(found):
        of_page = late.filter(horse__in=page if kind == "horses" else [])
        latest = dict(of_page.values_list("horse").annotate(Max("run_at")))
        for one, record in selectors.with_records(page):
            special = {
                "status": _status(one),
                "id": f"{id_prefix(club)}{one.pk}",
                "silks": _silks(one.stable),
                "up_to": max(at.date(), club.day_of(at)) if (at := latest.get(one.pk)) else None,
            } | {name: getattr(record, name) for name in tallies.COUNTS}
            yield [
                _cell(special[column] if column in special else getattr(one, FIELDS.get(column, column)))
                for column in [*figures, *details]
            ]


def _silks(stable: Stable) -> str:
    return " ".join(getattr(stable, part) for part in SILKS)


def _cell(value: Any) -> Any:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return value if value is None or isinstance(value, int) else str(value)


def _results(club: Club, stable: Stable | None) -> Rows:
    yield (columns := [column for column in COLUMNS["results"] if column not in PODIUM])
    prefix, silks = id_prefix(club), {one.pk: _silks(one) for one in Stable.objects.filter(club=club)}
    codes = {why: codes.split()[0].upper() for why, codes in OUT.items()} | {"injured": "PU"}
    wanted = (
        "run_at",
        "precision",
        "race_name",
        "horse__name",
        "position",
        "dead_heat",
        "out",
        "field_size",
        "earnings",
        "rider__name",
        "stable__name",
        "system",
        "race_class",
        "horse_id",
        "rider_id",
        "stable_id",
    )
    lines = Result.objects.standing().filter(**{"stable": stable} if stable else {"club": club})
    for page in _pages(lines.values_list("pk", *wanted, named=True)):
        for line in page:
            day = line.run_at.date() if line.precision else club.day_of(line.run_at)
            part = {"none": 0, "year": 4, "month": 7}.get(line.precision)
            finish = f"{line.position} DH" if line.dead_heat else line.position
            cells = {
                "date": day if part is None else day.isoformat()[:part],
                "race": line.race_name,
                "horse": line.horse__name,
                "position": finish if line.position else codes.get(line.out, "DNF"),
                "field": line.field_size,
                "earnings": line.earnings,
                "rider": line.rider__name,
                "stable": line.stable__name,
                "system": line.system,
                "class": line.race_class,
                "horse_id": f"{prefix}{line.horse_id}",
                "rider_id": line.rider_id and f"{prefix}{line.rider_id}",
                "silks": silks.get(line.stable_id),
            }
            yield [cells[column] for column in columns]


def _rankings(club: Club, stable: Stable | None, kind: str, scope: str) -> Rows:
    yield ["rank", kind, *([] if kind == "stable" else ["stable"]), *tallies.COUNTS]
    ranking = selectors.ranking(club, kind, scope, order="wins", rising=False, words="")
    for done, page in enumerate(batched(list(ranking), CHUNK)):
        records: list[tuple[Any, Tally]] = selectors.with_records(selectors.in_order(kind, page), scope)
        ranks = selectors.ranks(ranking, records, done * CHUNK, order="wins", rising=False)
        for rank, (one, record) in zip(ranks, records, strict=True):
            home = one if kind == "stable" else one.stable
            if stable in (None, home):
                yield [
                    rank,
                    one.name,
                    *([] if kind == "stable" else [home.name]),
                    *(getattr(record, name) for name in tallies.COUNTS),
                ]


def as_csv(rows: Iterable[Sequence[Any]], *, for_excel: bool) -> Iterator[bytes]:
    """UTF-8, which Excel takes as such only after a byte-order mark."""
    if for_excel:
        yield "\ufeff".encode()
    for chunk in batched(rows, CHUNK):
        csv.writer(text := io.StringIO()).writerows(
            [guarded(cell) if isinstance(cell, str) else cell for cell in row] for row in chunk
        )
        yield text.getvalue().encode()


def _write_cell(sheet: Any, row: int, column: int, cell: Any) -> None:
    """Text is always written as text, so that nothing is taken for a formula or a link."""
    if isinstance(cell, int | float):
        sheet.write_number(row, column, cell)
    elif isinstance(cell, date) and cell.year > 1900:  # Excel has no earlier dates.
        sheet.write_datetime(row, column, cell)
    elif (text := str(cell or "")).startswith("<r>"):  # Whole, the library would take it for its own markup.
        sheet.write_rich_string(row, column, text[0], text[1], text[2:])
    elif text:
        sheet.write_string(row, column, text)


def as_xlsx(rows: Rows, title: str) -> Iterator[bytes]:
    from xlsxwriter import Workbook  # Slow to load, and most commands never need it.

    headings = next(rows)
    with tempfile.TemporaryFile() as file:
        with Workbook(file, {"constant_memory": True, "default_date_format": "yyyy-mm-dd"}) as book:
            bold = book.add_format({"bold": True})

            def new_tab() -> Any:
                tab = book.add_worksheet(
                    f"{title} {len(book.worksheets()) + 1}" if book.worksheets() else title
                )
                tab.set_column(0, len(headings), 16)
                tab.freeze_panes(1, 0)
                tab.write_row(0, 0, headings, bold)
                return tab

            sheet, number = new_tab(), 1
            for row in rows:
                if number == EXCEL_ROWS:
                    sheet, number = new_tab(), 1
                for place, cell in enumerate(row):
                    _write_cell(sheet, number, place, cell)
                number += 1
        file.seek(0)
        yield from iter(lambda: file.read(1 << 16), b"")


def as_file(rows: Rows, title: str, file_format: str) -> Iterator[bytes]:
    return as_xlsx(rows, title) if file_format == "xlsx" else as_csv(rows, for_excel=True)
