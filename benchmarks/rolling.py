"""A host who goes on rolling while something else loads the server. It is a process, so the load does not delay it."""

import json
import multiprocessing
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from multiprocessing.connection import Connection
from statistics import median, quantiles
from typing import Any

from benchmarks.crowd import PATIENCE_SECONDS
from benchmarks.machine import HOST
from benchmarks.report import Target
from benchmarks.servers import RUNNERS, Server

BOUND = 10


def new_race(server: Server, **more: Any) -> dict[str, Any]:
    body = {"system": "race-day", "entries": [{"name": name} for name in RUNNERS], **more}
    race: dict[str, Any] = server.call("POST", "/api/v1/races", json.dumps(body).encode())
    return race


def _roll(port: int, race: dict[str, Any], rest: float, pipe: Connection) -> None:
    """The third call is taken back each time, so that the race never ends."""
    times, headers = [], {"Authorization": f"Bearer {race['host_token']}"}
    with closing(HTTPConnection(HOST, port, timeout=PATIENCE_SECONDS)) as http:
        server = Server(port, http, 0)
        state = server.call("GET", f"/api/v1/races/{race['id']}", b"")
        while not pipe.poll(rest):
            action, body = "undo" if state["round"] == 3 else "advance", {"version": state["version"]}
            began = time.perf_counter()
            state = server.call(
                "POST", f"/api/v1/races/{race['id']}/{action}", json.dumps(body).encode(), headers
            )
            times.append(time.perf_counter() - began)
    pipe.send(times)


@contextmanager
def rolling(port: int, race: dict[str, Any], rest: float = 0.25) -> Iterator[list[float]]:
    """Once the block ends, the list holds the seconds that each roll took."""
    ours, theirs = multiprocessing.Pipe()
    host = multiprocessing.get_context("fork").Process(
        target=_roll, args=(port, race, rest, theirs), daemon=True
    )
    host.start()
    theirs.close()
    times: list[float] = []
    try:
        yield times
        ours.send("stop")
        times += ours.recv()
    finally:
        host.kill()


def when_idle(port: int, race: dict[str, Any]) -> list[float]:
    with rolling(port, race) as times:
        time.sleep(4)
    return times[2:]


def bound(load: str, times: list[float], idle: list[float]) -> Target:
    slow = quantiles(times, n=20, method="inclusive")[-1]
    return Target(
        f"The host's roll, {load}: 95th percentile against idle", slow / median(idle), at_most=BOUND
    )
