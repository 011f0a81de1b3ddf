"""Prices against the rulebook's figures, icepool, and many races."""

import random
from collections import Counter
from functools import cache
from itertools import product

import pytest
from icepool import d
from icepool import map as chance_map

from betting.prices import PLACES, price_of, prices_from, winning_posts
from dice import simulation
from dice.simulation import Placings, more_placings_stored
from homestretch.views import rules
from races.rules import hazard
from races.rules.field import rank
from races.rules.odds import _within_after_run_off, race_day_chances, race_day_placings
from races.rules.race_day import RULES


def field(*bonuses, ties="dead-heat"):
    return RULES.setup(
        {"ties": ties}, [{"name": f"Runner {at}", "bonus": bonus} for at, bonus in enumerate(bonuses)]
    )


def prices(race):
    chances = {kind: race_day_placings(race, places) for kind, places in PLACES.items()}
    return prices_from(chances, len(race.entries), exact=True)


def test_the_rulebooks_figures():
    six = field(*[0] * 6)
    for (kind, places), chance, price in zip(
        PLACES.items(), (0.182224, 0.355947, 0.524482), (548, 280, 190), strict=True
    ):
        assert race_day_placings(six, places) == pytest.approx([chance] * 6, abs=5e-7)
        assert prices(six)[kind] == [price] * 6
        assert f"| {kind} | {chance} | {price / 100:.2f} | {50 * price // 100} |" in rules.RULES.source(
            "betting"
        )
    assert race_day_placings(field(-2, 0, 1, -1), 2) == pytest.approx(
        [0.430941, 0.554031, 0.614104, 0.492033], abs=5e-7
    )


def test_what_is_capped_and_what_is_not_offered():
    assert [price_of(chance, exact=True) for chance in (0, 1e-300, 0.01, 0.5, 0.99, 0.9901, 1)] == [
        None,
        10_000,
        10_000,
        200,
        101,
        None,
        None,
    ]
    assert price_of(0.01, exact=False) == 2000
    assert prices(field(0, 0, ties="run-off")) == {
        "win": [200, 200],
        "place": [None, None],
        "show": [None, None],
    }
    assert prices(field(0, 0, 60)) == {"win": [None] * 3, "place": [192, 192, None], "show": [None] * 3}


@pytest.mark.parametrize("seed", range(8))
def test_race_day_agrees_with_icepool(seed):
    lot = random.Random(seed)
    bonuses = [lot.randint(-3, lot.choice([3, 20, 70])) for _ in range(lot.randint(2, 9))]
    post, totals = lot.randrange(len(bonuses)), [6 @ d(10) + bonus for bonus in bonuses]
    own = totals.pop(post)
    ahead = chance_map(lambda total: sum((other > total).if_else(1, 0) for other in totals), own)
    for places in PLACES.values():
        assert race_day_placings(field(*bonuses), places)[post] == pytest.approx(
            float(ahead.probability("<", places)), abs=1e-12
        )
    run_off = field(*bonuses, ties="run-off")
    assert race_day_placings(run_off, 1) == pytest.approx(
        race_day_chances(run_off, RULES.start(run_off)), abs=1e-12
    )


@pytest.mark.parametrize(("level", "places"), [(3, 1), (3, 2), (4, 2), (4, 3)])
def test_a_run_offs_places_agree_with_every_way_that_it_can_fall(level, places):
    @cache
    def within(count, passes):
        if count == 1 or not passes:
            return 1
        ranks = map(rank, product(range(10), repeat=count))
        return (
            sum(within(row.count(1), passes - 1) if row[0] == 1 else row[0] <= places for row in ranks)
            / 10**count
        )

    assert _within_after_run_off(level, places, 10) == pytest.approx(within(level, 8), abs=1e-7)


def returns(rules, race, offered, races):
    """What each uncapped price gives back for each coin, and three standard errors of that."""
    lot = random.Random(1)
    ends = [simulation.play_out(rules, race, rules.start(race), lot).positions for _ in range(races)]
    for kind, row in offered.items():
        winners = [winning_posts(kind, positions) for positions in ends]
        for post, price in enumerate(row, 1):
            yield (
                sum(post in posts for posts in winners) * price / 100 / races,
                3 * ((price / 100 - 1) / races) ** 0.5,
            )


@pytest.mark.parametrize("ties", ["dead-heat", "run-off"])
def test_an_exact_price_returns_its_stake(ties):
    race = field(-3, 0, 0, 2, 5, ties=ties)
    for returned, error in returns(RULES, race, prices(race), 3000):
        assert 0.99 - error < returned < 1 + error


def test_a_simulated_price_returns_its_stake(monkeypatch):
    entries = [
        {
            "name": f"Runner {score}",
            **dict.fromkeys(("body", "agility", "control", "rider_control"), score),
            "threat": 3,
        }
        for score in (11, 13, 15, 17)
    ]
    with monkeypatch.context() as patch:
        patch.setattr(random, "Random", lambda seeded=random.Random: seeded(2))
        found = more_placings_stored(Placings(Counter()), hazard.__name__, {}, entries, 60, 1200)
    offered = prices_from({kind: found.chances(4, most) for kind, most in PLACES.items()}, 4, exact=False)
    for returned, error in returns(hazard.RULES, hazard.RULES.setup({}, entries), offered, 1200):
        assert abs(returned - 1) < 0.01 + 1.5 * error
