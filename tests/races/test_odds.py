"""Each fast way to the odds, against the rulebook's figures, icepool, and every way that the dice can fall."""

import random
from collections import defaultdict
from dataclasses import replace
from functools import cache
from itertools import product
from math import prod

import pytest
from icepool import d
from icepool import map as chance_map

from dice import simulation
from dice.asks import Choose
from races.rules import flat, race_day
from races.rules.field import settled
from races.rules.odds import match_chances, race_day_chances
from stables.limits import HIGHEST_BONUS, LOWEST_BONUS
from tests.support.games import named

TIES = ["dead-heat", "run-off"]


def standing(scores, calls=0, *, out=(), ties="dead-heat"):
    race = race_day.RULES.setup({"ties": ties}, named(len(scores)))
    why = tuple("pulled up" if post in out else None for post in range(1, len(scores) + 1))
    return race, settled(race, race_day.start(race), scores=tuple(scores), round=calls, out=why)


FIGURES = [
    ([0] * 6, 0, [0.182224] * 6),
    ([-2, 0, 1, -1], 0, [0.197376, 0.289473, 0.346116, 0.240088]),
    ([8, 7, 8, 8, 7, 7], 2, [0.209194, 0.162354, 0.209194, 0.209194, 0.162354, 0.162354]),
]


@pytest.mark.parametrize(("scores", "calls", "chances"), FIGURES)
def test_the_rulebooks_figures(scores, calls, chances):
    assert race_day_chances(*standing(scores, calls)) == pytest.approx(chances, abs=5e-7)


def icepool_chance(post, finals, ties):
    def meet(state, rival):
        total, level = state
        return (0, 0) if not level or rival > total else (total, level + (rival == total))

    states = finals[post].map(lambda total: (total, 1))
    for other, final in finals.items():
        if other != post:
            states = chance_map(meet, states, final, star=False)
    levels = states.marginals[1]
    return float(
        sum(levels.probability(level) / (level if ties == "run-off" else 1) for level in levels if level)
    )


@pytest.mark.parametrize("ties", TIES)
@pytest.mark.parametrize("seed", range(12))
def test_race_day_agrees_with_icepool(seed, ties):
    lot = random.Random(seed)
    size = 20 if seed < 2 else lot.randint(2, 7)
    calls = 5 if size == 20 else lot.randrange(6)
    base = lot.choice([0, LOWEST_BONUS, HIGHEST_BONUS - 20])
    scores = [base + lot.randint(0, lot.choice([2, 20])) for _ in range(size)]
    if seed % 4 == 3:
        scores[0] = lot.choice([LOWEST_BONUS, HIGHEST_BONUS])
    out = lot.sample(range(1, size + 1), lot.randrange(min(size, 3)))
    finals = {post: (6 - calls) @ d(10) + score for post, score in enumerate(scores, 1) if post not in out}
    expected = [0 if post in out else icepool_chance(post, finals, ties) for post in range(1, size + 1)]
    assert race_day_chances(*standing(scores, calls, out=out, ties=ties)) == pytest.approx(expected, abs=1e-9)


def test_those_in_a_run_off_share_the_chance():
    race, now = standing([30, 30, 12], 6, ties="run-off")
    assert race_day_chances(race, settled(race, now, at_wire=True)) == pytest.approx((0.5, 0.5, 0))


def every_round(race, now, answers=(), chance=1.0):
    """Each way that a round of the real rules can end, with its chance."""
    play = flat.play_round(race, now)
    try:
        ask = next(play)
        for answer in answers:
            ask = play.send(answer)
    except StopIteration as end:
        yield replace(end.value, paces=None, gains=None, jumps=None), chance
        return
    if isinstance(ask, Choose):
        yield from every_round(race, now, (*answers, [choice.default for choice in ask.choices]), chance)
        return
    for faces in product(*(range(1, die.faces + 1) for die in ask.dice)):
        yield from every_round(race, now, (*answers, faces), chance / prod(die.faces for die in ask.dice))


def brute_force(race, now):
    @cache
    def chances(now):
        if now.finished:
            return [float(post in now.leaders) for post in (1, 2)]
        ends = defaultdict(float)
        for end, chance in every_round(race, now):
            # Of a run-off that goes on, only the number of passes matters.
            going_on = end.at_wire and not end.finished
            ends[replace(end, run_off=((0,) * len(end.run_off[0]),) * 2) if going_on else end] += chance
        return [sum(chance * chances(end)[at] for end, chance in ends.items()) for at in (0, 1)]

    return chances(replace(now, paces=None, gains=None, jumps=None))


@pytest.mark.parametrize("ties", TIES)
@pytest.mark.parametrize("seed", range(8))
def test_a_match_agrees_with_every_way_that_the_dice_can_fall(seed, ties):
    lot = random.Random(seed)
    entries = [
        entry
        | {"str": lot.randint(1, 3), "int": lot.randint(1, 2), "agi": 2, "level": lot.randint(1, 2)}
        | {"horsemanship": lot.randint(2, 3), "crop": True}
        for entry in named(2)
    ]
    jumps = [lot.choice([None, 5]) for _ in range(3)]
    options = {"rounds": 3, "jumps": jumps, "aids": True, "handicap": bool(seed % 2), "ties": ties}
    race = flat.RULES.setup(options, entries)
    now = replace(flat.start(race), aids_used=(lot.randint(0, 1), lot.randint(0, 1)))
    while not now.finished:
        assert match_chances(race, now) == pytest.approx(brute_force(race, now), abs=1e-9)
        ends = [end for end, _ in every_round(race, now)]
        now = lot.choice([end for end in ends if not end.finished] or ends)
        if len(now.run_off[0]) > 1:
            break


@pytest.mark.parametrize(("scores", "calls", "chances"), FIGURES)
def test_the_simulation_comes_within_its_margin_of_the_exact_figures(scores, calls, chances):
    found, margin = simulation.estimate(
        race_day.RULES, *standing(scores, calls), seconds=60, lot=random.Random(1)
    )
    assert margin <= 0.02
    # The margin holds 19 times in 20, and these are 16 chances.
    assert found == pytest.approx(chances, abs=1.5 * margin)


def test_a_simulation_that_runs_out_of_time_owns_up_to_a_wider_margin():
    assert simulation.estimate(race_day.RULES, *standing([0, 0]), seconds=0)[1] > 0.1
