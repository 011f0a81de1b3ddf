"""The API's calls for rides and horseplay."""

import pytest

from tests.support.broncs import KNOCK_OUT, ride_entry
from tests.support.games import Hosted

pytestmark = pytest.mark.django_db


@pytest.fixture
def call(client):
    def call(path, body=None, token=None):
        url, headers = f"/api/v1/{path}", {"Authorization": f"Bearer {token}"} if token else {}
        if body is None:
            return client.get(url, headers=headers)
        return client.post(url, body, "application/json", headers=headers)

    return call


def test_thrown_rest_remount_and_broken(call):
    made = call("rides", ride_entry() | {"dice": "typed"}).json()
    id, host, (rider,) = made["id"], made["host_token"], made["rider_tokens"]
    assert "strength" not in made["entries"][0]
    state = made
    for die in KNOCK_OUT:
        state = call(f"races/{id}/advance", {"version": state["version"], "dice": [die]}, rider).json()
    assert state["wound"] == {"location": "head", "severity": "mortal", "minutes": 15}
    figures = call(f"rides/{id}/referee", token=host).json()
    assert (figures["strength"], figures["quality"], figures["totals"]) == (13, "fair", [1])
    assert (round(figures["chance_with_tack"], 6), round(figures["chance_without_tack"], 6)) == (
        0.102655,
        0.194019,
    )
    assert figures["rider"] == {"strength": 10, "lost": 4, "out_for": 15, "rested": 0}
    assert "knocked out" in call(f"races/{id}/again", {}, rider).json()["detail"]
    rest = {"version": state["version"], "minutes": 60}
    assert [call(f"rides/{id}/rest", rest, host).status_code for _ in range(2)] == [200, 409]
    state = call(f"races/{id}/again", {}, rider).json()
    for _ in range(2):
        state = call(
            f"races/{state['id']}/advance", {"version": state["version"], "dice": [20]}, rider
        ).json()
    assert (state["outcome"], state["entries"][0]["strength"]) == ("broken", 13)


def test_a_strength_left_out_is_rolled_and_can_be_revealed(call):
    made = call("rides", {"name": "Dynamite", "rider": "Slim", "riding": 12}).json()
    assert call(f"races/{made['id']}/record").status_code == 403
    state = call(f"rides/{made['id']}/reveal", {}, made["host_token"]).json()
    assert 7 <= state["entries"][0]["strength"] <= 25
    assert call(f"races/{made['id']}/record").status_code == 200


@pytest.mark.parametrize(
    "fault",
    [{"strength": 5}, {"strength": 26}, {"strength": "13"}, {"riding": 0}, {"name": " "}, {"fall": 99}],
)
def test_a_bad_ride_is_refused(call, fault):
    assert call("rides", ride_entry() | fault).status_code == 422


def test_a_race_is_not_a_ride(call):
    race = Hosted.new()
    assert call(f"rides/{race.game.id}/referee", token=race.actor.tokens[0]).status_code == 404


def test_a_save(call):
    answer = call("horseplay/save", {"kind": "trample", "score": 10, "dv": 4, "die": 4}).json()
    assert (answer["chance"], answer["made"]) == (0.3, False)
    assert 1 <= call("horseplay/save", {"kind": "jump", "score": 10}).json()["die"] <= 20
    assert "Threat is needed" in call("horseplay/save", {"kind": "trample", "score": 10}).json()["detail"]


def test_a_load(call):
    answer = call("horseplay/load", {"riders": 2, "road_hours": 6, "rough_hours": 1}).json()
    assert answer == {"used": 24, "room": 25, "hauling": False, "hours": 4}
    for load, cause in (
        ({"riders": 3}, "too heavy: 36 slots"),
        ({"riders": 1, "cart": 9}, "cannot be ridden"),
    ):
        response = call("horseplay/load", load)
        assert response.status_code == 422
        assert cause in response.json()["detail"]
