import csv
import io
from datetime import datetime

import pytest
from openpyxl import load_workbook

from clubs.access import Actor
from stables.models import Horse, Result, Rider, Stable
from stables.services import importing
from stables.sheets import exporting
from stables.sheets.columns import COLUMNS
from tests.support.broncs import mount, new_bronc, new_buster
from tests.support.clubs import Guild, client_of, record_of
from tests.support.sheets import bring, exported

both_formats = pytest.mark.parametrize("file_format", ["csv", "xlsx"])
AWKWARD = ["=1+1", "+Plus", "-Minus", "@Home", "'=Quoted", "<r>Tag</r>", 'Say "Hi", Éire; 馬', "007"]


def table(data, file_format):
    if file_format == "csv":
        assert data.startswith(b"\xef\xbb\xbf")
        return list(csv.DictReader(io.StringIO(data.decode("utf-8-sig"), newline="")))
    headings, *rows = load_workbook(io.BytesIO(data)).active.values
    return [dict(zip(headings, row, strict=True)) for row in rows]


def standing(club):
    horses = Horse.objects.filter(club=club)
    return {
        "horses": sorted(
            (one.name, one.stable.name, record_of(one), one.bonus, str(one.sire)) for one in horses
        ),
        "riders": sorted(
            (one.name, one.stable.name, record_of(one)) for one in Rider.objects.filter(club=club)
        ),
        "stables": {
            one.name: record_of(one) for one in Stable.objects.filter(club=club) if one.results.exists()
        },
        "finishes": sorted(
            map(
                str,
                Result.objects.standing().filter(club=club).values_list("position", "dead_heat", "earnings"),
            )
        ),
    }


@pytest.fixture
def raced(guild, monkeypatch):
    """Namesakes, transfers, a dead heat, a pull-up, a voided race and imported results."""
    monkeypatch.setattr(exporting, "CHUNK", 4)
    away = guild.rival_stable
    field = [guild.horse("Ash"), guild.horse("Ash"), guild.horse("Ash", stable=away)]
    field += [guild.horse("Elm", sire="Old Oak"), guild.horse("Yew", opening_bonus=3, by=guild.steward)]
    guild.horse("Idle", opening_bonus=-2, by=guild.steward)
    riders = [guild.rider("Slim"), guild.rider("Tex")]
    guild.run(field, [1, 1, 3, 4, None], riders=riders, name="The Cup", purse=1000)
    guild.transfer(field[3], away)
    guild.run(field, [5, 4, 3, 2, 1], riders=riders, name="The Cup")
    guild.void(guild.run(field))
    bring(
        guild, "results", "date,horse,position\n1850-06-01,Yew,1\n2019,Yew,F\n2019-04,Yew,2\n,Yew,3\n,Yew,3"
    )
    guild.transfer(field[4], away)
    guild.transfer(riders[1], away)
    return guild


@both_formats
def test_a_clubs_and_a_stables_records_download(raced, file_format):
    def download(kind, query=""):
        response = client_of(raced.rival).get(raced.url("export", kind, file_format) + query)
        assert f"{kind}.{file_format}" in response["Content-Disposition"]
        return table(response.content, file_format)

    assert [len(download(kind)) for kind in exporting.KINDS] == [7, 2, 15, 5]
    assert [len(download(kind, f"?stable={raced.rival_stable.pk}")) for kind in exporting.KINDS] == [
        3,
        1,
        3,
        3,
    ]
    assert len(download("rankings", "?kind=stable")) == 2
    yew = next(row for row in download("horses") if row["name"] == "Yew")
    assert [int(yew[name]) for name in ("starts", "wins", "places", "shows", "bonus")] == [7, 2, 1, 2, 4]
    results = download("results")
    assert [str(row["position"]) for row in results[:5]] == ["1 DH", "1 DH", "3", "4", "PU"]
    assert isinstance(results[0]["date"], datetime if file_format == "xlsx" else str)


@both_formats
def test_a_clubs_own_export_adds_nothing(raced, file_format):
    for by in (raced.owner, raced.steward):
        for kind in COLUMNS:
            counts = bring(raced, kind, exported(raced.club, kind, file_format), by=by).preview["counts"]
            assert [name for name, count in counts.items() if count] == ["present"], kind


@both_formats
@pytest.mark.parametrize(
    "order", [("horses", "riders", "results"), ("results", "riders", "horses")], ids="-".join
)
def test_an_export_gives_an_empty_club_the_same_names_records_and_bonuses(raced, file_format, order):
    empty = Guild("Afar")
    for kind in order * 2:
        bring(empty, kind, exported(raced.club, kind, file_format), by=empty.steward)
    ours, theirs = standing(raced.club), standing(empty.club)
    assert theirs == ours


@both_formats
def test_names_that_look_like_formulas_stay_text_and_come_back_unchanged(guild, file_format):
    for name in AWKWARD:
        guild.horse(name)
    data = exported(guild.club, "horses", file_format)
    if file_format == "csv":
        assert not [row for row in table(data, "csv") if row["name"][0] in "=+-@"]
    else:
        cells = load_workbook(io.BytesIO(data)).active["A"][1:]
        assert [(cell.value, cell.data_type) for cell in cells] == [(name, "s") for name in AWKWARD]
    empty = Guild("Afar")
    bring(empty, "horses", data, by=empty.steward)
    assert [horse.name for horse in Horse.objects.filter(club=empty.club).order_by("pk")] == AWKWARD


@both_formats
@pytest.mark.parametrize("kind", COLUMNS)
def test_each_template_imports(guild, kind, file_format):
    data = client_of(guild.owner).get(guild.url("sheet-template", kind, file_format)).content
    assert bring(guild, kind, data).preview["counts"][kind] == 1


def test_an_unbroken_horse_comes_back_unbroken_and_can_be_ridden(guild):
    new_bronc(guild, name="Widowmaker"), new_bronc(guild, name="Dust Devil")
    new_bronc(guild, name="Old Thunder", retired=True)
    other = Guild("Elsewhere")
    batch = bring(other, "horses", exported(guild.club, "horses"), by=other.steward)
    horses = Horse.objects.filter(club=other.club, unbroken=True, bronc__strength__gte=7)
    assert {horse.name: horse.retired for horse in horses} == {
        "Widowmaker": False,
        "Dust Devil": False,
        "Old Thunder": True,
    }
    mount(other, horses.get(name="Widowmaker").bronc, new_buster(other))
    importing.undo(actor=Actor(other.steward), batch=batch)
    assert [horse.name for horse in horses.all()] == ["Widowmaker"]


def test_an_old_sheet_does_not_unbreak_a_horse(guild):
    bronc = new_bronc(guild)
    sheet = exported(guild.club, "horses")
    Horse.objects.update(unbroken=False)
    batch = bring(guild, "horses", sheet, by=guild.steward)
    assert not Horse.objects.get(bronc=bronc).unbroken
    assert "Widowmaker is broken here, and stays so" in str(batch.preview)
