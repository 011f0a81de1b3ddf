import pytest

from live.engine import changes
from live.models import Forecast
from live.odds import chances, queue
from tests.support.broncs import quick_ride
from tests.support.games import Hosted, named

pytestmark = pytest.mark.django_db

RIDERS = named(4, str=10, int=10, agi=10)


@pytest.fixture(autouse=True)
def empty_queue(monkeypatch):
    monkeypatch.setattr(queue, "waiting", {})


def test_the_api_gives_exact_chances_in_post_order_from_the_gate_to_the_finish(client):
    entries = [entry | {"bonus": bonus} for entry, bonus in zip(named(4), (-2, 0, 1, -1), strict=True)]
    race = Hosted.new(entries=entries)
    state = client.get(f"/api/v1/races/{race.game.id}").json()
    assert state["chances"] == pytest.approx([0.197376, 0.289473, 0.346116, 0.240088], abs=5e-7)
    assert state["chances_margin"] == 0
    assert race.pull_up(3).state["chances"][2] == 0
    state = race.finish().state
    assert state["chances"] == [float(position == 1) for position in state["positions"]]


def test_odds_do_not_depend_on_the_seed():
    seeds = ["a" * 64, "b" * 64]
    first, second = (Hosted.new(seed=seed).state["chances"] for seed in seeds)
    assert first == second == Hosted.new(sealed=False).state["chances"]
    assert [Hosted.new("flat", RIDERS, seed=seed).state["chances"] for seed in seeds] == [None, None]


@pytest.mark.parametrize("path", ["/watch/{}/", "/watch/{}/board/", "/api/v1/races/{}"])
def test_showing_a_race_asks_for_its_odds_and_merely_reading_it_does_not(client, path):
    race = Hosted.new("flat", RIDERS)
    assert (race.state["chances"], race.view.odds_awaited) == (None, True)
    assert not queue.waiting
    client.get(path.format(race.game.id))
    assert list(queue.waiting) == [race.game.id]


def test_simulated_odds_are_marked_and_belong_to_their_own_standing():
    race = Hosted.new("flat", RIDERS)
    Forecast.objects.create(game=race.game, key=race.view.odds_key, chances=[0.4, 0.3, 0.2, 0.1], margin=0.02)
    assert race.view.chance(1) == "≈40%"
    assert race.advance().state["chances"] is None
    assert race.undo().state["chances"] == [0.4, 0.3, 0.2, 0.1]


def test_a_secret_ride_has_no_odds_and_asks_for_none(client):
    ride = quick_ride(8)
    assert ride.state["chances"] is None
    assert ride.advance(12).state["chances"] is None
    assert "no odds" in client.get(f"{ride.view.url}odds/").text
    client.get(ride.view.url)
    assert not queue.waiting


def test_a_revealed_ride_has_its_exact_odds():
    ride = quick_ride(8)
    changes.amend(game_id=ride.game.id, revealed=True)
    assert ride.state["chances"] == pytest.approx([0.356285], abs=5e-7)


@pytest.mark.parametrize(
    ("chance", "words"), [(0, "0%"), (1e-9, "<1%"), (0.5, "50%"), (0.999, ">99%"), (1, "100%")]
)
def test_only_a_certainty_is_shown_as_one(chance, words):
    assert chances.per_cent(chance) == words
