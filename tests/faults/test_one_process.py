"""One real server that is killed, stopped, doubled, flooded, or left with no disk."""

import os
import re
import signal
import sqlite3
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

import httpx
import pytest
from websockets.exceptions import ConnectionClosed
from websockets.frames import Frame, Opcode

from tests.faults.spectators import hear, raw_spectator, reaches, resident_bytes
from tests.live.test_sockets import LONG_NAMES, change, listen
from tests.support.discord import until
from tests.support.needs import need
from tests.support.server import Server, scratch_database

LINUX = sys.platform == "linux"


def test_kill_9_loses_no_acknowledged_round_and_leaves_no_race_half_finished():
    need(hasattr(os, "fork"), "fork")
    with scratch_database() as url:
        command = [sys.executable, "-m", "benchmarks.crashes", "--kills", "5", "--database-url", url or ""]
        run = subprocess.run(command, capture_output=True, text=True, timeout=300)
    assert run.returncode == 0, run.stderr
    assert run.stdout.startswith("5 kills")


def test_a_second_process_without_redis_refuses_and_says_why(server):
    second = server.run("serve", "--port", 0)
    assert second.returncode == 1
    assert "set REDIS_URL for both" in second.stderr
    assert server.http.get("/healthz").status_code == 200


def test_spectators_that_stop_reading_hold_no_growing_memory(server):
    need(LINUX, "/proc")
    race = server.race(LONG_NAMES)

    def play(size):
        while size > 0:
            version = change(server, race, "undo" if race["round"] else "advance")
            while f'data-version="{version}"' not in (frame := prompt.recv(30)):
                pass
            size -= len(frame)

    with ExitStack() as stack:
        prompt = stack.enter_context(listen(server, race["socket"]))
        for _ in range(200):
            stack.enter_context(raw_spectator(server, race))
        play(200_000)  # Fills the kernel's buffers.
        before = resident_bytes(server)
        play(500_000)  # Queued for each of them, this would be 100 MB.
        assert resident_bytes(server) - before < 20_000_000


@pytest.mark.parametrize("opcode", [Opcode.TEXT, Opcode.PING, Opcode.PONG], ids=lambda opcode: opcode.name)
def test_a_spectator_that_floods_is_closed_and_the_rest_carry_on(server, opcode):
    race = server.race()
    with listen(server, race["socket"]) as calm, raw_spectator(server, race) as flooder:
        with suppress(ConnectionError):
            flooder.sendall(Frame(opcode, b"x" * 100).serialize(mask=True) * 1000)
            while flooder.recv(65536):  # Times out if the server leaves it open.
                pass
        change(server, race)
        reaches(calm, race)


@contextmanager
def small_disk(folder):
    mounted = subprocess.run(["mount", "-t", "tmpfs", "-o", "size=8m", "tmpfs", folder], capture_output=True)
    try:
        yield mounted.returncode == 0
    finally:
        if mounted.returncode == 0:
            subprocess.run(["umount", "--lazy", folder], check=True)


@contextmanager
def no_room(server, data, *, mounted):
    """Really full where a small disk could be mounted. Elsewhere the server may not make any file longer."""
    if mounted:
        with suppress(OSError), open(data / "ballast", "wb", buffering=0) as ballast:
            while ballast.write(bytes(4096)):
                pass
        yield
        (data / "ballast").unlink()
    else:
        import resource

        limits = resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE)
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (1, limits[1]))
        yield
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, limits)


