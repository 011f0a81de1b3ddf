from datetime import date

import pytest

from stables.sheets import cells, columns
from stables.sheets.cells import DAY_FIRST, MONTH_FIRST, Finish


@pytest.mark.parametrize(
    "cell", [2, 2.0, "2", "2.0", "2,0", "02", " 2nd ", "2ND", "2.", "2nd.", "2ème", "２", "second"]
)
def test_a_position_however_it_is_typed(cell):
    assert cells.finish(cell) == Finish(2)


def test_a_win_and_a_field():
    assert cells.finish("Won") == cells.finish("1st") == Finish(1)
    assert cells.finish("2/8") == cells.finish("2nd of 8") == Finish(2, field=8)


@pytest.mark.parametrize("cell", ["1 DH", "=1", "1=", "1dh", "1st (dead heat)"])
def test_dead_heats(cell):
    assert cells.finish(cell) == Finish(1, dead_heat=True)


@pytest.mark.parametrize("code", ["PU", "F", "FE", "UR", "R", "DNF", "DSQ"])
def test_starts_with_no_position(code):
    finish = cells.finish(code)
    assert finish.position is None
    assert finish.out
    assert cells.finish(code.lower()) == finish


@pytest.mark.parametrize("code", ["SCR", "NR", "WV", "WV-A"])
def test_codes_that_are_not_starts(code):
    assert cells.finish(code) is None


@pytest.mark.parametrize("cell", ["", None, 0, "-1", 1.5, "1.5", "5/3", "P", "Ascot", True, date(2026, 1, 6)])
def test_what_is_no_position(cell):
    with pytest.raises(ValueError, match="use 1, 2nd"):
        cells.finish(cell)


@pytest.mark.parametrize(
    "cell",
    [
        *(
            "2026-03-04",
            "2026/3/4",
            "20260304",
            "2026年3月4日",
            "2026-03-04T23:30:00Z",
            "46085",
            46085,
            date(2026, 3, 4),
        ),
        *(
            "4 Mar 2026",
            "March 4, 2026",
            "4-Mar-26",
            "4th March 2026",
            "4. März 2026",
            "4 mars 2026",
            "2026 Mar 04",
            "4. Mrz 2026",
            "4 марта 2026 года",
            "March 4, 2026 at 8 p.m.",
        ),
    ],
)
def test_dates_that_can_be_read_only_one_way(cell):
    assert not cells.date_orders(cell)
    for order in (DAY_FIRST, MONTH_FIRST):
        assert cells.when(cell, order).at.date() == date(2026, 3, 4)


@pytest.mark.parametrize(
    "cell", ["03/04/2026", "3.4.26", "03-04-2026 14:30", "Fri 03/04/2026", "3/4/2026 3pm"]
)
def test_dates_that_follow_their_column(cell):
    assert cells.date_orders(cell) == {DAY_FIRST, MONTH_FIRST}
    assert cells.when(cell, DAY_FIRST).at.date() == date(2026, 4, 3)
    assert cells.when(cell, MONTH_FIRST).at.date() == date(2026, 3, 4)


@pytest.mark.parametrize(
    ("precision", "typed"),
    [
        ("none", ["", None, "?", "n/a"]),
        ("year", [2026, "2026", "2026.0"]),
        ("month", ["2026-03", "03/2026", "March 2026"]),
    ],
)
def test_dates_that_say_less(precision, typed):
    assert {cells.when(cell, DAY_FIRST).precision for cell in typed} == {precision}


@pytest.mark.parametrize(
    "cell",
    ["31/02/2026", "14 Mar", "Mar 14", "yesterday", "3 days ago", "3/4", "3/4/202", "lundi 03/04/2026", "14"],
)
def test_dates_that_are_not_guessed_at(cell):
    with pytest.raises(ValueError, match="is not a date"):
        cells.when(cell, DAY_FIRST)


@pytest.mark.parametrize(
    "cell", [12500, 12500.0, "12,500", "12.500", "12\u202f500", "$12,500.00", "12.500,00 €"]
)
def test_whole_numbers(cell):
    assert cells.whole(cell) == 12500


@pytest.mark.parametrize("cell", ["-3", "−3", "(3)", "3-"])
def test_negative_numbers(cell):
    assert cells.whole(cell) == -3


@pytest.mark.parametrize("cell", [1.234, "12.5", "1,23", "1.2E+04", "two", float("inf")])
def test_what_is_no_whole_number(cell):
    with pytest.raises(ValueError, match="whole number"):
        cells.whole(cell)


def test_names():
    assert cells.name("\ufeff E\u0301toile\u00a0 Bleue\u200b") == "Étoile Bleue"
    assert cells.name("Nan") == "Nan"
    for placeholder in ("?", "-", "N/A", "NaN", "NULL"):
        with pytest.raises(ValueError, match="is not a name"):
            cells.name(placeholder)


@pytest.mark.parametrize(
    ("loser", "winner", "column"),
    [
        ("Place", "Position", "position"),
        ("Position", "Finish", "position"),
        ("Horse", "Horse Name", "horse"),
        ("Horse #", "Name", "horse"),
        ("Race", "race_name", "race"),
    ],
)
def test_the_more_exact_heading_has_the_column(loser, winner, column):
    assert columns.recognise("results", [loser, winner]) == ["", column]
