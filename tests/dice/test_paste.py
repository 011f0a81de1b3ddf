"""The reader, on each format as its own program prints it."""

import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dice.errors import Refused
from dice.paste.placing import Names, RoundSoFar, place
from dice.paste.reader import read_rolls
from tests.support.fuzzing import Acceptance

PASTES = json.loads((Path(__file__).parent / "pastes.json").read_text(encoding="utf-8"))
FIELD = Names(["Ember Lane", "Comet", "Juno"], [["Isolde"], ["Tam"], ["Wren Ashby"]])


def dice_in(text):
    return [die.face for roll in read_rolls(text) for die in roll.dice]


@pytest.mark.parametrize(
    "text",
    [
        "2 4 6 2 3 6",
        " 2,4, 6;2\t3\n6 ",
        "２ ４ ６ ２ ３ ６",
        "[2, 4, 6, 2, 3, 6]",
        "2 4 6 2 3 6 = 23",
        "2 4 6 2 3 6\nTotal: 23",
        "Ann: 2 4 6 2 3 6",
        "Host rolled 6 10-sided dice: 2 4 6 2 3 6",
        "OnlineHost: Ann42 rolled 6 10-sided dice:  2 4 6 2 3 6",
        "[21:04] R2D2 rolled 6 10-sided dice: 2 4 6 2 3 6",
        "6d10 (2, 4, 6, 2, 3, 6) = 23",
        "@Ann 6d10 (2, **4**, 6, 2, 3, 6) = `23`",
        "Ann rolls 6d10 and gets 2, 4, 6, 2, 3 and 6 for a total of 23.",
        "/roll 6d10\nAnn: 6d10: [2][4][6][2][3][6]",
        "3d10 (2, 4, 6)\n3d10 (2, 3, 6)",
        "@Ann 🎲\n**lap 2**: 6d10 (2, 4, 6, 2, 3, 6) [turf] + 3\n**Total**: 26",
        "@Ann\ngate: Rolling 2 iterations, DC 5...\n3d10 (2, 4, 6) = `12`\n3d10 (2, 3, 6) = `11`\n2 successes, 23 total.",
        "🎲 **Ann** Request: `ul 6d10+2` Roll: `[2, 4, 6, 2, 3, 6]` = **25**",
        "🎲 **Ann** Request: `ul 3d10` Roll: `[2, 4, 6]` = **12**\nRequest: `ul 3d10` Roll: `[2, 3, 6]` = **11**",
        "Ann Request: `[ul 6d10]` Roll: `[2, 4, 6, 2, 3, 6]` Result: `23`",
        "` 23 ` ⟵ [2, 4, 6, 2, 3, 6] 6d10",
        "'the gate', ` 23 ` ⟵ [2, 4, 6, 2, 3, 6]6d10",
        "9:04PMAnn (GM):rolling 3d10\n(\n2\n+\n4\n+\n6\n)\n=12\nrolling 3d10 + 5\n(\n2\n+\n3\n+\n6\n)\n+5\n=16",
        "rolling 6d10(2+4+6+2+3+6)=23",
        "Ann\n2m ago\n6d10 + 1\n6d10\n23\n2\n4\n6\n2\n3\n6\n24",
        "3d10 + 3d10\n3d10 12\n2\n4\n6\n3d10 11\n2\n3\n6\n23",
        "Ann\n — \nYesterday at 9:04 PM\n2 4 6 2 3 6\nBo — 9:05 PM\nnice one",
        "Ann [RP],  — 1/4/27, 9:04 PM\n2 4 6 2 3 6",
    ],
)
def test_dice_are_read_as_people_and_programs_write_them(text):
    assert dice_in(text) == [2, 4, 6, 2, 3, 6]


def test_mixed_dice_keep_their_kinds_and_drop_the_modifier():
    (roll,) = read_rolls("1d7 (5) + 1d15 (11) + 2 = 18")
    assert [(die.faces, die.face) for die in roll.dice] == [(7, 5), (15, 11)]