@pytest.mark.one_database
def test_a_full_disk_gives_a_clear_error_and_damages_nothing(tmp_path):
    need(LINUX, "Linux")
    (data := tmp_path / "data").mkdir()
    server = Server(data)
    server.log = tmp_path / "log"
    with small_disk(data) as mounted, server:
        race = server.race()
        with listen(server, race["socket"]) as spectator:
            change(server, race)
            with no_room(server, data, mounted=mounted):
                for _ in range(300):  # The journal may have room left in it.
                    answer = server.act(race, "undo" if race["round"] else "advance", version=race["version"])
                    if answer.status_code != 200:
                        break
                    race.update(answer.json())
                assert answer.status_code == 503
                assert "full" in answer.text
                assert "nothing was saved" in answer.text
            assert server.http.get(f"/api/v1/races/{race['id']}").json()["version"] == race["version"]
            change(server, race)
            reaches(spectator, race)
        with closing(sqlite3.connect(data / "homestretch.sqlite3")) as database:
            assert database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]


@pytest.mark.one_database
def test_a_secret_key_that_could_not_be_written_is_not_left_empty(tmp_path):
    need(LINUX, "Linux")
    server = Server(tmp_path)
    make = "from homestretch.environment import secret_key; print(secret_key())"
    limit = "from resource import *; setrlimit(RLIMIT_FSIZE, (8, RLIM_INFINITY))"
    full, roomy = (
        subprocess.run([sys.executable, "-Bc", code], env=server.env, capture_output=True, text=True)
        for code in (f"{limit}; {make}", make)
    )
    assert len(roomy.stdout) > 50
    assert "Cannot write the secret key" in full.stderr


def test_sigterm_stops_it_cleanly_with_requests_and_sockets_open(tmp_path):
    with scratch_database() as url, Server(tmp_path, DATABASE_URL=url) as server, ExitStack() as stack:
        races, over = [server.race() for _ in range(3)], threading.Event()

        def play(race):
            with suppress(httpx.TransportError):
                while not over.is_set():
                    change(server, race, "undo" if race["round"] else "advance")

        spectator = stack.enter_context(listen(server, races[0]["socket"]))
        stack.enter_context(raw_spectator(server, races[0]))
        hosts = stack.enter_context(ThreadPoolExecutor()).map(play, races)
        stack.callback(over.set)
        until(lambda: all(race["version"] > 3 for race in races))
        server.stop()
        list(hosts)
        assert server.process.returncode == 0
        with pytest.raises(ConnectionClosed) as closed:
            hear(spectator, "nothing that a frame says")
        # The codes on which a page reconnects.
        assert closed.value.rcvd is None or closed.value.rcvd.code in (1011, 1012, 1013)
        assert server.log.read_text() == ""

        server.start()
        for race in races:
            # A stop that is asked for answers every request that it has taken.
            assert server.http.get(f"/api/v1/races/{race['id']}").json()["version"] == race["version"]


@pytest.mark.skipif(not LINUX, reason="It reads /proc.")
def test_the_server_does_not_catch_the_end_of_a_child(server):
    server.race()
    status = Path(f"/proc/{server.process.pid}/status").read_text()
    caught = int(re.search(r"SigCgt:\s*(\w+)", status)[1], 16)
    assert caught >> (signal.SIGTERM - 1) & 1
    assert not caught >> (signal.SIGCHLD - 1) & 1


LINGERING = """
import atexit, sys, time

@atexit.register  # The first to be registered runs last.
def name_the_children():
    time.sleep(0.3)
    print(sys.modules["multiprocessing"].active_children(), file=sys.stderr)

from homestretch.cli import main
main()
"""


@pytest.mark.one_database
def test_a_stop_while_odds_are_being_simulated_starts_no_new_worker(tmp_path, monkeypatch):
    monkeypatch.setattr("tests.support.server.COMMAND", [sys.executable, "-c", LINGERING])
    riders = [{"name": f"Runner {post}", "str": 9, "int": 9, "agi": 9} for post in range(1, 21)]
    with Server(tmp_path) as server:
        for _ in range(3):
            race = server.race(system="flat", entries=riders, options={"rounds": 50})
            server.http.get(f"/api/v1/races/{race['id']}").raise_for_status()
    assert (server.process.returncode, server.log.read_text()) == (0, "[]\n")
