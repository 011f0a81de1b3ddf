from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.games import named


def test_a_race_is_played_and_undone_by_api(server):
    race = server.race(dice="typed")
    assert (race["round"], race["finished"], len(race["awaiting"])) == (0, False, 3)
    state = server.act(race, dice=[2, 4, 4]).json()
    assert (state["round"], state["scores"], state["positions"]) == (1, [2, 4, 4], [3, 1, 1])
    assert server.act(race, dice="3d10 (0, 1, 1) = 12").json()["scores"] == [12, 5, 5]
    assert server.act(race, "undo").json()["scores"] == [2, 4, 4]
    assert server.act(race, "events", kind="pull-up", post=2).json()["positions"] == [2, None, 1]
    record = server.http.get(f"/api/v1/races/{race['id']}/record").json()
    assert (record["dice"], record["events"]) == ([2, 4, 4], [{"round": 1, "kind": "pull-up", "post": 2}])
    assert "host_token" not in server.http.get(f"/api/v1/races/{race['id']}").json()


def test_each_refusal_has_its_status(server):
    race = server.race()
    assert server.act(race, version=7).status_code == 409
    assert server.act(race, dice=[1, 2, 3]).status_code == 422
    assert server.act(race, version="one").status_code == 422
    assert server.act(race | {"host_token": "wrong"}).status_code == 403
    assert server.http.post(f"/api/v1/races/{race['id']}/advance", json={"version": 1}).status_code == 401
    assert server.http.get(f"/api/v1/races/{'a' * 20}").status_code == 404
    assert server.http.get(f"/api/v1/races/{race['id']}").json()["version"] == 1


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ({"system": "polo", "entries": named(2)}, "no system 'polo'"),
        ({"system": "race-day", "entries": named(1)}, "this one has 1"),
        ({"system": "race-day"}, "entries: Field required"),
        ({"system": "race-day", "entries": named(2), "dice": "loaded"}, "'sealed' or 'typed'"),
    ],
)
def test_a_bad_race_is_refused_with_the_cause(server, body, cause):
    answer = server.http.post("/api/v1/races", json=body)
    assert answer.status_code == 422
    assert cause in answer.json()["detail"]


def test_twenty_simultaneous_requests_play_a_round_once(server):
    race = server.race()
    for version in (1, 2, 3):
        with ThreadPoolExecutor(20) as pool:
            answers = pool.map(lambda seen: server.act(race, version=seen).status_code, [version] * 20)
        assert Counter(answers) == {200: 1, 409: 19}
    assert len(server.http.get(f"/api/v1/races/{race['id']}/record").json()["dice"]) == 9


def test_health_and_the_openapi_page_are_served_locally(server):
    assert server.http.get("/healthz").status_code == 200
    page = server.http.get("/api/v1/docs").text
    assert "/static/ninja/swagger-ui-bundle.js" in page
    assert "https://" not in page
    assert "/api/v1/races/{id}/advance" in server.http.get("/api/v1/openapi.json").json()["paths"]


def test_operations_keep_the_ids_that_they_were_published_with(client):
    paths = client.get("/api/v1/openapi.json").json()["paths"]
    ids = {operation["operationId"] for methods in paths.values() for operation in methods.values()}
    assert {
        "live_api_advance",
        "busting_api_rest",
        "homestretch_clubapi_racing_enter",
        "homestretch_clubapi_records_list_clubs",
    } <= ids
