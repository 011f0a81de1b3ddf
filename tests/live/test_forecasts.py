"""How the worker's time is shared. Slices are played here, and each is five games."""

from types import SimpleNamespace

import pytest

from dice import simulation
from live.models import Forecast
from live.odds import queue
from live.services import clock, forecasts
from tests.support.games import Hosted

pytestmark = pytest.mark.django_db

HORSE = {"body": 12, "agility": 12, "control": 12, "rider_control": 14, "threat": 2}
FIELD = [{"name": name, **HORSE} for name in ("Ash", "Elm", "Oak", "Yew")]


@pytest.fixture
def played(monkeypatch):
    """The round of the standing from which each slice was played."""
    rounds = []

    def call(function, sample, module, options, entries, standing, seconds):
        rounds.append(standing["round"])
        larger = function(sample, module, options, entries, standing, 0)
        return larger._replace(seconds=sample.seconds + 0.001)

    monkeypatch.setattr(forecasts, "_worker", SimpleNamespace(call=call))
    monkeypatch.setattr(forecasts, "close_old_connections", lambda: None)
    monkeypatch.setattr(forecasts, "PATIENCE", 1e9)
    monkeypatch.setattr(queue, "waiting", {})
    return rounds


def asking():
    race = Hosted.new("hazard", FIELD, options={"checkpoints": 30})
    queue.add(race.game.id)
    return race


def steps(forecaster, count):
    for _ in range(count):
        forecaster.step()
    return [one.sample.games for one in forecaster.running.values()]


def test_a_newcomer_catches_up_and_then_they_share(played):
    forecaster, first = forecasts.Forecaster(), asking()
    assert steps(forecaster, 3) == [15]
    asking()
    assert steps(forecaster, 3) == [15, 15]
    queue.add(first.game.id)  # Another look at it loses nothing.
    assert steps(forecaster, 4) == [25, 25]


def test_no_time_goes_to_a_standing_that_has_passed(played):
    forecaster, race = forecasts.Forecaster(), asking()
    steps(forecaster, 2)
    race.advance()
    queue.waiting.clear()  # As if another process had played the round.
    assert steps(forecaster, 1) == []
    queue.add(race.game.id)
    assert steps(forecaster, 1) == [5]
    assert played == [0, 0, 1]


def test_odds_that_are_hurried_own_up_to_a_wider_margin(played, monkeypatch):
    monkeypatch.setattr(forecasts, "PATIENCE", 0)
    forecaster, races = forecasts.Forecaster(), [asking(), asking()]
    steps(forecaster, 45)
    assert len(played) < 45
    for race in races:
        assert simulation.MARGIN < race.state["chances_margin"] <= forecasts.WIDEST


def test_one_that_has_the_worker_to_itself_is_not_hurried(played, monkeypatch):
    monkeypatch.setattr(forecasts, "PATIENCE", 0)
    asking()
    assert steps(forecasts.Forecaster(), 30) == [150]
    assert not Forecast.objects.exists()


def test_a_race_that_runs_by_the_clock_gets_its_odds_before_its_next_round(played):
    forecaster, race = forecasts.Forecaster(), asking()
    clock.set_pace(game_id=race.game.id, actor=race.actor, seconds=60)
    assert steps(forecaster, 30) == [150]
    forecaster.running[race.game.id].began -= 30
    assert steps(forecaster, 1) == []
    assert simulation.MARGIN < race.state["chances_margin"] <= forecasts.WIDEST


def test_a_game_that_has_gone_does_not_hold_up_the_rest(played):
    queue.add("gone")
    asking()
    assert steps(forecasts.Forecaster(), 1) == [5]


def test_the_margin_of_a_sample():
    assert simulation.Sample([48, 48], 96).margin == pytest.approx(0.098)
