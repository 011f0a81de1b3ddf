from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dice.errors import Refused
from races.rules.flat import Rider, jump_chance
from races.systems import RACING_SYSTEMS
from tests.support.games import played

AIDS = {"crop": True, "spurs": True}


def riders(*figures):
    return [
        {"name": f"Rider {post}", "str": 10, "int": 10, "agi": 10, **own}
        for post, own in enumerate(figures, 1)
    ]


def race(figures, dice, choices=(), events=(), **options):
    return played("flat", riders(*figures), dice, options=options, choices=list(choices), events=list(events))


def totals(efforts):
    return [effort.total for effort in efforts.values()]


def test_a_roll_on_two_stats_is_one_die_for_each():
    field = [{"str": 7, "int": 15, "agi": 3}, {}]
    now = race(field, [7, 15, 1, 1, 15, 3, 5, 5], jumps=[5])
    assert (totals(now.paces), totals(now.jumps)) == ([22, 2], [18, 10])
    for dice, cause in [([8], "d7"), ([7, 16], "d15"), ([1] * 4 + [16], "d15"), ([1] * 5 + [4], "d3")]:
        with pytest.raises(Refused, match=f"A {cause} cannot show"):
            race(field, dice, jumps=[5])


def test_each_aid_adds_one_and_the_total_comes_off_in_the_last_round():
    field, options = [AIDS, {"spurs": True}], {"rounds": 3, "aids": True}
    assert totals(race(field, [5] * 4, [2, 1], **options).paces) == [12, 11]
    assert totals(race(field, [5] * 12, [2, 1, 1, 0], **options).paces) == [7, 9]


def test_aids_are_not_asked_for_in_the_last_round():
    with pytest.raises(Refused, match="1 choice too many"):
        race([AIDS, {}], [5] * 8, [1, 1], rounds=2, aids=True)


def test_aids_are_asked_only_if_agreed_and_only_of_running_riders_who_own_any():
    with pytest.raises(Refused, match="1 choice too many"):
        race([AIDS, AIDS], [5] * 4, [1])
    gone = [{"round": 0, "kind": "pull-up", "post": 1}]
    assert race([AIDS, {}, AIDS], [5] * 4, [2], gone, aids=True).aids_used == (0, 0, 2)


def test_level_in_a_match_nobody_gains():
    assert race([{}, {}], [5, 5, 4, 6]).scores == (0, 0)
    assert race([{}, {}], [5, 5, 5, 6]).scores == (0, 1)


@pytest.mark.parametrize(
    ("paces", "points"),
    [
        ((9, 8, 7, 6), (3, 2, 1, 0)),
        ((9, 9, 7, 6), (3, 3, 1, 0)),
        ((9, 8, 8, 6), (3, 2, 2, 0)),
        ((9, 8, 7, 7), (3, 2, 1, 1)),
    ],
)
def test_level_in_a_field_each_gets_the_better_places_points(paces, points):
    assert race([{}] * 4, [die for pace in paces for die in (pace, 1)]).scores == points


def test_the_number_of_starters_fixes_the_method():
    now = race([{}] * 3, [9, 9, 5, 5, 1, 1, 9, 9, 9, 9, 1, 1, 9, 9, 1, 1], jumps=[5])
    assert (now.scores, now.positions) == ((6, 4, 1), (1, 2, None))


def test_only_a_total_above_the_difficulty_clears_it():
    assert race([{}, {}], [1] * 4 + [5, 5, 5, 6], jumps=[10]).out == ("fell", None)


def test_the_handicap_adds_to_pace_and_jumps_if_agreed():
    field = [{"level": 5}, {"level": 8}, {"level": 15}]
    now = race(field, [3] * 12, jumps=[5], handicap=True)
    assert totals(now.paces) == totals(now.jumps) == [16, 13, 6]
    assert totals(race(field, [3] * 6).paces) == [6, 6, 6]


def test_the_handicap_is_set_by_the_starters_even_when_the_highest_is_out():
    now = race([{"level": 9}, {}], [1, 1, 1, 1, 1, 1, 1, 1, 1, 1], jumps=[5], handicap=True)
    assert totals(now.paces) == [10]


@pytest.mark.parametrize("rounds_run", [1, 2])
def test_aids_and_tiring_touch_only_pace(rounds_run):
    now = race([AIDS, {}], [3] * 8 * rounds_run, [2], rounds=2, jumps=[5, 5], aids=True)
    assert (totals(now.paces), totals(now.jumps)) == ([8 if rounds_run == 1 else 4, 6], [6, 6])


@pytest.mark.parametrize("handicap", [False, True])
def test_the_modifier_adds_to_pace_and_jumps_with_or_without_the_handicap(handicap):
    now = race([{"modifier": -2, "horsemanship": 1}, {"modifier": 3}], [5] * 8, jumps=[5], handicap=handicap)
    assert totals(now.paces) == totals(now.jumps) == [9, 13]


def test_a_lone_survivor_takes_each_round_and_must_still_clear_every_jump():
    alone, course = [9, 9, 1, 1, 1, 1, 9, 9, 1, 1], {"rounds": 3, "jumps": [5, None, 5]}
    assert not race([{}, {}], alone, **course).finished
    home = race([{}, {}], [*alone, 1, 1, 3, 3], **course)
    assert (home.finished, home.scores, home.positions) == (True, (1, 2), (None, 1))
    down = race([{}, {}], [*alone, 1, 1, 2, 3], **course)
    assert (down.finished, down.positions) == (True, (None, None))


def test_when_everyone_falls_the_race_ends_at_once_with_no_winner():
    now = race([{}] * 3, [5] * 12, jumps=[100])
    assert (now.finished, now.round, now.positions) == (True, 1, (None,) * 3)


def test_a_run_off_is_a_pace_roll_with_all_but_aids_and_tiring():
    field = [AIDS | {"horsemanship": 1}, {"modifier": 1}]
    now = race(field, [5, 5, 5, 5, 5, 5, 5, 5, 5, 5, 5, 4], [2], rounds=2, aids=True, ties="run-off")
    assert (totals(now.paces), now.scores, now.positions, now.finished) == ([11, 10], (1, 1), (1, 2), True)


@given(st.integers(1, 25), st.integers(1, 25), st.integers(-20, 40), st.sampled_from(range(5, 65, 5)))
def test_the_chance_at_a_jump_is_what_counting_every_throw_gives(intelligence, agility, added, difficulty):
    rider = Rider.model_validate(riders({"int": intelligence, "agi": agility})[0])
    throws = list(product(range(1, intelligence + 1), range(1, agility + 1)))
    clearing = sum(first + second + added > difficulty for first, second in throws)
    assert jump_chance(rider, added, difficulty) == clearing / len(throws)


def test_the_designer_gives_each_chance_and_says_when_nobody_can_clear_a_jump():
    advice = RACING_SYSTEMS["flat"].advice_on(
        {"jumps": [10, None, 25], "handicap": True}, riders({}, {"level": 2})
    )
    assert advice["chances"]["rows"] == [("Rider 1", ["64%", "0%"]), ("Rider 2", ["55%", "0%"])]
    assert advice["warnings"] == ["Nobody can clear the jump of 25 in round 3."]
