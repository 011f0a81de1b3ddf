"""Files as people save and type them, through the whole import."""

import csv
import io
import subprocess
import unicodedata
import zipfile
from datetime import date
from pathlib import Path

import pytest
from django.db import transaction
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from openpyxl import Workbook

from clubs.access import Actor
from stables.models import Batch, Horse, Result
from stables.services import importing
from stables.sheets import columns
from stables.sheets import rows as limits
from stables.sheets.sheet import Choices
from tests.support.clubs import picture, record_of
from tests.support.fuzzing import Acceptance
from tests.support.server import COMMAND, environment, migrated

HEADINGS = ("Date", "Race", "Horse", "Position")
ROWS = [
    (date(2025, 9, 20), "Prix d’Été", "Crème Fraîche", 1),
    (date(2025, 9, 20), "Prix d’Été", "Tin Whistle", 2),
    (date(2025, 10, 4), "Harvest Cup", "Crème Fraîche", 3),
]


def typed(separator=",", dates="%Y-%m-%d", end="\n"):
    rows = [HEADINGS, *((day.strftime(dates), *rest) for day, *rest in ROWS)]
    return "".join(separator.join(map(str, row)) + end for row in rows)


def workbook(change=lambda sheet: None, **tabs):
    book = Workbook()
    book.remove(book.active)
    for title, rows in (tabs or {"Results": [HEADINGS, *ROWS]}).items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    change(sheet)
    book.save(saved := io.BytesIO())
    return saved.getvalue()


@pytest.fixture
def load(guild):
    def load(data, kind="results", **choices):
        data = data.encode() if isinstance(data, str) else data
        batch = importing.begin(
            actor=Actor(guild.steward),
            stable=guild.stable,
            kind=kind,
            name="sheet",
            data=data,
            choices=Choices(**choices),
        )
        importing.claim(actor=Actor(guild.steward), batch=batch, state=Batch.State.WRITING)
        importing.work(batch)
        return batch

    return load


def records():
    return {horse.name: record_of(horse) for horse in Horse.objects.all()}


def starts():
    lines = Result.objects.order_by("run_at", "position")
    return [(line.run_at.date(), line.race_name, line.horse.name, line.position) for line in lines]


def complaint(batch):
    """All that the importer said against a sheet of which it saved nothing."""
    assert batch.state == Batch.State.DRAFT
    assert not Horse.objects.exists()
    problems = [f"Row {row}, {column}: {text}" for row, column, text in batch.preview.get("problems", [])]
    return " ".join(
        [batch.error, *problems, *(question[1] for question in batch.preview.get("questions", []))]
    )


def sample(name):
    return (Path(__file__).parent / "samples" / name).read_bytes()


@pytest.mark.parametrize("name", ["clean.csv", "saved-in-europe.csv", "typed-by-hand.tsv"])
def test_the_sample_sheets(load, name):
    load(sample(name))
    assert records() == {"Ember Lane": "3: 1-0-1", "Étoile Brûlée": "2: 1-1-0"}
    assert {start[0] for start in starts()} == {date(2026, 3, 14), date(2026, 4, 18), date(2026, 5, 23)}


def test_the_sample_racing_codes(load):
    assert load(sample("racing-codes.csv")).preview["counts"]["skipped"] == 1
    assert records() == {"Salt Marsh": "2: 1-0-0", "飛馬": "2: 1-1-0"}


@pytest.mark.parametrize(
    ("order", "first"), [("day-first", date(2026, 4, 3)), ("month-first", date(2026, 3, 4))]
)
def test_the_sample_day_or_month(load, order, first):
    assert "day or the month" in complaint(load(sample("day-or-month.csv")))
    load(sample("day-or-month.csv"), answers={"dates": order})
    assert starts()[0][0] == first


