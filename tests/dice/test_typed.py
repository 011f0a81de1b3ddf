from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dice.errors import Refused
from dice.typed import read_dice


@pytest.mark.parametrize(
    "text",
    [
        "2 4 6 2 3 6",
        " 2,4, 6;2\t3\n6 ",
        "２ ４ ６ ２ ３ ６",
        "[2, 4, 6, 2, 3, 6]",
        "2+4+6+2+3+6 = 23",
        "Host rolled 6 10-sided dice: 2 4 6 2 3 6",
        "OnlineHost: Ann42 rolled 6 10-sided dice:  2 4 6 2 3 6",
        "[21:04] R2D2 rolled 6 10-sided dice: 2 4 6 2 3 6",
        "6d10 (2, 4, 6, 2, 3, 6) = 23",
        "@Ann 6d10 (2, **4**, 6, 2, 3, 6) = `23`",
        "Ann rolls 6d10 and gets 2, 4, 6, 2, 3 and 6 for a total of 23.",
        "/roll 6d10\nAnn: 6d10: [2][4][6][2][3][6]",
        "3d10 (2, 4, 6)\n3d10 (2, 3, 6)",
        "Ann: 2 4 6 2 3 6",
    ],
)
def test_dice_are_read_as_people_and_bots_write_them(text):
    assert [die.face for die in read_dice(text)] == [2, 4, 6, 2, 3, 6]


def test_mixed_dice_keep_their_kinds_and_drop_the_modifier():
    assert [(die.faces, die.face) for die in read_dice("1d7 (5) + 1d15 (11) + 2 = 18")] == [(7, 5), (15, 11)]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "No dice found"),
        ("6d10", "No dice found"),
        ("2 4 six", "“six” is not a die"),
        ("2 -4", "“-4” is not a die"),
        ("-4 2", "“-4” is not a die"),
        ("2.5 4", "“2.5” is not a die"),
        ("6d10 (2, 4, 6)", "means 6 dice, but the line shows 3"),
        ("6d10 = 23", "means 6 dice"),
        ("2 4 6 = 13", "add up to 12"),
        ("23 (2 4 6)", "in brackets"),
        ("1 " * 3000, "the most is 4,000"),
    ],
)
def test_what_cannot_be_read_is_refused_with_the_cause(text, cause):
    with pytest.raises(Refused, match=cause):
        read_dice(text)


@given(st.text(st.sampled_from("0123456789d ,:()[]=+-\nsided total²٣")) | st.text())
def test_any_text_is_read_or_refused(text):
    with suppress(Refused):
        assert all(die.face >= 0 for die in read_dice(text))
