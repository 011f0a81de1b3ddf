"""Bets that arrive together, on a real server, and a server that dies while it settles."""

import time
from concurrent.futures import ThreadPoolExecutor

import pytest

DIE_WHILE_SETTLING = """
import os, signal
from betting import selectors
from clubs.access import OPERATOR
from live.services import play
selectors.biggest_win = lambda game: os.kill(os.getpid(), signal.SIGKILL)
play.advance(game_id={game!r}, actor=OPERATOR, version={version}, dice=[9, 1, 1])
"""


def join(server, race, name):
    token = server.http.post(f"/api/v1/rooms/{race['room']}/players", json={"name": name}).json()["token"]
    return {"Authorization": f"Bearer {token}"}


def bet(server, race, bettor, key, stake):
    slip = {"key": key, "kind": "win", "post": 1, "stake": stake}
    return server.http.post(f"/api/v1/races/{race['id']}/bets", json=slip, headers=bettor).status_code


def balances(server, race):
    return [
        player["balance"] for player in server.http.get(f"/api/v1/rooms/{race['room']}").json()["players"]
    ]


def test_simultaneous_bets_never_overspend_and_one_key_places_one(server):
    race = server.race(betting=True)
    wren, jay = join(server, race, "Wren"), join(server, race, "Jay")
    with ThreadPoolExecutor(12) as pool:
        spent = pool.map(lambda key: bet(server, race, wren, key, 300), range(8))
        repeated = pool.map(lambda _: bet(server, race, jay, "same", 300), range(4))
    assert (sorted(spent), list(repeated)) == ([201] * 3 + [422] * 5, [201] * 4)
    assert balances(server, race) == [100, 700]


def test_a_bet_that_races_the_first_roll_is_wholly_in_or_wholly_out(server):
    for attempt in range(3):
        race = server.race(betting=True, dice="typed")
        bettors = [join(server, race, f"Guest {number}") for number in range(10)]
        with ThreadPoolExecutor(11) as pool:
            answers = pool.map(lambda bettor, race=race: bet(server, race, bettor, "one", 100), bettors)
            time.sleep(0.01 * attempt)
            server.act(race, version=race["version"], dice=[9, 1, 1]).raise_for_status()
        for _ in range(5):
            server.act(race, dice=[1, 1, 1]).raise_for_status()
        paid = {201: 900 + round(100 * race["prices"]["win"][0]), 409: 1000}
        assert balances(server, race) == [paid[status] for status in answers]


@pytest.mark.slow
def test_a_process_that_is_killed_while_it_settles_pays_once(server):
    race = server.race(betting=True, dice="typed")
    bet(server, race, join(server, race, "Wren"), "one", 100)
    for _ in range(5):
        state = server.act(race, dice=[1, 1, 1]).json()
    killed = server.run("shell", "-c", DIE_WHILE_SETTLING.format(game=race["id"], version=state["version"]))
    assert (killed.returncode, balances(server, race)) == (-9, [900])
    assert [server.act(race, version=state["version"], dice=[9, 1, 1]).status_code for _ in range(2)] == [
        200,
        409,
    ]
    assert balances(server, race) == [900 + round(100 * race["prices"]["win"][0])]
