"""Servers started on the servers' core and driven over HTTP, and the product as one of them."""

import json
import os
import select
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from http.client import HTTPConnection
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks.crowd import PATIENCE_SECONDS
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
class Server:
    port: int
    http: HTTPConnection
    pid: int

    def call(self, method: str, path: str, body: bytes, headers: Mapping[str, str] | None = None) -> Any:
        self.ask(method, path, body, headers)
        return self.answer()

    def ask(self, method: str, path: str, body: bytes, headers: Mapping[str, str] | None = None) -> None:
        waiting = select.poll()
        if self.http.sock:
            waiting.register(self.http.sock, select.POLLIN)
        if waiting.poll(0):
            self.http.close()  # The server has closed it for being idle.
        self.http.request(method, path, body, {"Content-Type": "application/json", **(headers or {})})

    def answer(self) -> Any:
        response = self.http.getresponse()
        content = response.read()
        if response.status >= 300:
            raise RuntimeError(f"The server answered {response.status}: {content[:500]!r}")
        return json.loads(content)

    def resident_bytes(self) -> int:
        return int(Path(f"/proc/{self.pid}/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE")

    def cpu_seconds(self) -> float:
        user, system = Path(f"/proc/{self.pid}/stat").read_text().rpartition(")")[2].split()[11:13]
        return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


@contextmanager
def started(machine: Machine, port: int, command: Sequence[str], **env: str) -> Iterator[Server]:
    with (
        machine.serve(command, port, **env) as process,
        closing(HTTPConnection(HOST, port, timeout=PATIENCE_SECONDS)) as http,
    ):
        yield Server(port, http, process.pid)


@contextmanager
def homestretch(
    machine: Machine, data: str | None = None, program: Sequence[str] = ("manage.py",), **env: str
) -> Iterator[Server]:
    """`homestretch serve` as it comes: SQLite and one process, in a new data folder unless given one."""
    port = free_port()
    command = [sys.executable, *program, "serve", "--port", str(port)]
    with (
        TemporaryDirectory() as new,
        started(machine, port, command, HOMESTRETCH_DATA=data or new, **env) as server,
    ):
        yield server
