"""The product and its peers, each started on the servers' core and driven over HTTP."""

import json
import sys
import time
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import dataclass
from http.client import HTTPConnection
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks.crowd import PATIENCE_SECONDS, Crowd
from benchmarks.machine import HOST, Machine, free_port

RUNNERS = (
    "Ember Lane",
    "Quiet Thunder",
    "Salt Marsh",
    "Copper Kettle",
    "Night Ferry",
    "Harvest Moon",
    "Second Wind",
    "Paper Lantern",
    "Bramble Jack",
    "Winter Wheat",
)


@dataclass(frozen=True)
class Delivery:
    frame: bytes
    first: float
    last: float
    """Seconds from the request to the first spectator, and to the last."""


@dataclass(frozen=True)
class Server:
    port: int
    http: HTTPConnection

    def call(self, method: str, path: str, body: bytes) -> Any:
        self.http.request(method, path, body, {"Content-Type": "application/json"})
        return self._answer()

    def deliver(
        self, crowd: Crowd, mark: bytes, path: str, body: bytes, headers: Mapping[str, str]
    ) -> tuple[Delivery, Any]:
        """Time a POST to the last spectator. Its answer is read afterwards, to keep the crowd moving."""
        start = time.perf_counter()
        self.http.request("POST", path, body, {"Content-Type": "application/json", **headers})
        arrival = crowd.wait_for(mark)
        return Delivery(arrival.frame, arrival.first - start, arrival.last - start), self._answer()

    def _answer(self) -> Any:
        response = self.http.getresponse()
        content = response.read()
        if response.status >= 300:
            raise RuntimeError(f"The server answered {response.status}: {content[:500]!r}")
        return json.loads(content)


class Race:
    """A ten-runner Race Day with sealed dice, and its host."""

    def __init__(self, server: Server) -> None:
        self.server = server
        body = {"system": "race-day", "entries": [{"name": name} for name in RUNNERS]}
        self.state = server.call("POST", "/api/v1/races", json.dumps(body).encode())
        self.headers = {"Authorization": f"Bearer {self.state['host_token']}"}

    def crowd(self) -> Crowd:
        return Crowd(self.server.port, self.state["socket"])

    def act(self, action: str, crowd: Crowd) -> Delivery:
        version = self.state["version"]
        delivery, self.state = self.server.deliver(
            crowd,
            f'data-version="{version + 1}"'.encode(),
            f"/api/v1/races/{self.state['id']}/{action}",
            json.dumps({"version": version}).encode(),
            self.headers,
        )
        return delivery


@dataclass(frozen=True)
class Peer:
    """A server that is handed a frame beforehand, and sends it to all its sockets when asked."""

    name: str
    server: Server

    def crowd(self) -> Crowd:
        return Crowd(self.server.port, "/")

    def send(self, frame: bytes, crowd: Crowd) -> Delivery:
        self.server.call("PUT", "/frame", frame)
        return self.server.deliver(crowd, frame, "/send", b"", {})[0]


@contextmanager
def _started(machine: Machine, port: int, *arguments: str, **env: str) -> Iterator[Server]:
    with (
        machine.serve([sys.executable, *arguments], port, **env),
        closing(HTTPConnection(HOST, port, timeout=PATIENCE_SECONDS)) as http,
    ):
        yield Server(port, http)


@contextmanager
def homestretch(machine: Machine, data: str | None = None) -> Iterator[Server]:
    """`homestretch serve` as it comes: SQLite and one process, in a new data folder unless given one."""
    port = free_port()
    with (
        TemporaryDirectory() as new,
        _started(
            machine, port, "manage.py", "serve", "--port", str(port), HOMESTRETCH_DATA=data or new
        ) as server,
    ):
        yield server


@contextmanager
def channels_groups(machine: Machine) -> Iterator[Peer]:
    port = free_port()
    endpoint = f"tcp:port={port}:interface={HOST}:backlog=4096"
    daphne = ["-m", "daphne", "-v", "0", "-e", endpoint, "benchmarks.peers.channels_groups:application"]
    with machine.redis() as url, _started(machine, port, *daphne, REDIS_URL=url) as server:
        yield Peer("stock Channels groups", server)
