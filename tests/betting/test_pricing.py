"""Simulated prices. Slices are played here on seeded dice, and each is 100 races."""

import random
from datetime import timedelta
from types import SimpleNamespace

import pytest
from django.utils import timezone

from betting.services import pricing
from dice import simulation
from dice.errors import Refused
from live.models import Game
from live.services import clock
from races.services import quick
from tests.support.betting import bet, guest, with_betting
from tests.support.games import named

pytestmark = pytest.mark.django_db

RIDER = {"str": 10, "int": 10, "agi": 10}


@pytest.fixture(autouse=True)
def slices(monkeypatch):
    """The size of the field in each slice. One with over three runners takes ten times as long."""
    fields, lot = [], random.Random(1)

    def call(function, found, module, options, entries, seconds, most):
        fields.append(len(entries))
        more = function(found, module, options, entries, 60, found.games + 100)
        return more._replace(seconds=found.seconds + (10 if len(entries) > 3 else 1))

    monkeypatch.setattr(simulation, "random", SimpleNamespace(Random=lambda: lot))
    monkeypatch.setattr(pricing, "_worker", SimpleNamespace(call=call))
    monkeypatch.setattr(pricing, "close_old_connections", lambda: None)
    monkeypatch.setattr(pricing, "FEWEST_RACES", 300)
    return fields


def flat(runners=3):
    entries = [*named(runners - 1, **RIDER), {"name": "Slow", **RIDER, "modifier": -2}]
    return with_betting(system="flat", entries=entries, sealed=True)


def test_no_bet_is_taken_before_a_simulated_price_exists():
    race = flat()
    wren, stale = guest(race), Game.objects.get()
    assert race.state["prices"]["win"] == [None] * 3
    with pytest.raises(Refused, match="still being worked out"):
        bet(race, wren)
    quick.revise(game=race.game, actor=race.actor, version=race.game.version, change=list, title="Changed")
    pricing.set_prices(stale, dict.fromkeys(("win", "place", "show"), [0.5] * 3))
    assert not race.view.betting.prices
    pricing.price_due_races()
    prices = race.view.betting.prices["win"]
    assert bet(race, wren).price == prices[0] < prices[2] <= 2000
    with pytest.raises(Refused, match="at least 4 runners"):
        bet(race, wren, kind="show")


def test_a_slow_race_is_played_often_enough_and_holds_up_no_other(slices):
    slow, fast = flat(4), flat()
    pricing.price_due_races()
    assert slices == [4, 3, 3, 3, 3, 4, 4]
    assert slow.view.betting.prices
    assert fast.view.betting.prices


def test_the_time_to_bet_runs_from_when_there_are_prices():
    race = flat()
    due = clock.set_pace(game_id=race.game.id, actor=race.actor, seconds=3).due_at
    assert due > timezone.now() + timedelta(seconds=60)
    pricing.price_due_races()
    assert timedelta(seconds=20) < Game.objects.get().due_at - timezone.now() <= timedelta(seconds=30)
