"""The sheets that cost most to import: each at the limits, or past one."""

import io
import zipfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import date, timedelta

from stables.sheets.columns import COLUMNS, PODIUM
from stables.sheets.rows import (
    MOST_CELLS,
    MOST_CHARACTERS,
    MOST_COLUMNS,
    MOST_NAMES,
    MOST_NAMESAKES,
    MOST_ROWS,
    MOST_WORDED_DATES,
)

type Rows = Iterable[Sequence[str | int]]

WIDE = "🐎"
"""One such character makes Python keep a whole text at four bytes a character."""
EXPORTED = [column for column in COLUMNS["results"] if column not in PODIUM]
SYSTEMS = ("race-day", "flat", "hazard")


def as_csv(rows: Rows) -> bytes:
    return b"\n".join(",".join(map(str, row)).encode() for row in rows)


def as_xlsx(rows: Rows, *, shared: bool = False) -> bytes:
    """The least that a workbook needs, written quickly."""
    strings: dict[str, int] = {}

    def cell(value: str | int, place: str) -> str:
        if isinstance(value, int):
            return f'<c r="{place}"><v>{value}</v></c>'
        if shared:
            return f'<c r="{place}" t="s"><v>{strings.setdefault(value, len(strings))}</v></c>'
        return f'<c r="{place}" t="inlineStr"><is><t>{value}</t></is></c>'

    def links(**targets: str) -> str:
        each = (
            f'<Relationship Id="{kind}" Type="{base}/{kind}" Target="{to}"/>' for kind, to in targets.items()
        )
        return f'<Relationships xmlns="{site}/package/2006/relationships">{"".join(each)}</Relationships>'

    site = "http://schemas.openxmlformats.org"
    base, main = f"{site}/officeDocument/2006/relationships", f'xmlns="{site}/spreadsheetml/2006/main"'
    with zipfile.ZipFile(saved := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as book:
        with io.TextIOWrapper(book.open("xl/tab.xml", "w"), "utf-8") as tab:
            tab.write(f"<worksheet {main}><sheetData>")
            for number, row in enumerate(rows, 1):
                cells = "".join(cell(value, f"{chr(65 + at)}{number}") for at, value in enumerate(row))
                tab.write(f'<row r="{number}">{cells}</row>')
            tab.write("</sheetData></worksheet>")
        texts = "".join(f"<si><t>{text}</t></si>" for text in strings)
        book.writestr("xl/sharedStrings.xml", f"<sst {main}>{texts}</sst>")
        tabs = '<sheets><sheet name="Results" sheetId="1" r:id="worksheet"/></sheets>'
        book.writestr("xl/workbook.xml", f'<workbook {main} xmlns:r="{base}">{tabs}</workbook>')
        book.writestr(
            "xl/_rels/workbook.xml.rels", links(worksheet="tab.xml", sharedStrings="sharedStrings.xml")
        )
        book.writestr("_rels/.rels", links(officeDocument="xl/workbook.xml"))
        kinds = "".join(
            f'<Override PartName="/xl/{part}.xml" '
            f'ContentType="application/vnd.openxmlformats-officedocument.spreadsheetml.{kind}+xml"/>'
            for part, kind in (("workbook", "sheet.main"), ("sharedStrings", "sharedStrings"))
        )
        book.writestr(
            "[Content_Types].xml", f'<Types xmlns="{site}/package/2006/content-types">{kinds}</Types>'
        )
    return saved.getvalue()


def _day(at: int) -> date:
    return date(2000, 1, 1) + timedelta(at)


def exported(results: int = MOST_ROWS) -> Iterator[Sequence[str | int]]:
    """As a club's own export has them, with 20 starts for each horse."""
    yield EXPORTED
    for at in range(results):
        (race, place), horse, rider = divmod(at, 10), at % (results // 20), at % 200
        day, title = str(_day(race // 8)), f"The Crème Stakes {race}"
        people = f"Isolde Marsh {rider}", f"Long Acre Yard {horse % 20}"
        rest = "race-day", "maiden", f"habcde-{horse}", f"habcde-{rider}", "red hoops white blue"
        yield day, title, f"Ember Lane {horse}", place + 1, 10, 600, *people, *rest


def all_different() -> Iterator[Sequence[str | int]]:
    """The most rows and names, and the most cells and characters too, with no two alike where they may differ."""
    spare, each = MOST_CELLS // (MOST_ROWS + 1) - 8, MOST_NAMES // 3
    yield ["date", "race", "horse", "position", "earnings", "rider", "stable", "system", *["x"] * spare]
    for at in range(MOST_ROWS):
        horse, rider, stable = (f"{WIDE}{kind}{at % each:011}" for kind in "HRS")
        race, system = f"{WIDE}{at:012}", SYSTEMS[at // each % 3]
        more = (f"{WIDE}{at:015}{column}" for column in range(spare))
        yield str(_day(at)), race, horse, at % 900 + 1, at, rider, stable, system, *more


def filled(rows: int, columns: int, length: int, *, alike: bool = False) -> Iterator[Sequence[str | int]]:
    """Results, with so many more columns whose cells have this length."""
    yield ["horse", "position", *["x"] * columns]
    for at in range(rows):
        more = (f"{WIDE}{0 if alike else at * columns + column:0{length - 1}}" for column in range(columns))
        yield f"H{at % 100}", 1, *more


def horses() -> Iterator[Sequence[str | int]]:
    yield "name", "starts", "wins", "bonus", "sire", "notes"
    for at in range(MOST_NAMES):
        yield (
            f"H{at}",
            9,
            1,
            1,
            f"H{at // 2}" if at else "",
            f"{WIDE}{at:0{MOST_CHARACTERS // MOST_NAMES - 20}}",
        )


def namesakes() -> Iterator[Sequence[str | int]]:
    yield "horse", "horse id", "position"
    for at in range(MOST_NAMES):
        yield f"H{at // MOST_NAMESAKES}", f"n{at}", 1


def worded_dates() -> Iterator[Sequence[str | int]]:
    yield "date", "horse", "position"
    for at in range(MOST_ROWS):
        yield f"{_day(at % MOST_WORDED_DATES):%d %B %Y}", f"H{at % 100}", 1


SHAPES: dict[str, tuple[str, Callable[[], bytes]]] = {
    "export.csv": ("results", lambda: as_csv(exported())),
    "export.xlsx": ("results", lambda: as_xlsx(exported())),
    "all-different.csv": ("results", lambda: as_csv(all_different())),
    "all-different.xlsx": ("results", lambda: as_xlsx(all_different())),
    "shared-strings.xlsx": ("results", lambda: as_xlsx(filled(MOST_ROWS, 4, 48), shared=True)),
    "wide.csv": ("results", lambda: as_csv(filled(MOST_CELLS // MOST_COLUMNS - 1, MOST_COLUMNS - 2, 12))),
    "long-cells.csv": ("results", lambda: as_csv(filled(MOST_CHARACTERS // 130_100, 1, 130_000))),
    "horses.csv": ("horses", lambda: as_csv(horses())),
    "namesakes.csv": ("results", lambda: as_csv(namesakes())),
    "worded-dates.csv": ("results", lambda: as_csv(worded_dates())),
    "past-one-cell.csv": ("results", lambda: as_csv(filled(1, 1, 29_000_000))),
    "past-one-cell.xlsx": ("results", lambda: as_xlsx(filled(1, 1, 140_000_000))),
    "past-one-row.csv": ("results", lambda: b"horse,position\n" + b"ab," * 9_000_000),
    "past-text.xlsx": ("results", lambda: as_xlsx(filled(10_000, 20, 30_000, alike=True), shared=True)),
    "past-rows.xlsx": ("results", lambda: as_xlsx(filled(2 * MOST_ROWS, 0, 0))),
}