def test_rollem_does_not_repeat_ns_so_falling_dice_need_their_command():
    assert dice_in("Ann — 21:04\n3d10ns\nrollem\nAPP\n — 21:04\n17 ⟵ [9, 6, 2] 3d10") == [9, 6, 2]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "No dice found"),
        ("6d10", "No dice found"),
        ("Total: 17", "No dice found"),
        ("21:04", "No dice found"),
        ("2 4 six", "“six” is not a die"),
        ("2 -4", "“-4” is not a die"),
        ("2.5 4", "“2.5” is not a die"),
        ("4+3", "is not a die"),
        ("2*3", "is not a die"),
        ("04/01/2027", "is not a die"),
        ("good luck all 3", "not a roll that is known"),
        ("Ash\n7\nBryn\n2", "“Ash” is not a die"),
        ("6d10 (2, 4, 6)", "means 6 dice, but the text shows 3"),
        ("6d10 = 23", "not a roll that is known"),
        ("2 4 6 = 13", "add up to 12"),
        ("23 (2 4 6)", "not a roll that is known"),
        ("Result: 1d10 (7)\n3", "different kinds of roll"),
        ("2d20kh1 (4, 17) = 17", "dropped or rerolled"),
        ("1d6e6 (6!, 2) = 8", "dropped or rerolled"),
        ("🎲 Ann Request: 4d6 k3 Roll: [6, 4, 3, 1] ~~[1]~~ = 13", "dropped or rerolled"),
        ("🎲 Ann Request: 2 3d10\nSet 1: Roll: [6, 4, 2] = 12\nSet 2: Roll: [6, 3, 2] = 11", "Roll with ul"),
        ("3d10\n17 ⟵ [9, 6, 2] 3d10", "Roll with ns"),
        ("rolling 3d10sd\n(\n9\n+\n6\n+\n2\n)\n=17", "Leave the s out"),
        ("2d20kh\n17", "dropped or rerolled"),
        ("Ann rolls 9 (5-10)", "a die starts at 1"),
        ("Ann — 21:04\n1d10\nBo — 21:04\n1d10\nrollem APP — 21:04\n7 ⟵ [7] 1d10", "Ann or Bo"),
        ("[Guild] [Juno]: Juno rolls 10 (1-10)", "not a roll that is known"),
        ("1 " * 3000, "the most is 4,000"),
        ("\ufdfa" * 4000, "the most is 4,000"),
    ],
)
def test_what_cannot_be_read_is_refused_with_the_cause(text, cause):
    with pytest.raises(Refused, match=cause):
        read_rolls(text)


def call_from(text):
    """The dice of a Race Day call, in post order."""
    placed = place(read_rolls(text, FIELD), FIELD, RoundSoFar({1: 1, 2: 1, 3: 1}, together=True))
    in_order = [die.face for die in placed.in_order]
    return in_order or [[die.face for die in placed.by_post.get(post, [])] for post in (1, 2, 3)]


@pytest.mark.parametrize(
    "text",
    [
        "comet 7 juno 2 ember lane 4",
        "Comet - 7\nJuno = 2\n#1 Ember Lane: 4",
        "Comet\n7\nJuno\n2\nEmber Lane\n4",
        "lane 2: 7, post 3: 2, 1: 4",
        "Ann: Comet 7, Juno 2, Ember Lane 4",
        "Tam — 21:04\n7\nWren Ashby — 21:04\n2\nIsolde — 21:05\n4",
        "Tam-Silvermoon rolls 7 (1-10)\nJuno rolls 2 (1-10)\nIsolde rolls 4 (1-10)",
        "[CWLS1]<Tam> Random! (1-10) 7\n(★Wren Ashby) Random! (1-10) 2\nRandom! (1-10) Isolde rolls a 4.",
        "@Ann 🎲\nComet: 1d10 (7)\nTotal: 7\n@Ann 🎲\nJuno: 1d10 (2)\nTotal: 2\n@Isolde 🎲\nResult: 1d10 (4)\nTotal: 4",
        "🎲 Ann Request: 1d10 Comet: Roll: [7] = 7\n🎲 Ann Request: 1d10 Roll: [2] = 2 Reason: Juno\n"
        "🎲 Isolde Request: 1d10 Roll: [4] = 4 Reason: lap 2",
        "Tam — 21:04\n1d10\nrollem APP — 21:04\n7 ⟵ [7] 1d10\n'Juno', 2 ⟵ [2] 1d10\n@Isolde, 4 ⟵ [4] 1d10",
        "Tam:rolling d10\n(\n7\n)\n=7\nJuno:here goes\nrolling d10\n(2)\n=2\nIsolde (GM):rolling 1d10\n(4)\n=4",
        "Tam\n1m 5s ago\n1d10\n7\nJuno\nNow\n1d10 + 2\n4\nAnn\nNow\nEmber Lane\n1d10\n4",
    ],
)
def test_a_roll_goes_to_the_runner_that_it_names(text):
    assert call_from(text) == [[4], [7], [2]]


