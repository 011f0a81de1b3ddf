"""What the server keeps between requests and sockets, what it lets go, and how it meets a changed library."""

import asyncio
import gc
import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from websockets.sync.client import connect

from homestretch.server import insides
from homestretch.server.garbage import Collector
from tests.faults.spectators import reaches, resident_bytes
from tests.live.test_sockets import change, listen
from tests.support.server import Server


@pytest.fixture
def collector():
    thresholds = gc.get_threshold()
    yield Collector()
    gc.set_threshold(*thresholds)


def test_a_full_collection_waits_for_growth_and_then_frees_old_cycles(collector):
    def full_collections():
        return gc.get_stats()[2]["collections"]

    before = full_collections()
    asyncio.run(collector.collect_if_grown())
    cycles = [[] for _ in range(collector.least // 2)]
    for cycle in cycles:
        cycle.append(cycle)
    del cycles
    assert full_collections() == before

    grown = sys.getallocatedblocks()
    asyncio.run(collector.collect_if_grown())
    assert full_collections() == before + 1
    assert sys.getallocatedblocks() < 0.7 * grown


@pytest.mark.skipif(sys.platform != "linux", reason="It reads /proc.")
def test_bursts_of_requests_and_sockets_leave_no_threads_or_files_behind(tmp_path):
    with Server(tmp_path) as server, ThreadPoolExecutor(40) as pool:
        race = server.race()
        for _ in range(5):
            answers = pool.map(server.http.get, [f"/api/v1/races/{race['id']}"] * 80)
            assert {answer.status_code for answer in answers} == {200}
            with ExitStack() as crowd:
                for _ in range(20):
                    crowd.enter_context(connect(server.ws + race["socket"], proxy=None)).recv(30)

        def held(kind):
            # SQLite keeps, and reuses, a descriptor of its main file for each connection that was ever open at once.
            entries = Path(f"/proc/{server.process.pid}/{kind}").iterdir()
            return sum(not os.path.realpath(entry).endswith(".sqlite3") for entry in entries)

        deadline = time.monotonic() + 10
        while held("task") > 30 or held("fd") > 70:
            assert time.monotonic() < deadline, f"{held('task')} threads, {held('fd')} files"
            time.sleep(0.1)


def serve_after(script, monkeypatch):
    command = [sys.executable, "-c", f"{script}\nfrom homestretch.cli import main; main()"]
    monkeypatch.setattr("tests.support.server.COMMAND", command)


LARGE_DOWNLOAD = """
import homestretch.asgi

async def download(scope, receive, send):
    await send({"type": "http.response.start", "status": 200})
    for _ in range(600):
        await send({"type": "http.response.body", "body": b"x" * 65536, "more_body": True})
    await send({"type": "http.response.body"})

homestretch.asgi.application = download
"""


@pytest.mark.skipif(sys.platform != "linux", reason="It reads /proc.")
def test_a_large_download_waits_for_its_reader_and_arrives_whole(tmp_path, monkeypatch):
    serve_after(LARGE_DOWNLOAD, monkeypatch)
    with Server(tmp_path) as server:
        before = resident_bytes(server)
        with server.http.stream("GET", "/") as response:
            assert resident_bytes(server) - before < 25_000_000
            assert sum(map(len, response.iter_bytes())) == 600 * 65536


def test_the_installed_libraries_have_every_inside_that_is_relied_on():
    # In a process of its own, since importing daphne starts Twisted.
    script = "from homestretch.server.insides import *; print(list(missing(DAPHNE | DJANGO)))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "[]\n"
    assert not list(insides.missing(insides.NO_FALLBACK))


@pytest.mark.parametrize(
    ("function", "change"),
    [
        ("json:loads", "no longer uses colour"),
        ("json:unloads", "is gone"),
        ("json.nowhere:loads", "is gone"),
        ("time:sleep", "is gone"),
    ],
)
def test_a_change_in_a_library_is_named(function, change):
    assert list(insides.missing({function: "decode colour"})) == [f"{function} {change}"]


NEW_TWISTED = """
from twisted.internet.abstract import FileDescriptor

def pause_if_full(self):
    if self.producer and self.streamingProducer and len(self.dataBuffer) + self._tempDataLen > self.bufferSize:
        self.producerPaused = True
        self.producer.pauseProducing()

FileDescriptor._maybePauseProducer = pause_if_full
del FileDescriptor._isSendBufferFull
"""
NEW_DJANGO = """
from django.core.handlers.asgi import ASGIHandler

async def run_get_response(self, request):
    return await self._middleware_chain(request)

ASGIHandler.run_get_response = run_get_response
"""


@pytest.mark.parametrize(
    ("release", "lost"),
    [(NEW_TWISTED, "_isSendBufferFull"), (NEW_DJANGO, "get_response_async")],
    ids=["Twisted", "Django"],
)
def test_with_a_changed_library_it_says_so_once_and_serves_a_race(tmp_path, monkeypatch, release, lost):
    serve_after(release, monkeypatch)
    with Server(tmp_path, HOMESTRETCH_URL="https://races.example.org") as server:
        race = server.race()
        assert "Ember Lane" in server.http.get(urlsplit(race["url"]).path).text
        assert server.http.get("/static/favicon.svg").status_code == 200
        with listen(server, race["socket"]) as spectator:
            while not race["finished"]:
                reaches(spectator, race)
                change(server, race)
            reaches(spectator, race)
    assert server.process.returncode == 0
    (line,) = server.log.read_text().splitlines()
    assert "Serving through plain ASGI" in line
    assert line.endswith(f"no longer uses {lost}.")
