"""The product with a race on it, and the times of each round from the host's request to the spectators."""

import json
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import probe, servers
from benchmarks.crowd import Arrival, Crowd
from benchmarks.machine import Machine
from benchmarks.servers import RUNNERS, Server

CALLS = 6
SETTLE_SECONDS = 3
"""Long enough for the count of a new crowd to have gone out."""


@dataclass(frozen=True)
class Delivery:
    asked: float
    rendered: float
    arrival: Arrival

    @property
    def fan_out(self) -> float:
        return self.arrival.last - self.rendered

    @property
    def whole(self) -> float:
        return self.arrival.last - self.asked


@dataclass(frozen=True)
class Product:
    server: Server
    notes: "memoryview[float]"


@contextmanager
def product(
    machine: Machine, data: str | None = None, program: str = "benchmarks.probe", **env: str
) -> Iterator[Product]:
    with TemporaryDirectory() as folder:
        notes = probe.notes(path := Path(folder, "notes"))
        env |= {probe.VARIABLE: str(path), "HOMESTRETCH_GAMES_PER_HOUR": "100000"}
        with servers.homestretch(machine, data, ["-m", program], **env) as server:
            yield Product(server, notes)


class Race:
    """A ten-runner Race Day with sealed dice, and its host."""

    def __init__(self, product: Product) -> None:
        self.product = product
        body = {"system": "race-day", "entries": [{"name": name} for name in RUNNERS]}
        self.state = product.server.call("POST", "/api/v1/races", json.dumps(body).encode())
        self.headers = {"Authorization": f"Bearer {self.state['host_token']}"}

    def mark(self, ahead: int = 0) -> bytes:
        """What tells the present snapshot, or a later one, from the rest."""
        return f'data-version="{self.state["version"] + ahead}"'.encode()

    def admit(self, crowd: Crowd, spectators: int) -> None:
        crowd.join([self.state["socket"]] * spectators, self.mark())

    def ask(self, server: Server, action: str) -> None:
        body = json.dumps({"version": self.state["version"]}).encode()
        server.ask("POST", f"/api/v1/races/{self.state['id']}/{action}", body, self.headers)

    def act(self, action: str, crowd: Crowd) -> Delivery:
        """The host's answer is read afterwards, to keep the crowd moving."""
        mark, asked = self.mark(1), time.time()
        self.ask(self.product.server, action)
        arrival = crowd.wait_for(lambda text: mark in text)
        self.state = self.product.server.answer()
        return Delivery(asked, self.product.notes[probe.RENDERED], arrival)

    def play(self, crowd: Crowd, rest: float) -> Delivery:
        """The next round. A sealed finish cannot be undone, so before it the host undoes back to the gate."""
        if self.state["round"] == CALLS - 1:
            while self.state["round"]:
                self.act("undo", crowd)
        crowd.idle(rest)
        return self.act("advance", crowd)
