"""Exact chances and prices under house rules, against the rulebook's figures and icepool."""

import random
from dataclasses import replace
from fractions import Fraction
from functools import cache
from itertools import product

import pytest
from icepool import Die, d

from betting.prices import PLACES, price_of
from live.odds.chances import per_cent
from races.rules.field import RUN_OFF_PASSES, rank, settled
from races.rules.odds import race_day_chances, race_day_placings
from races.rules.race_day import RULES, usual_calls
from tests.support.games import named

TIES = ["dead-heat", "run-off"]


def race_of(bonuses, faces, calls, ties="dead-heat"):
    entries = [entry | {"bonus": bonus} for entry, bonus in zip(named(len(bonuses)), bonuses, strict=True)]
    return RULES.setup({"faces": faces, "calls": usual_calls(calls), "ties": ties}, entries)


def chances_of(race):
    return race_day_chances(race, RULES.start(race))


@cache
def totals(faces, calls):
    return calls @ d(faces)


def ahead_and_level(bonuses, post, faces, calls):
    """icepool's die for how many finish ahead of a post (3 is three or more), and if none does, how many level."""
    dice, others = (
        totals(faces, calls),
        [bonus - bonuses[post] for bonus in bonuses[:post] + bonuses[post + 1 :]],
    )
    exactly = dict(dice.items())
    under = dict(zip(dice.outcomes(), dice.quantities("<"), strict=True))
    whole, ways = dice.denominator(), {}
    for total, own in exactly.items():
        # icepool's exact counts, combined here: its own `map` takes minutes over 1,981 totals and 19 rivals.
        states = {(0, 0): own}
        for edge in others:
            same = exactly.get(total - edge, 0)
            less = under.get(total - edge, whole if total - edge > dice.max_outcome() else 0)
            after = {}
            for (ahead, level), count in states.items():
                for state, weight in (
                    ((ahead, level), less),
                    ((ahead, 0 if ahead else level + 1), same),
                    ((min(ahead + 1, 3), 0), whole - less - same),
                ):
                    after[state] = after.get(state, 0) + count * weight
            states = after
        for state, count in states.items():
            ways[state] = ways.get(state, 0) + count
    return Die(ways)


def run_off_win(level, faces, passes=RUN_OFF_PASSES):
    """All the passes read as one number, and a tie on that is a dead heat."""
    sides = faces**passes
    if sides > 2**20:
        return 1 / level + (level > 1) / (2 * sides)
    return sum((face / sides) ** (level - 1) for face in range(1, sides + 1)) / sides


def test_the_rulebooks_figures_for_four_calls_of_a_d20():
    assert chances_of(race_of([0, 2, 5], 20, 4)) == pytest.approx([0.262757, 0.327273, 0.445476], abs=5e-7)


@pytest.mark.parametrize(("faces", "calls"), [(2, 1), (2, 20), (6, 3), (20, 4), (100, 1)])
def test_a_small_field_agrees_with_icepool_alone(faces, calls):
    bonuses = [0, 1, -1, 0]
    race, finals = race_of(bonuses, faces, calls), [totals(faces, calls) + bonus for bonus in bonuses]
    for post, own in enumerate(finals):
        rivals = finals[:post] + finals[post + 1 :]
        ahead = own.map(lambda total, rivals=rivals: sum((rival > total).if_else(1, 0) for rival in rivals))
        assert chances_of(race)[post] == pytest.approx(float(ahead.probability(0)), abs=1e-12)
        for places in PLACES.values():
            chance = float(ahead.probability("<", places))
            assert race_day_placings(race, places)[post] == pytest.approx(chance, abs=1e-12)
            assert price_of(race_day_placings(race, places)[post], exact=True) == price_of(chance, exact=True)


@pytest.mark.parametrize(
    ("faces", "calls", "spread"), [(100, 20, 100), (100, 20, 0), (100, 1, 30), (3, 20, 4)]
)
def test_twenty_runners_agree_with_icepool(faces, calls, spread):
    lot = random.Random(faces + calls)
    bonuses, post = [lot.randint(-spread, spread) for _ in range(20)], lot.randrange(20)
    finishes, race = ahead_and_level(bonuses, post, faces, calls), race_of(bonuses, faces, calls)
    for places in PLACES.values():
        chance = finishes.marginals[0].probability("<", places)
        found = race_day_placings(race, places)[post]
        assert found == pytest.approx(float(chance), abs=1e-12)
        assert price_of(found, exact=True) == min(int(100 / chance), 10_000)
    assert chances_of(race)[post] == pytest.approx(float(finishes.marginals[0].probability(0)), abs=1e-12)

    run_off = race_of(bonuses, faces, calls, "run-off")
    chance = sum(finishes.probability((0, level)) * run_off_win(level + 1, faces) for level in range(20))
    assert chances_of(run_off)[post] == pytest.approx(chance, abs=1e-12)
    assert race_day_placings(run_off, 1) == pytest.approx(chances_of(run_off), abs=1e-12)


def test_the_odds_follow_the_calls_that_are_left():
    race = race_of([0, 0, 0], 100, 20)
    now = settled(race, RULES.start(race), scores=(700, 640, 755), round=13)
    finishes = ahead_and_level(list(now.scores), 1, 100, 7)
    assert race_day_chances(race, now)[1] == pytest.approx(
        float(finishes.marginals[0].probability(0)), abs=1e-12
    )


def test_a_run_off_on_a_d2_may_last_every_pass_and_be_a_dead_heat():
    race = race_of([0, 0], 2, 1, "run-off")
    assert chances_of(race) == pytest.approx([0.25 + 0.5 * (0.5 + 2**-21)] * 2, abs=1e-13)
    last_pass = replace(RULES.start(race), at_wire=True, round=20, run_off=((1,) * 19,) * 2)
    assert race_day_chances(race, last_pass) == pytest.approx([0.75, 0.75])


@pytest.mark.parametrize("places", [1, 2, 3])
def test_places_after_a_run_off_agree_with_every_way_that_a_d2_can_fall(places):
    @cache
    def within(count, passes):
        if count == 1 or not passes:
            return 1
        ranks = map(rank, product((1, 2), repeat=count))
        ends = (within(row.count(1), passes - 1) if row[0] == 1 else row[0] <= places for row in ranks)
        return Fraction(sum(ends), 2**count)

    # With equal bonuses, the only call is one pass more.
    assert race_day_placings(race_of([0] * 6, 2, 1, "run-off"), places) == pytest.approx(
        [float(within(6, RUN_OFF_PASSES + 1))] * 6, abs=1e-12
    )


@pytest.mark.parametrize("ties", TIES)
def test_only_a_runner_that_cannot_win_has_no_chance(ties):
    race = race_of([1981] * 18 + [1, 0], 100, 20, ties)
    assert [per_cent(chance) for chance in chances_of(race)[-2:]] == ["<1%", "0%"]
    assert [price_of(chance, exact=True) for chance in race_day_placings(race, 3)[-2:]] == [10_000, None]
