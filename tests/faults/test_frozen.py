"""Services that hang without closing their connections, and clients that do."""

import socket
import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress

import pytest
from websockets.sync.client import connect

from tests.faults.conftest import started_together
from tests.faults.spectators import reaches
from tests.support.discord import until
from tests.support.server import SQLITE_FILE, Server
from tests.support.services import Postgres, Redis, frozen

pytestmark = pytest.mark.one_database


def roll_health_and_page(server, race):
    """All at once. One that never ended would fail on the client's own time-out."""
    with ThreadPoolExecutor() as clients:
        asked = [
            clients.submit(server.act, race, version=race["version"]),
            clients.submit(server.http.get, "/healthz"),
            clients.submit(server.http.get, f"/watch/{race['id']}/"),
        ]
        return [reply.result() for reply in asked]


def test_a_frozen_postgresql_gets_a_clear_answer_and_the_race_goes_on_once_it_thaws(tmp_path):
    with Postgres() as postgres, Server(tmp_path, DATABASE_URL=postgres.url) as server:
        race = server.race()
        with connect(server.ws + race["socket"], proxy=None) as spectator:
            reaches(spectator, race)
            with frozen(*postgres.pids):
                roll, health, page = roll_health_and_page(server, race)
                assert server.http.get("/static/favicon.svg").status_code == 200
            assert (roll.status_code, health.status_code, page.status_code) == (503, 503, 503)
            assert "not answering" in roll.json()["detail"]
            until(lambda: server.http.get("/healthz").status_code == 200)
            state = server.act(race).json()
            assert state["round"] == 1
            reaches(spectator, state)


def test_a_locked_sqlite_shows_in_the_health_check_and_spectators_still_get_in(tmp_path):
    with Server(tmp_path) as server:
        race = server.race()
        with closing(sqlite3.connect(tmp_path / SQLITE_FILE, isolation_level=None)) as other_program:
            other_program.execute("BEGIN IMMEDIATE")
            roll, health, page = roll_health_and_page(server, race)
        assert (roll.status_code, health.json()["database"], page.status_code) == (503, "down", 200)
        assert server.act(race).json()["round"] == 1


def test_a_frozen_redis_stops_no_race_in_either_process(tmp_path):
    with Redis() as redis:
        one, other = (Server(tmp_path, REDIS_URL=redis.url) for _ in range(2))
        with started_together(one, other):
            race = one.race()
            with connect(other.ws + race["socket"], proxy=None) as spectator:
                reaches(spectator, race)
                with frozen(redis.process.pid):
                    for _ in range(2):
                        reaches(spectator, one.act(race).raise_for_status().json())
                    assert one.http.get("/healthz").json() == {"database": "ok", "channel_layer": "down"}
                until(lambda: one.http.get("/healthz").status_code == 200)
                reaches(spectator, one.act(race).json())


def test_a_request_that_is_never_finished_is_closed(tmp_path):
    halves = [
        b"",
        b"GET / HT",
        b"GET / HTTP/1.1\r\nHost: a\r\n",
        b"POST / HTTP/1.1\r\nContent-Length: 9\r\n\r\n1",
    ]
    with Server(tmp_path) as server:
        clients = [
            socket.create_connection(("127.0.0.1", server.port), timeout=45) for _ in range(len(halves) + 1)
        ]
        for client, half in zip(clients, [*halves, b"GET / HTTP/1.1\r\nX-Slow: "], strict=True):
            client.sendall(half)
        with pytest.raises(ConnectionError):  # noqa: PT012  One byte a second keeps it from ever being idle.
            for _ in range(45):
                clients[-1].sendall(b"x")
                time.sleep(1)
        for client in clients[:-1]:
            with suppress(ConnectionResetError):
                assert client.recv(100) == b""
    server.assert_no_traceback()
