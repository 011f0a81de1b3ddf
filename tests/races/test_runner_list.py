import pytest

from dice.errors import Refused
from races.runner_list import read_runners
from races.systems import RACING_SYSTEMS


def read(text, system="race-day"):
    return [(entry["name"], entry.get("bonus", 0)) for entry in read_runners(text, RACING_SYSTEMS[system])]


@pytest.mark.parametrize(
    "line",
    [
        *(
            "Box+2",
            "Box +2",
            "Box + 2",
            "Box [+2]",
            "Box (2)",
            "Box(+2)",
            "Box, +2",
            "Box,2",
            "Box: 2",
            "Box = +2",
        ),
        *(
            "Box - +2",
            "Box ＋2",
            "+2 Box",
            "Box (bonus +2)",
            "Box bonus 2",
            "Box +2 bonus",
            "Box\t2",
            "Box;2,0",
        ),
    ],
)
def test_a_bonus_is_read_however_it_is_written(line):
    assert read(f"{line}\nSalt") == [("Box", 2), ("Salt", 0)]


@pytest.mark.parametrize(
    "line", ["Velvet –1", "Velvet −1", "Velvet - 1", "Velvet-1", "Velvet (-1)", "Velvet\t—1"]
)
def test_so_is_any_minus_sign(line):
    assert read(f"{line}\nSalt") == [("Velvet", -1), ("Salt", 0)]


def test_a_number_that_is_part_of_a_name_stays_there():
    names = ["Apollo 13", "Catch-22", "R2-D2", "U-2", "Runner-1", "Runner-2", "Half–Moon", "7", "Smith, John"]
    assert read("\n".join(names).replace("Smith, John", '"Smith, John"')) == [(name, 0) for name in names]


@pytest.mark.parametrize(
    "text",
    [
        "A\r\n\r\n B +2\nC (-1)\n",
        "A, B +2, C -1,",
        "A, B, +2, C, -1",
        "A, B +2\nC -1",
        "1. A\n2. B (+2)\n3. C −1",
        "A\t0\nB\t2\nC\t-1\n\t\n",
        "A\tB +2\tC -1",
        "1\tA\t\n2\tB\t+2\n3\tC\t-1",
        "Name\tBonus\nA\t\nB\t2\nC\t-1",
        "Post\tHorse\tMod\n1\tA\t0\n2\tB\t2\n3\tC\t−1",
        "Runners:\nA\nB +2\nC -1",
        "Friday's field\n\nOwner;BONUS;Horse\nAnn;0;A\nBo;2;B\nCy;-1;C",
    ],
)
def test_a_list_is_read_as_people_type_or_paste_one(text):
    assert read(text) == [("A", 0), ("B", 2), ("C", -1)]


def test_a_sheet_with_headings_brings_the_figures_of_any_system():
    (entry,) = read_runners("Rider\tHorse\tSTR\tAgility\tCrop\nAnn\tEmber\t7\t9\tyes", RACING_SYSTEMS["flat"])
    assert entry == {"name": "Ember", "str": 7, "int": 10, "agi": 9, "horsemanship": 1, "crop": True}


@pytest.mark.parametrize(
    ("text", "system", "cause"),
    [
        ("A\tAnn\t2\nB\tBo\t1", "race-day", "Add a first line of headings"),
        ("A\t2\t3\nB\t1\t4", "race-day", "Add a first line of headings"),
        ("Name\tBonus\nA\ttwo\nB\t1", "race-day", "“two”, under Bonus"),
        ("Name\tExtra\nA\t+2\nB\t+1", "race-day", "give its column the heading Bonus"),
        ("Name\tExtra\nA\t2\nB\t1", "race-day", "give its column the heading Bonus"),
        ("A - 2\nB - 1\nC - 0", "race-day", "may mean plus or minus"),
        ("A\nB — 1", "race-day", "may mean plus or minus"),
        ("Ember 2\nSalt 1\nBox 0", "race-day", "give it a sign"),
        ("A +2 (Wren)\nB", "race-day", "is not clear"),
        ("A\n+2\nB\n-1", "race-day", "is not clear"),
        ("A, Wren, +2\nB, Ash, -1", "race-day", "Add a first line of headings"),
        ("A +2\nB", "flat", "Only Race Day has a bonus"),
    ],
)
def test_what_is_unclear_is_refused_with_the_cause(text, system, cause):
    with pytest.raises(Refused, match=cause):
        read(text, system)