SAVED = {
    "Excel's UTF-8": typed(end="\r\n").encode("utf-8-sig"),
    "Excel's Unicode text": typed("\t", "%m/%d/%Y", "\r\n").encode("utf-16"),
    "German Windows": typed(";", "%d.%m.%y", "\r\n").encode("cp1252"),
    "an old Mac": typed(end="\r").encode("mac_roman"),
    "decomposed accents": unicodedata.normalize("NFD", typed()),
    "a separator line": "sep=;\n" + typed(";"),
    "a title and gaps": "Our season\n\n" + typed(end="\n,,,\n"),
    "spaces round quotes": typed(" , ").replace("Harvest Cup", '"Harvest Cup"'),
    "copied from a chat": "```\n" + typed(" | ").replace("\n", "\n--- | --- | --- | ---\n", 1) + "```\n",
    "unused columns": typed(end=",x" * 60 + "\n"),
    "a venue under Place": typed(end=",Ascot\n").replace("Ascot", "Place", 1),
    "a row of totals": typed() + "Total,,,6\n",
    "a workbook": workbook(),
    "repeated headings": workbook(Results=[HEADINGS, *ROWS[:2], HEADINGS, ROWS[2]]),
    "other tabs": workbook(Notes=[["Hello"]], Horses=[["Name", "Bonus"], ["Ash", 1]], Runs=[HEADINGS, *ROWS]),
    "merged cells": workbook(lambda sheet: (sheet.merge_cells("A2:A3"), sheet.merge_cells("B2:B3"))),
    "an unused formula": workbook(lambda sheet: sheet.cell(2, 5, "=D2*2")),
}


@pytest.mark.parametrize("form", SAVED)
def test_one_sheet_however_it_is_saved(load, form):
    assert load(SAVED[form]).error == ""
    assert starts() == ROWS


def test_a_sheet_with_no_headings(load):
    sheet = "Runner,1\nTin Whistle,2\n"
    assert "no row of headings" in complaint(load(sheet))
    load(sheet, columns=["horse", "position"])
    assert records() == {"Runner": "1: 1-0-0", "Tin Whistle": "1: 0-1-0"}


def test_headings_that_we_do_not_know(load):
    sheet, mapping = "Naam,Extra\nTin Whistle,2\n", ["name", "bonus"]
    assert "a row of headings?" in complaint(load(sheet, "horses", columns=mapping))
    load(sheet, "horses", columns=mapping, answers={"headings": "yes"})
    assert list(Horse.objects.values_list("name", "bonus")) == [("Tin Whistle", 2)]


def test_no_date_or_only_a_year(load):
    load("date,horse,position\n,Ash,1\n2019,Ash,2\n")
    assert sorted(Result.objects.values_list("precision", flat=True)) == ["none", "year"]


def test_two_horses_with_one_name(load):
    load("horse id,horse,position\n7,Ash,1\n8,Ash,2\n7,Ash,3\n")
    assert sorted(map(record_of, Horse.objects.all())) == ["1: 0-1-0", "2: 1-0-1"]


def test_several_tabs_that_would_do(load):
    book = workbook(Old=[["Horse", "Pos"], ["Ash", 1]], New=[HEADINGS, *ROWS])
    assert "Several tabs" in complaint(load(book))
    assert "It has: Old, New" in complaint(load(book, tab="Older"))
    load(book, answers={"tab": "Old"})
    assert records() == {"Ash": "1: 1-0-0"}


REFUSED = {
    "looks like a sheet of horses": "name,bonus,sex\nAsh,1,mare\n",
    "Import it as horses": "rank,horse,stable,starts,wins\n1,Ash,Home,9,4\n",
    "has no horse column": "date,race,position\n2025,Cup,1\n",
    "is a picture": picture().read(),
    "old .xls": b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(600),
    "it is damaged": workbook()[:900],
    "is empty": "",
    "no rows under them": "horse,position\n",
    "Row 3, horse: cannot be empty": "horse,position\nAsh,1\n,2\n",
    "“?” is not a name": "horse,position\n?,2\n",
    "What does the position “Ascot” mean?": "Horse,Place\nAsh,Ascot\n",
    "Two columns are taken for horse": "horse,horse,position\nAsh,Elm,1\n",
    "more cells than there are headings": "position,horse\n1,Ash, the Bold\n",
    "Row 2 cannot be read (unexpected end": 'horse,position,remark\nAsh,1,"easily\nElm,2,\n',
    "closed before its cell ends": 'horse\tposition\n"Big" Red\t1\n',
    "Row 3 cannot be read (a lone quote": 'race,horse,position\nCup,Ash,1\n",Elm,2\n",Oak,3\n',
    "two lone quotes, such as ditto marks": 'date\trace\thorse\tpos\tprize\n2025\tCup\tAsh\t1\t9\n"\t"\tElm\t2\t50\n',
    "is a ditto mark": "race,horse,position\nCup,Ash,1\n〃,Elm,2\n",
    "looks like a row of totals": "horse,position\nAsh,1\nTotal,1\n",
    "has more cells than there are headings": "horse,position\nAsh,1\nElm,2\ndate,race,horse,position\n2025,Cup,Oak,1\n",
    "spreadsheet’s error": "horse,position\n#REF!,1\n",
    "formula with no value": workbook(lambda sheet: sheet.cell(2, 1, "=TODAY()")),
    "Row 1,048,576 runs past column 200": workbook(lambda sheet: sheet.cell(1_048_576, 16_384, "x")),
}


