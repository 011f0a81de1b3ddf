import pytest
from django.urls import reverse

from races.selectors.chart import Cell, chart
from races.systems import RACING_SYSTEMS
from tests.support.games import Hosted, named

pytestmark = pytest.mark.django_db


def page(client, hosted):
    return client.get(reverse("result-chart", args=[hosted.game.id]))


def test_each_call_gives_the_position_and_the_lead_over_the_next():
    race = Hosted.new(sealed=False).advance(2, 9, 5).advance(10, 3, 1)
    for _ in range(4):
        race.advance(1, 2, 5)
    (table,) = chart(race.view)["tables"]
    assert [row.runner.post for row in table["rows"]] == [3, 2, 1]
    assert [row.cells[0] for row in table["rows"]] == [Cell(2, 3), Cell(1, 4), Cell(3)]
    assert [row.cells[1] for row in table["rows"]] == [Cell(3), Cell(1, 6, True), Cell(1, 0, True)]
    assert [(row.result, row.score) for row in table["rows"]] == [
        (Cell(1, 6), 26),
        (Cell(2, 4), 20),
        (Cell(3), 16),
    ]


def test_an_undone_round_leaves_no_column_and_no_footnote():
    race = Hosted.new(sealed=False).advance(1, 2, 3).advance(9, 1, 1).undo()
    drawn = chart(race.view)
    assert drawn["tables"][0]["calls"] == ["out of the gate"]
    assert drawn["footnotes"] == [("out of the gate", race.view.line)]


def test_those_that_went_out_come_last_and_the_chart_says_how(client):
    race = Hosted.new(entries=named(4)).pull_up(1).advance().pull_up(2).finish()
    rows = chart(race.view)["tables"][0]["rows"]
    assert [row.runner.post for row in rows[2:]] == [2, 1]
    assert rows[2].cells[1:3] == [Cell(out="taken out"), Cell()]
    assert "taken out (before the start)" in page(client, race).text


@pytest.mark.parametrize("key", RACING_SYSTEMS)
def test_every_system_has_a_chart_from_gate_to_finish(client, key):
    race = Hosted.new(key, named(4, **RACING_SYSTEMS[key].typical))
    assert "not over" in page(client, race).text
    text = page(client, race.finish()).text
    assert "not over" not in text
    assert text.count('<th scope="row"') == 4 * len(chart(race.view)["tables"])
    assert ("<sup>" in text) == (key != "hazard")


def test_a_long_race_goes_on_in_further_tables():
    race = Hosted.new("flat", named(2, **RACING_SYSTEMS["flat"].typical), options={"rounds": 12}).finish()
    assert [len(table["calls"]) for table in chart(race.view)["tables"]] == [10, 2]


def test_a_club_race_names_stables_and_says_when_it_is_void(client, guild):
    race = guild.run(guild.horses(2))
    assert guild.stable.name in page(client, race).text
    guild.void(race)
    assert "declared void: A ringer ran." in page(client, race).text


def test_a_ride_has_no_chart(client):
    ride = Hosted.new("busting", [{"name": "Dust", "rider": "Tex", "strength": 12, "riding": 10}])
    assert page(client, ride).status_code == 404
