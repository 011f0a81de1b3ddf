"""`homestretch.asgi` under other servers: timed rounds and simulated odds need no `homestretch serve`."""

import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from tests.support.discord import until
from tests.support.games import named
from tests.support.server import Server

# A server with a lifespan and no connections, as the ASGI specification describes one.
LIFESPAN_ONLY = """
import asyncio
from homestretch.asgi import application

messages = asyncio.Queue()
messages.put_nowait({"type": "lifespan.startup"})

async def send(message):
    assert message["type"] == "lifespan.startup.complete"

asyncio.run(application({"type": "lifespan", "asgi": {"version": "3.0"}}, messages.get, send))
"""


@pytest.mark.parametrize(
    "arguments",
    [["-m", "daphne", "--port", "0", "homestretch.asgi:application"], ["-c", LIFESPAN_ONLY]],
    ids=["daphne", "lifespan"],
)
def test_a_timed_race_goes_on_and_gets_its_odds_with_no_visitor(tmp_path, arguments):
    with Server(tmp_path) as server:
        race = server.race(system="flat", entries=named(3, str=10, int=10, agi=10), options={"rounds": 50})
        headers = {"Authorization": f"Bearer {race['host_token']}"}
        server.http.post(
            f"/api/v1/races/{race['id']}/pace", json={"seconds": 1}, headers=headers
        ).raise_for_status()

    def count(table):
        with closing(sqlite3.connect(tmp_path / "homestretch.sqlite3")) as database:
            return database.execute(f"SELECT count(*) FROM {table}").fetchone()[0]

    rounds, forecasts = count("live_event"), count("live_forecast")
    with subprocess.Popen([sys.executable, *arguments], env=server.env) as process:
        try:
            until(lambda: count("live_event") > rounds and count("live_forecast") > forecasts)
        finally:
            process.terminate()
