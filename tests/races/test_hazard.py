import pytest

from dice.errors import Refused
from dice.saves import Save
from races.systems import RACING_SYSTEMS
from tests.support.games import played

HORSE = {"body": 10, "agility": 12, "control": 14, "rider_control": 16}
FRONT, MIDDLE, BACK = 1, 2, 3
CHECKPOINT = 3


def horses(*figures):
    """Each horse's Threat is twice its post, so a save's DV says who the rival was."""
    return [
        {"name": f"Horse {post}", **HORSE, "threat": 2 * post, **own} for post, own in enumerate(figures, 1)
    ]


def race(figures, dice, choices=(), **options):
    return played("hazard", horses(*figures), dice, options=options, choices=list(choices))


def turn(post, dice, choices=(), *, figures=None, **options):
    """The standing after a round in which three horses run in post order, and only this one does anything."""
    field = [(figures or {}) if other == post else {} for other in (1, 2, 3)]
    dice = [9, 8, 7, *[CHECKPOINT] * (post - 1), *dice, *[CHECKPOINT] * (3 - post)]
    now = race(field, dice, choices, checkpoints=50, **options)
    assert now.round == 2
    return now


def saves(now, post):
    return [(save.score, save.dv) for turn in now.turns if turn.post == post for save in turn.saves]


@pytest.mark.parametrize(
    ("post", "dice", "choices", "order", "score_and_dv"),
    [
        pytest.param(FRONT, [1, 5], [], (1, 2, 3), [(12, 4)], id="challenge-front-holds"),
        pytest.param(FRONT, [1, 4], [], (2, 1, 3), [(12, 4)], id="challenge-front-passed"),
        pytest.param(MIDDLE, [1, 12], [], (1, 2, 3), [(12, 6)], id="challenge-middle-holds"),
        pytest.param(MIDDLE, [1, 13], [], (1, 3, 2), [(12, 6)], id="challenge-middle-passed"),
        pytest.param(BACK, [1], [], (1, 2, 3), [], id="challenge-back"),
        pytest.param(FRONT, [2], [], (2, 1, 3), [], id="fatigue-front-slows-by-default"),
        pytest.param(FRONT, [2, 10], ["push"], (1, 2, 3), [(10, 4)], id="fatigue-front-pushes"),
        pytest.param(MIDDLE, [2], ["slow"], (1, 3, 2), [], id="fatigue-middle-slows"),
        pytest.param(MIDDLE, [2, 7], ["push"], (1, 2, 3), [(10, 6)], id="fatigue-middle-pushes"),
        pytest.param(BACK, [2], [], (1, 2, 3), [], id="fatigue-back"),
        pytest.param(FRONT, [3], [], (1, 2, 3), [], id="expiration-front"),
        pytest.param(MIDDLE, [3], [], (1, 2, 3), [], id="expiration-middle"),
        pytest.param(BACK, [3], [], (1, 2, 3), [], id="expiration-back"),
        pytest.param(FRONT, [4, 3], [], (1, 2, 3), [], id="locality-front"),
        pytest.param(MIDDLE, [4, 3, 12], [], (2, 1, 3), [(12, 2)], id="locality-middle-barrier-passes"),
        pytest.param(MIDDLE, [4, 4, 11], [], (1, 2, 3), [(10, 2)], id="locality-middle-weather-fails"),
        pytest.param(
            BACK, [4, 2, 14, 1], [], (1, 3, 2), [(14, 4), (16, 0)], id="locality-back-animal-passes"
        ),
        pytest.param(BACK, [4, 1, 4], [], (1, 2, 3), [(12, 4)], id="locality-back-terrain-fails"),
        pytest.param(FRONT, [5], [], (1, 2, 3), [], id="opportunity-front"),
        pytest.param(MIDDLE, [5, 3], [], (2, 1, 3), [(12, 2)], id="opportunity-middle-passes"),
        pytest.param(MIDDLE, [5, 2], [], (1, 2, 3), [(12, 2)], id="opportunity-middle-fails"),
        pytest.param(BACK, [5, 12], [], (1, 3, 2), [(12, 4)], id="opportunity-back-passes"),
        pytest.param(FRONT, [6], [], (1, 2, 3), [], id="advantage-front"),
        pytest.param(MIDDLE, [6, 4], [1], (2, 1, 3), [(16, 3)], id="advantage-middle-passes"),
        pytest.param(MIDDLE, [6], [0], (1, 2, 3), [], id="advantage-middle-declines"),
        pytest.param(BACK, [6, 6], [], (1, 3, 2), [(16, 5)], id="advantage-back-one-place-by-default"),
        pytest.param(BACK, [6, 5], [2], (3, 1, 2), [(16, 4)], id="advantage-back-two-places"),
        pytest.param(BACK, [6, 4], [2], (1, 2, 3), [(16, 4)], id="advantage-back-fails"),
    ],
)
def test_each_face_at_the_front_middle_and_back(post, dice, choices, order, score_and_dv):
    now = turn(post, dice, choices)
    assert (now.order, saves(now, post)) == (order, score_and_dv)
    assert (now.reached, now.hurt) == (2 + (dice[0] == CHECKPOINT), (0, 0, 0))


@pytest.mark.parametrize(("post", "face", "choice"), [(BACK, 2, "push"), (FRONT, 6, 0)])
def test_with_no_neighbour_there_is_no_choice(post, face, choice):
    with pytest.raises(Refused, match="1 choice too many"):
        turn(post, [face], [choice])