@pytest.mark.parametrize(
    "text",
    [
        "2:10 1:7 3:2",
        "2:10\n1:7\n3:2",
        "Round: 2\n2: 10\n1: 7\n3: 2",
        "Comet\nAnn rolls 10 (1-10)\nEmber Lane\nAnn rolls 7 (1-10)\nJuno\nAnn rolls 2 (1-10)",
        "Comet\nTam rolls 10 (1-10)\nEmber Lane\nTam rolls 7 (1-10)\nJuno\nTam rolls 2 (1-10)",
    ],
)
def test_a_lane_is_no_time_and_a_name_above_a_roll_says_whose_it_is(text):
    placed = place(read_rolls(text, FIELD), FIELD, RoundSoFar({1: 1, 2: 1, 3: 1}, together=True))
    assert {post: dice[0].face for post, dice in placed.by_post.items()} == {1: 7, 2: 10, 3: 2}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("2:10 4", "may be a time or a die"),
        ("Ember: 4 6", "Which runner does Ember roll for"),
        ("Juno's dice: 4 6", "Which runner"),
        ("@Ann 🎲\nfor Juno: 2d10 (7, 2)", "Which runner does for Juno"),
        ("@Ann 🎲\nJunno: 2d10 (7, 2)", "Which runner does Junno"),
        ("Juno, Ember Lane, Comet: 7 3 5", "names several runners"),
    ],
)
def test_a_roll_that_may_name_a_runner_never_goes_to_whoever_is_next(text, cause):
    with pytest.raises(Refused, match=cause):
        place(read_rolls(text, FIELD), FIELD, RoundSoFar({1: 2}))


def test_a_host_who_also_rides_can_roll_for_the_whole_field():
    assert call_from("@Tam 🎲\nResult: 3d10 (4, 7, 2)\nTotal: 13") == [4, 7, 2]


REMARKS = st.sampled_from(
    [
        *(
            "good luck all 3 of us",
            "lol",
            "gg",
            "10/10 would ride again",
            "I need a 7",
            "7",
            "+1",
            "100",
            "brb 5",
        ),
        *(
            "[Guild] [Juno]: 9",
            "Bo: 3",
            "Bo: see you at 9",
            "2 4",
            "@Juno",
            "Juno",
            "Juno!",
            "round 2",
            "Round: 2",
        ),
        *("Total: 17", "**Total**: 9", "= 12", "12 total.", "Grand total 30", "Result: 4", "Modifier: +3"),
        *("!r 1d10+3", "/roll 3d10", "1d10", "I need 1d10 (9) to win", "d20", "(edited)", "🎲", ""),
        *("21:04", "9:04 PM", "[21:04:59]", "Today at 9:04 PM", "04/01/2027 21:04", "4 January 2027"),
    ]
)
STAMPS = st.sampled_from(
    ["", "", "[21:04] ", "[9:04 p.m.]", "9:04 PM ", "(21:04:07) ", "[04/01/2027 21:04] "]
)


def reading(case, text):
    return call_from(text) if "field" in case else dice_in(text)


@st.composite
def among_chatter(draw):
    case = draw(st.sampled_from([case for case in PASTES if "dice" in case]))
    lines = [draw(STAMPS) + line for line in case["text"].splitlines()]
    # Among bare numbers, one more is one more die. Nothing could tell it from the others.
    bare = case["source"].startswith("Discord's header,")
    remarks = REMARKS.filter(lambda remark: not (bare and remark.replace(" ", "").isdecimal()))
    # A runner's name on a line of its own is no chatter here: it says whom the next roll is for.
    if case["source"].startswith("each player's own roll"):
        remarks = remarks.filter(lambda remark: remark not in ("Juno", "@Juno"))
    for remark in draw(st.lists(remarks, max_size=3)):
        lines.insert(draw(st.integers(0, len(lines))), draw(STAMPS) + remark)
    return case, "\n".join(lines)


def test_chatter_stamps_and_totals_give_the_same_dice_or_a_refusal():
    inputs = Acceptance()

    @settings(max_examples=1500)
    @given(among_chatter())
    def read(paste):
        case, text = paste
        expected = reading(case, case["text"])
        with inputs.unless_refused():
            assert reading(case, text) == expected

    read()
    inputs.assert_at_least(0.5)


@pytest.mark.parametrize("case", [case for case in PASTES if "dice" in case], ids=lambda case: case["source"])
def test_ordinary_chatter_around_a_roll_does_not_refuse_it(case):
    text = f"Bo — Today at 21:03\ngood luck, all\nWren — Today at 21:04\n{case['text']}\n[Guild] [Bo]: only 3 left"
    assert reading(case, text) == reading(case, case["text"])


PIECES = st.sampled_from([*"0123456789d ,:()[]=+-\n²٣⟵", "rolling ", "Request: ", "Roll: "])


@st.composite
def mistyped(draw):
    text = draw(st.sampled_from([case["text"] for case in PASTES if "dice" in case]))
    at = draw(st.integers(0, len(text)))
    return text[:at] + draw(PIECES) + text[at + draw(st.integers(0, 2)) :]


def test_any_text_is_refused_or_gives_only_numbers_that_it_could_hold():
    inputs = Acceptance()

    @settings(max_examples=200)
    @given(mistyped() | st.lists(PIECES).map("".join) | st.text())
    def read(text):
        with inputs.unless_refused():
            assert 0 < len(dice_in(text)) <= sum(character.isdigit() for character in text)

    read()
    inputs.assert_at_least(0.2)
