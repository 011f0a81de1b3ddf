"""Games that version 0.1.0 left unfinished, with the calls that it then took to finish each, and how each ended."""

import gzip
import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from tests.support.server import Server

FROZEN = Path(__file__).parent / "0.1.0" / "half-run"
GAMES = json.loads((FROZEN / "games.json").read_text(encoding="utf-8"))


@pytest.fixture(scope="module")
def upgraded(tmp_path_factory):
    data = tmp_path_factory.mktemp("half-run")
    (data / "homestretch.sqlite3").write_bytes(
        gzip.decompress((FROZEN / "homestretch.sqlite3.gz").read_bytes())
    )
    with Server(data) as server:
        yield server, data / "homestretch.sqlite3"
    server.assert_no_traceback()


def like(state, expected):
    return {key: state[key] for key in expected}


def test_each_is_as_it_was_left_and_plays_to_the_same_end(upgraded):
    server, _ = upgraded
    for name, game in GAMES.items():
        path, host = f"/api/v1/races/{game['id']}", {"Authorization": f"Bearer {game['host_token']}"}
        state = server.http.get(path).json()
        assert like(state, game["left"]) == game["left"], name
        assert server.http.get(state["url"]).status_code == 200, name
        for step in game["calls"]:
            if step["call"] == "answer":
                rider = {"Authorization": f"Bearer {step['token']}"}
                response = server.http.post(f"{path}/answer", json=step["body"], headers=rider)
            else:
                response = server.act(game, **step["body"])
            assert response.status_code == 200, (name, response.text)
        assert like(response.json(), game["end"]) == game["end"], name
        assert server.http.get(f"{path}/record", headers=host).json() == game["record"], name
        assert server.http.get(f"{state['url']}replay/").status_code == 200, name


def test_a_seat_keeps_its_owner_unless_the_account_has_gone(upgraded):
    game = GAMES["flat, in a club, with an owner's account deleted"]
    query = "SELECT post, user_id IS NOT NULL FROM live_seat WHERE game_id = ? ORDER BY post"
    with closing(sqlite3.connect(upgraded[1])) as database:
        assert database.execute(query, [game["id"]]).fetchall() == [(1, True), (2, False)]
        assert database.execute("SELECT count(*) FROM live_webhook").fetchone() == (1,)


def test_its_club_goes_on_approving_every_entry(upgraded):
    with closing(sqlite3.connect(upgraded[1])) as database:
        assert database.execute("SELECT approves_entries FROM clubs_club").fetchall() == [(1,)]


def test_each_game_has_a_room_and_a_cards_old_link_leads_to_its_race(upgraded):
    server, path = upgraded
    with closing(sqlite3.connect(path)) as database:
        on_cards = database.execute(
            "SELECT room_id, game_id FROM races_race JOIN races_card ON card_id = races_card.id"
        ).fetchall()
    assert on_cards
    for key, game in on_cards:
        assert game in server.http.get(f"/api/v1/rooms/{key}").json()["games"]
        assert 'data-url="/watch/' in server.http.get(f"/follow/{key}/overlay/").text
    for name, game in GAMES.items():
        if room := server.http.get(f"/api/v1/races/{game['id']}").json()["room"]:
            assert game["id"] in server.http.get(f"/api/v1/rooms/{room}").json()["games"], name
