"""Starts and drives the servers in `peers/`. Each is handed a frame beforehand, and sends it when asked."""

import json
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.crowd import PATIENCE_SECONDS, Crowd
from benchmarks.hosting import Delivery
from benchmarks.machine import HOST, Machine, free_port
from benchmarks.servers import Server, started

PEERS = Path(__file__).with_name("peers")


@dataclass(frozen=True)
class Peer:
    server: Server
    path: str = "/"
    greeting: bytes | None = None
    wrap: Callable[[bytes], bytes] = bytes
    """A frame as this peer's spectators get it."""

    def admit(self, crowd: Crowd, spectators: int) -> None:
        crowd.join([self.path] * spectators, self.greeting)

    def send(self, frame: bytes, crowd: Crowd, rest: float) -> Delivery:
        self.server.call("PUT", "/frame", frame)
        crowd.idle(rest)
        expected, asked = self.wrap(frame), time.time()
        self.server.ask("POST", "/send", b"")
        arrival = crowd.wait_for(expected.__eq__)
        return Delivery(asked, self.server.answer()["began"], arrival)


def _prepare(*command: str, folder: Path | str) -> None:
    if not shutil.which(command[0]):
        raise SystemExit(f"This benchmark needs {command[0]} on the PATH.")
    subprocess.run(command, cwd=folder, check=True, stdout=subprocess.DEVNULL)


@contextmanager
def channels_groups(machine: Machine) -> Iterator[Peer]:
    port = free_port()
    endpoint = f"tcp:port={port}:interface={HOST}:backlog=4096"
    # With its default of 5 seconds, daphne drops a large crowd faster than it lets it in, and never finishes.
    options = ["-v", "0", "-e", endpoint, "--websocket_connect_timeout", str(PATIENCE_SECONDS)]
    daphne = ["-m", "daphne", *options, "benchmarks.peers.channels_groups:application"]
    with machine.redis() as url, started(machine, port, [sys.executable, *daphne], REDIS_URL=url) as server:
        yield Peer(server)


@contextmanager
def socket_io(machine: Machine) -> Iterator[Peer]:
    def event(frame: bytes) -> bytes:
        return (
            b"42" + json.dumps(["frame", frame.decode()], ensure_ascii=False, separators=(",", ":")).encode()
        )

    folder, port = PEERS / "socketio", free_port()
    if not (folder / "node_modules" / "compression").is_dir():
        _prepare("npm", "install", "--no-package-lock", "--no-audit", "--no-fund", folder=folder)
    with started(machine, port, ["node", str(folder / "server.js"), str(port)]) as server:
        yield Peer(server, "/socket.io/?EIO=4&transport=websocket", b'40{"sid"', event)


@contextmanager
def floor(machine: Machine) -> Iterator[Peer]:
    port = free_port()
    with TemporaryDirectory() as folder:
        _prepare("cc", "-O2", "-shared", "-fPIC", "-o", "floor.so", str(PEERS / "floor.c"), folder=folder)
        command = [sys.executable, "-m", "benchmarks.peers.floor", str(port), f"{folder}/floor.so"]
        with started(machine, port, command) as server:
            yield Peer(server)
