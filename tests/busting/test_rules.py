"""The rules of a ride, against the rulebook's tables and figures."""

import random
from math import sqrt

import pytest

from busting.rules.ride import RULES, adjustment, chance_to_break, quality
from busting.rules.wounds import Health, Wound
from dice.errors import Refused
from tests.support.broncs import ride_entry
from tests.support.games import played


def ride(dice, strength=13, riding=12, events=(), **options):
    return played("busting", [ride_entry(strength, riding)], dice, options=options, events=list(events))


def edges(table):
    return [(edge, *rest) for low, high, *rest in table for edge in sorted({low, high})]


QUALITIES = [(6, 10, "poor", 2), (11, 15, "fair", 0), (16, 20, "good", -2), (21, 25, "excellent", -4)]
MOVES = [
    (2, 7, "thrown", -8),
    (8, 8, "roll", -8),
    (9, 9, "sunfish", -6),
    (10, 10, "smash", -4),
    (11, 12, "buck", -2),
    (13, 14, "rear", -1),
    (15, 16, "kick", 0),
    (17, 17, "gallop", 2),
    (18, 18, "trot", 4),
    (19, 19, "walk", 6),
    (20, 20, "stand", 8),
]
PLACES = [
    (1, 2, "left leg", -1),
    (3, 4, "right leg", -1),
    (5, 6, "left arm", -1),
    (7, 8, "right arm", -1),
    (9, 9, "left shoulder", 0),
    (10, 10, "right shoulder", 0),
    (11, 14, "abdomen", 0),
    (15, 18, "chest", 1),
    (19, 20, "head", 1),
]
SEVERITIES = [(-7, -1, "scratch", 1), (0, 2, "light", 2), (3, 5, "serious", 4), (6, 13, "mortal", 4)]
CHANCES = [(8, True, 0.356285), (13, True, 0.102655), (13, False, 0.194019)]
with_and_without_tack = pytest.mark.parametrize("tack", [True, False], ids=["tack", "bareback"])


@with_and_without_tack
@pytest.mark.parametrize(("strength", "name", "modifier"), edges(QUALITIES))
def test_each_quality_at_both_edges(strength, name, modifier, tack):
    assert quality(strength) == (name, modifier)
    die = 15 - modifier - (not tack)
    moves = [ride([face], strength, tack=tack).turns[0].move for face in (die - 1, die)]
    assert moves == ["rear", "kick"]


@with_and_without_tack
@pytest.mark.parametrize(("total", "move", "carry"), edges(MOVES))
def test_each_move_at_both_edges(total, move, carry, tack):
    die, checks = total - (not tack), total <= (7 if tack else 10)
    now = ride([die, 1] if checks else [die], tack=tack)
    assert now.turns == ((die, 0, move, 1 if checks else None),)
    assert (now.carry, now.finished) == (-8 if checks else carry, False)


@pytest.mark.parametrize(
    ("dice", "strength", "tack"),
    [([19], 6, True), ([20], 13, False), ([18, 20], 6, True), ([17, 20], 6, False)],
)
def test_a_total_of_21_or_more_breaks_the_horse(dice, strength, tack):
    now = ride(dice, strength, tack=tack)
    assert (now.outcome, now.round, now.wound) == ("broken", len(dice), None)


def test_only_the_last_turns_carry_is_added():
    assert [turn.move for turn in ride([18, 13, 14, 15]).turns] == ["trot", "gallop", "kick", "kick"]


@with_and_without_tack
@pytest.mark.parametrize(("die", "place", "added"), edges(PLACES))
def test_each_wound_place_at_both_edges(die, place, added, tack):
    wound = ride([1, 20, die, 3], tack=tack).wound
    assert (wound.location, wound.total) == (place, 3 + added)


@pytest.mark.parametrize(("total", "severity", "cost"), edges(SEVERITIES))
def test_each_severity_at_both_edges_and_what_it_costs(total, severity, cost):
    minutes = [17] if severity == "mortal" else []
    wound = ride([1, 20, 11, 3, *minutes], fall=total - 3).wound
    assert (wound.severity, wound.cost, wound.minutes) == (severity, cost, sum(minutes))


@with_and_without_tack
@pytest.mark.parametrize("strength", [6, 25])
def test_ruling_a_riding_check_is_an_unmodified_d20_not_above_the_skill(strength, tack):
    assert ride([1, 12], strength, tack=tack).outcome is None
    assert ride([1, 13, 11, 1], strength, tack=tack).outcome == "thrown"


def test_ruling_the_ground_is_added_to_severity_and_is_0_by_default():
    totals = [ride([1, 20, 11, 2], **ground).wound.total for ground in ({}, {"fall": -3}, {"fall": 2})]
    assert totals == [2, -1, 4]


def test_ruling_a_shoulder_is_neither_limb_nor_chest():
    assert [ride([1, 20, die, 3]).wound.total for die in (8, 9, 10, 15)] == [2, 3, 3, 4]


def test_ruling_the_rider_may_get_off_unhurt_between_turns():
    now = ride([15], events=[{"round": 1, "kind": "dismount"}])
    assert (now.outcome, now.round, now.wound, now.tamed) == ("dismounted", 1, None, False)


@pytest.mark.parametrize(
    ("last", "outcome"), [([], None), ([15], "winded"), ([1, 12], "winded"), ([1, 13, 11, 1], "thrown")]
)
def test_staying_on_through_turn_20_winds_the_horse(last, outcome):
    now = ride([15] * 19 + last)
    assert (now.outcome, now.tamed) == (outcome, outcome == "winded")


def test_21_on_the_last_turn_is_broken_rather_than_winded():
    assert ride([15] * 18 + [20, 20]).outcome == "broken"


def test_ruling_an_hour_of_rest_gives_back_a_point_and_minutes_add_up():
    hurt = Health().after_wound(Wound("head", "mortal", 15, 20, 6, 7), 10)
    assert hurt.after_rest(14) == (4, 1, 14)
    assert hurt.after_rest(59) == (4, 0, 59)
    assert hurt.after_rest(59).after_rest(1) == (3, 0, 0)
    assert hurt.after_rest(1000) == Health()


@pytest.mark.parametrize("figures", [{"strength": 5}, {"strength": 26}, {"riding": 0}, {"riding": 21}])
def test_figures_out_of_range_are_refused(figures):
    with pytest.raises(Refused):
        ride([], **figures)


@pytest.mark.parametrize(("strength", "tack", "chance"), CHANCES)
def test_the_exact_chances(strength, tack, chance):
    assert chance_to_break(adjustment(strength, tack), 12, tack) == pytest.approx(chance, abs=5e-7)


def simulated(attempt, lot):
    now = RULES.start(attempt)
    while not now.finished:
        turn, faces = RULES.play_round(attempt, now), None
        try:
            while True:
                faces = [lot.randint(1, die.faces) for die in turn.send(faces).dice]
        except StopIteration as end:
            now = end.value
    return now


@pytest.mark.parametrize(("strength", "tack", "chance"), CHANCES)
def test_simulation_through_the_rules_approaches_the_exact_chances(strength, tack, chance):
    attempt, lot, rides = RULES.setup({"tack": tack}, [ride_entry(strength)]), random.Random(1), 20_000
    broken = sum(simulated(attempt, lot).tamed for _ in range(rides))
    assert broken / rides == pytest.approx(chance, abs=4 * sqrt(chance * (1 - chance) / rides))