@pytest.mark.parametrize("cause", REFUSED)
def test_a_refusal_names_its_cause(load, cause):
    assert cause in complaint(load(REFUSED[cause]))


@pytest.mark.parametrize("data", [typed(), workbook()], ids=["csv", "xlsx"])
def test_the_most_rows(load, monkeypatch, data):
    assert limits.MOST_ROWS >= 100_000
    monkeypatch.setattr(limits, "MOST_ROWS", len(ROWS) - 1)
    assert "more than 2 rows" in complaint(load(data))
    monkeypatch.setattr(limits, "MOST_ROWS", len(ROWS))
    assert load(data).error == ""


def test_a_workbook_that_unpacks_to_gigabytes(load):
    with zipfile.ZipFile(saved := io.BytesIO(workbook()), "a") as archive:
        archive.writestr("xl/large.xml", "")
        archive.getinfo("xl/large.xml").file_size = 3_000_000_000
    assert "unpacks to 3,000 MB" in complaint(load(saved.getvalue()))


def test_the_command(tmp_path):
    (sheet := tmp_path / "runs.csv").write_text("3/4/2025;Ash;1\n5/6/2025;Ash;SCR\n5/6/2025;Elm;lost\n")

    def run(*flags):
        command = [*COMMAND, "import", "results", sheet, "--club", "Downs", "--stable", "Home", *flags]
        return subprocess.run(
            command, env=environment(migrated(tmp_path / "data")), capture_output=True, text=True
        )

    refused = run("--columns", "date,horse,position")
    assert refused.returncode == 1
    assert "Add --day-first or --month-first." in refused.stderr
    assert "--answer code:lost=out" in refused.stderr
    done = run("--columns", "date,horse,position", "--day-first", "--skip-problems")
    assert "Row 2, position: Ash did not start." in done.stdout
    assert "Added 1 result, 1 horse. Changed 0, already there 0, skipped 2." in done.stdout


ODD_CELLS = st.one_of(
    st.sampled_from(
        ["", "Ash", "1", "-2", "PU", "3/4/26", "0001", "9999-12-31", "yes", "mare", "retired", "9" * 30, "²"]
    ),
    st.text(st.characters(codec="utf-8"), max_size=8),
)


@st.composite
def sheets(draw):
    kind = draw(st.sampled_from(list(columns.COLUMNS)))
    more = draw(st.lists(st.sampled_from(list(columns.COLUMNS[kind])), max_size=4))
    headings = list(dict.fromkeys([*columns.NEEDED[kind], *more]))
    # Sound rows with a few odd cells, because a row that is odd all through is refused for its first.
    rows = [
        [{"horse": name, "name": name, "position": place}.get(heading, "") for heading in headings]
        for place, name in enumerate(["Ash", "Elm", "Oak", "Yew"][: draw(st.integers(1, 4))], 1)
    ]
    for cell in draw(st.lists(ODD_CELLS, min_size=1, max_size=6)):
        rows[draw(st.integers(0, len(rows) - 1))][draw(st.integers(0, len(headings) - 1))] = cell
    csv.writer(written := io.StringIO()).writerows([headings, *rows])
    return written.getvalue().encode(), kind


@st.composite
def damaged(draw):
    data = draw(st.sampled_from([b"", typed().encode(), SAVED["Excel's Unicode text"], SAVED["a workbook"]]))
    at = draw(st.integers(0, 200))
    return data[:at] + draw(st.binary(max_size=30)) + data[at + draw(st.integers(0, 9)) :], "results"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("files", "share"), [(sheets(), 0.4), (damaged(), 0.25)], ids=["odd cells", "damaged"]
)
def test_any_file_gives_a_result_or_a_refusal(load, files, share):
    inputs = Acceptance()

    @settings(suppress_health_check=list(HealthCheck))
    @given(files)
    def attempt(file):
        with transaction.atomic():
            batch = load(*file, skip_problems=True)
            assert (batch.state == Batch.State.DONE) != bool(batch.error)
            inputs.note(Horse.objects.exists() or batch.stable.riders.exists())
            transaction.set_rollback(True)

    attempt()
    inputs.assert_at_least(share)