def test_an_advantage_cannot_reach_beyond_the_leader():
    with pytest.raises(Refused, match="cannot choose 2 for advantage, only 0 or 1"):
        turn(MIDDLE, [6, 10], [2])


def test_a_save_is_above_the_dv_and_not_above_the_score():
    assert [die for die in range(1, 21) if Save("BODY", 7, 4, die).made] == [5, 6, 7]


def test_there_is_one_checkpoint_per_starter_by_default():
    assert not race([{}] * 4, [9, 8, 7, 6, 3, 3, 3, 1]).finished
    assert race([{}] * 4, [9, 8, 7, 6, 3, 3, 3, 3]).finished


def test_the_start_is_round_one_and_an_agility_save_at_dv_0():
    now = race([{}] * 5, [20, 1, 13, 12, 6])
    assert (now.round, now.order) == (1, (4, 5, 2, 3, 1))


@pytest.mark.parametrize("die", [5, 19])
def test_on_equal_dice_the_higher_agility_leads_then_the_lower_post(die):
    assert race([{}, {"agility": 13}, {}], [die] * 3).order == (2, 1, 3)


def test_turns_go_in_the_order_held_when_the_round_began_against_the_neighbours_of_the_moment():
    now = race([{}] * 3, [7, 8, 9, 2, 5, 5, 7])
    assert [(turn.post, turn.rival) for turn in now.turns] == [(3, 2), (2, None), (1, 3)]
    assert now.order == (2, 1, 3)


def test_advantage_and_spooking_use_the_riders_control_and_the_track_the_horses():
    figures = {"control": 9, "rider_control": 18}
    assert saves(turn(MIDDLE, [6, 1], figures=figures), MIDDLE) == [(18, 3)]
    assert saves(turn(MIDDLE, [4, 2, 1, 1], figures=figures), MIDDLE) == [(9, 2), (18, 0)]


def test_pushing_holds_the_place_even_when_it_costs_an_injury():
    now = turn(FRONT, [2, 11, 16], ["push"])
    assert (now.order, now.hurt) == ((1, 2, 3), (1, 0, 0))


def test_checkpoints_are_the_whole_fields_and_the_last_ends_the_race_at_once():
    now = race([{}] * 3, [9, 8, 7, 3, 3], checkpoints=2)
    assert (now.finished, len(now.turns), now.positions) == (True, 2, (1, 2, 3))


@pytest.mark.parametrize(("body", "best"), [(5, 12), (17, 17)])
def test_terrain_takes_the_better_of_body_and_agility(body, best):
    assert saves(turn(MIDDLE, [4, 1, 1], figures={"body": body}), MIDDLE) == [(best, 2)]


def test_a_horse_whose_slots_fill_is_pulled_up_with_no_spook_save():
    now = turn(FRONT, [2, 20], ["push"], figures={"injuries": 2})
    assert (now.out[0], now.positions, saves(now, FRONT)) == ("injured", (None, 1, 2), [(10, 4)])


def test_a_horse_whose_slots_are_full_cannot_be_entered():
    with pytest.raises(Refused, match="Horse 2 has every injury slot filled"):
        race([{}, {"injury_slots": 2, "injuries": 2}], [])


@pytest.mark.parametrize(
    ("post", "dice", "choices"),
    [(FRONT, [4, 2], []), (MIDDLE, [4, 2, 10], []), (FRONT, [2, 20], ["push"])],
    ids=["an animal in front", "an animal after passing", "an injury"],
)
def test_a_failed_spook_save_at_dv_0_throws_the_rider_unless_spooking_is_off(post, dice, choices):
    assert not any(turn(post, [*dice, 1], choices).out)
    thrown = turn(post, [*dice, 17], choices)
    assert (thrown.out[post - 1], thrown.positions[post - 1]) == ("thrown", None)
    assert not any(turn(post, dice, choices, spooking=False).out)


def test_a_hosts_track_has_a_die_with_a_face_for_each_row():
    track = [{"kind": "Bog", "saves": ["body"]}, {"kind": "Ghost", "saves": ["control"], "spooks": True}]
    assert turn(FRONT, [4, 2, 20], track=track).out[0] == "thrown"
    with pytest.raises(Refused, match="A d2 cannot show 3"):
        turn(FRONT, [4, 3], track=track)


def test_a_two_horse_race_is_won_at_the_second_checkpoint():
    now = race([{}, {}], [9, 8, 3, 5, 10, 3])
    assert (now.finished, now.positions) == (True, (2, 1))


def test_a_lone_survivor_rides_on_to_the_last_checkpoint():
    alone = [9, 8, 4, 2, 20, 3, 1, 2, 4, 1, 5, 6]
    assert not race([{}, {}], alone).finished
    now = race([{}, {}], [*alone, 3])
    assert (now.finished, now.positions) == (True, (None, 1))


def test_when_every_rider_is_thrown_there_is_no_winner():
    now = race([{}, {}], [9, 8, 4, 2, 20, 4, 2, 20])
    assert (now.finished, now.positions) == (True, (None, None))


def test_the_form_warns_when_a_threat_makes_a_rivals_saves_impossible():
    study = RACING_SYSTEMS["hazard"].advice_on
    assert study({}, horses({"threat": 9}, {}))["warnings"] == []
    assert study({}, horses({"threat": 10}, {}))["warnings"] == [
        "Horse 1’s Threat of 10 makes saves impossible for Horse 2 (BODY)."
    ]
