import pytest

from dice.errors import Refused
from tests.support.games import named, played

RUN_OFF = {"ties": "run-off"}


def race(count, dice, **more):
    return played("race-day", named(count), dice, **more)


def pull_up(after, post):
    return {"round": after, "kind": "pull-up", "post": post}


def test_totals_start_on_the_bonus_and_may_be_zero_or_less():
    entries = [{"name": "A", "bonus": -3}, {"name": "B", "bonus": -1}, {"name": "C", "bonus": -3}]
    now = played("race-day", entries, [1, 1, 2])
    assert (now.scores, now.positions) == ((-2, 0, -1), (3, 1, 2))


def test_the_race_is_over_after_the_sixth_call():
    assert not race(2, [5, 4] * 5).finished
    assert race(2, [5, 4] * 6).finished


@pytest.mark.parametrize(
    ("race_class", "legal"),
    [("equine", {5, 6}), ("ne", {5, 6}), ("stakes", {10}), ("open", set(range(2, 21)))],
)
def test_each_class_has_its_field(race_class, legal):
    for count in range(22):
        if count in legal:
            assert len(race(count, [], options={"class": race_class}).scores) == count
        else:
            with pytest.raises(Refused, match=f"this one has {count}"):
                race(count, [], options={"class": race_class})


def test_in_a_run_off_only_the_highest_go_on_and_the_rest_rank_by_their_rolls():
    now = race(5, [5, 5, 5, 5, 4] * 6 + [3, 8, 8, 6] + [1, 2], options=RUN_OFF)
    assert (now.finished, now.round, now.positions, now.scores) == (
        True,
        8,
        (4, 2, 1, 3, 5),
        (30, 30, 30, 30, 24),
    )


def test_a_tie_for_second_is_not_run_off():
    now = race(3, [6, 5, 5] * 6, options=RUN_OFF)
    assert (now.finished, now.positions) == (True, (1, 2, 2))


def test_after_twenty_passes_a_run_off_is_a_dead_heat():
    assert not race(2, [5, 5] * 25, options=RUN_OFF).finished
    now = race(2, [5, 5] * 26, options=RUN_OFF)
    assert (now.finished, now.positions) == (True, (1, 1))


def test_a_runner_that_is_pulled_up_rolls_no_more_and_has_no_position():
    now = race(3, [9, 2, 3] + [1, 1] * 5, events=[pull_up(1, 1)])
    assert (now.finished, now.scores, now.positions) == (True, (9, 7, 8), (None, 2, 1))


def test_pulling_up_one_of_two_in_a_run_off_settles_it():
    now = race(2, [5, 5] * 6, options=RUN_OFF, events=[pull_up(6, 1)])
    assert (now.finished, now.positions) == (True, (None, 1))


def test_when_all_are_out_there_is_no_winner():
    now = race(2, [5, 5], events=[pull_up(1, 1), pull_up(1, 2)])
    assert (now.finished, now.positions) == (True, (None, None))


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("  ", "cannot be empty"),
        ("\u200b", "cannot be empty"),
        ("ember  LANE", "entered twice"),
        ("a\0b", "control"),
        ("x" * 81, "most is 80"),
    ],
)
def test_a_name_must_be_there_and_be_its_own(name, cause):
    with pytest.raises(Refused, match=cause):
        played("race-day", [{"name": "Ember Lane"}, {"name": name}], [])
