"""What keeps an import's memory and time within bounds, and workbooks as other programs write them."""

import io
import zipfile
from datetime import datetime

import pytest
from django.db import connection
from openpyxl.utils.datetime import MAC_EPOCH

from background import worker
from clubs.access import Actor
from dice.errors import Refused
from stables.models import Batch, Horse, Tally
from stables.services import importing
from stables.sheets import delimited, files, lines, package, roster, sheet, tabs, waiting_totals, writing
from stables.sheets import rows as limits
from tests.stables.sheets.test_reading import complaint, load, typed, workbook
from tests.support.clubs import record_of
from tests.support.sheets import bring, draft

__all__ = ["load"]


def read(data):
    return files.read_rows(data, len, bool)[0]


def with_tab(xml, strings=""):
    source = zipfile.ZipFile(io.BytesIO(workbook()))
    link = '<Relationship Id="s" Type="x/sharedStrings" Target="texts.xml"/></Relationships>'
    with zipfile.ZipFile(saved := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as book:
        book.writestr("xl/texts.xml", f"<sst>{strings}</sst>")
        for name in source.namelist():
            part = source.read(name).decode().replace("</Relationships>", link)
            book.writestr(name, xml if name.endswith("sheet1.xml") else part)
    return saved.getvalue()


def test_cells_as_other_programs_write_them():
    tab = """<x:worksheet xmlns:x="main"><x:sheetData>
        <x:row><x:c t="s"><x:v>1</x:v></x:c> <x:c t="b"><x:v>1</x:v></x:c> <x:c r="D1"><x:v>1E2</x:v></x:c></x:row>
        <x:row r="7"><x:c t="inlineStr"><x:is><x:r><x:t xml:space="preserve">Tin </x:t></x:r>
        <x:r><x:t>&amp; Co</x:t></x:r></x:is></x:c><x:c t="str"><x:f>A1</x:f><x:v>Elm</x:v></x:c>
        <x:c t="e"><x:v>#REF!</x:v></x:c><x:c t="d"><x:v>2025-09-20T10:00:00</x:v></x:c><x:c r="XFD7" s="0"/></x:row>
        <x:row><x:c><x:v>0</x:v></x:c></x:row></x:sheetData></x:worksheet>"""
    assert read(with_tab(tab, "<si><t/></si><si><t>馬</t><rPh><t>うま</t></rPh></si>")) == [
        (1, ("馬", True, None, 100.0)),
        (7, ("Tin & Co", "Elm", "#REF!", datetime.fromisoformat("2025-09-20T10:00"))),
        (8, (0,)),
    ]


def test_dates_that_count_from_1904():
    book = workbook(lambda tab: setattr(tab.parent, "epoch", MAC_EPOCH))
    assert read(book)[1][1][0].isoformat() == "2025-09-20T00:00:00"


UNBOUNDED = {
    "nesting": ("<a>" * 30_000 + "</a>" * 30_000, "too much besides its cells"),
    "kinds of tag": (
        "<a>" + "".join(f"<a{at}/>" for at in range(6000)) + "</a>",
        "too much besides its cells",
    ),
    "a cell": (f"<row><c t='str'><v>{'x' * 1_200_000}</v></c></row>", "over 1,000,000 characters"),
    "a comment": (f"<a><!--{'<x' * 600_000}--></a>", "over 1,000,000 characters"),
    "entities": ('<!DOCTYPE a [<!ENTITY e "x">]><a>&e;</a>', "it is damaged"),
    "merging": ('<a><mergeCell ref="A1:A900000"/></a>', "too many merged cells"),
}


@pytest.mark.parametrize("what", UNBOUNDED)
def test_a_workbook_that_could_take_any_memory(what):
    xml, cause = UNBOUNDED[what]
    with pytest.raises(Refused, match=cause):
        read(with_tab(xml))


def test_a_shared_text_counts_each_time_that_it_is_used(monkeypatch):
    monkeypatch.setattr(limits, "MOST_CHARACTERS", 10)
    cell, strings = '<c t="s"><v>0</v></c>', "<si><t>Ember</t></si>"
    assert read(with_tab(f"<row>{cell * 2}</row>", strings)) == [(1, ("Ember", "Ember"))]
    with pytest.raises(Refused, match="at most 10 characters"):
        read(with_tab(f"<row>{cell * 3}</row>", strings))
    monkeypatch.setattr(tabs, "MOST_SHARED", 1)
    with pytest.raises(Refused, match="more than 1 different texts"):
        read(with_tab(f"<row>{cell}</row>", strings * 2))


@pytest.mark.parametrize(
    ("module", "limit", "enough", "data", "cause"),
    [
        (limits, "MOST_CELLS", 16, typed() + ",,,\n", "at most 15 cells"),
        (limits, "MOST_BLANKS", 4, typed() + ",,,\n", "too many empty rows"),
        (limits, "LAST_ROW", 6, typed() + "\n\n", "too many empty rows"),
        (
            delimited,
            "LONGEST_ROW",
            29,
            'horse,position,x\nAsh,1,"easily\nand going on"\n',
            "Row 2 reaches 28",
        ),
        (package, "MOST_PARTS", 9, workbook(), "too much besides"),
        (
            sheet,
            "MOST_NAMES",
            3,
            "horse,position,rider\nAsh,1,Ann\nElm,2,Ann\n",
            "horses, riders and stables",
        ),
        (roster, "MOST_NAMESAKES", 2, "horse id,horse,position\n7,Ash,1\n8,Ash,2\n", "have the name “Ash”"),
        (
            lines,
            "MOST_WORDED_DATES",
            1,
            "date,horse,position\n3 May 2025,Ash,1\n2025-05-04,Ash,1\n",
            "in words",
        ),
    ],
    ids=lambda value: value if isinstance(value, str) and value.isupper() else "",
)
def test_each_limit_is_exact(load, monkeypatch, module, limit, enough, data, cause):
    monkeypatch.setattr(module, limit, enough - 1)
    assert cause in complaint(load(data))
    monkeypatch.setattr(module, limit, enough)
    assert load(data).error == ""


def test_totals_that_waited_in_a_file(load, monkeypatch):
    monkeypatch.setattr(writing, "CHUNK", 2)
    monkeypatch.setattr(waiting_totals, "MOST_IN_MEMORY", 7)
    load("horse,position\nAsh,1\nElm,2\nAsh,2\nElm,1\nAsh,3\n")
    assert {horse.name: record_of(horse) for horse in Horse.objects.all()} == {
        "Ash": "3: 1-1-1",
        "Elm": "2: 1-1-0",
    }
    assert set(Tally.objects.filter(kind="stable").values_list("starts", flat=True)) == {5}


@pytest.mark.parametrize(
    ("data", "here"),
    [(typed().encode(), True), (b"horse,position\n" + b"A,1\n" * 400, False), (workbook(), False)],
    ids=["a few rows", "many short rows", "a workbook"],
)
def test_only_a_short_text_is_read_in_the_serving_process(guild, monkeypatch, data, here):
    commands, actor = [], Actor(guild.steward)
    monkeypatch.setattr(worker, "run_command", lambda *arguments: commands.append(arguments))
    batch = importing.begin(actor=actor, stable=guild.stable, kind="results", name="sheet", data=data)
    importing.claim(actor=actor, batch=batch, state=Batch.State.READING)
    importing.start_work(batch)
    assert (batch.at_work, commands) == ((False, []) if here else (True, [("workbatch", str(batch.pk))]))


def test_matching_another_stables_horse_does_not_read_the_whole_history_of_ones_own(guild):
    if connection.vendor != "sqlite":
        pytest.skip("Counts the steps that SQLite takes.")
    bring(guild, "results", "date,horse,stable,position\n2020-01-01,Comet,Far Farm,1\n", by=guild.steward)

    def steps():
        taken = []
        connection.connection.set_progress_handler(lambda: taken.append(1), 1)
        try:
            batch = draft(guild, "results", "date,horse,position\n2021-01-01,Comet,1\n", by=guild.steward)
            importing.work(batch)
        finally:
            connection.connection.set_progress_handler(None, 1)
        assert (batch.preview["counts"]["results"], batch.preview["counts"]["horses"]) == (1, 0)
        return len(taken)

    before = steps()
    history = "".join(f"2020-02-01,Heat {number},Ember,1\n" for number in range(500))
    bring(guild, "results", "date,race,horse,position\n" + history)
    assert steps() < before + 500
