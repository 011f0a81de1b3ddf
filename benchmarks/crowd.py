"""Many spectators in one thread: raw sockets, epoll, and no more of RFC 6455 than a listener needs."""

import select
import socket
import time
from contextlib import ExitStack
from dataclasses import dataclass
from itertools import batched
from typing import Self

from benchmarks.machine import HOST

TEXT, CLOSE, PING = 0x1, 0x8, 0x9
JOINING_AT_ONCE = 100
PATIENCE_SECONDS = 60
HANDSHAKE = (
    "GET {path} HTTP/1.1\r\nHost: {host}:{port}\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
    "Sec-WebSocket-Key: dGhlIHNhbXBsZSBub25jZQ==\r\nSec-WebSocket-Version: 13\r\n\r\n"
)


@dataclass(frozen=True)
class Arrival:
    frame: bytes
    first: float
    last: float
    """When the first and the last spectator had the whole frame, by `time.perf_counter`."""


class Spectator:
    __slots__ = ("rest", "socket")

    def __init__(self, connection: socket.socket) -> None:
        self.socket = connection
        self.rest = b""

    def handshake(self) -> None:
        while b"\r\n\r\n" not in self.rest:
            self.rest += self._receive(1024)
        head, _, self.rest = self.rest.partition(b"\r\n\r\n")
        if not head.startswith(b"HTTP/1.1 101"):
            raise ConnectionError(f"The server refused a spectator: {head.splitlines()[0].decode()}")
        self.socket.setblocking(False)

    def read(self) -> list[bytes]:
        """The text frames that one read completes. Pings are answered."""
        data = self.rest + self._receive(65536)
        texts, at = [], 0
        while len(data) - at >= 2:
            start, size = at + 2, data[at + 1]
            if size >= 126:
                start += 2 if size == 126 else 8
                size = int.from_bytes(data[at + 2 : start])
            if start + size > len(data):
                break
            opcode, payload = data[at] & 0xF, data[start : start + size]
            if opcode == TEXT:
                texts.append(payload)
            elif opcode == PING:  # A mask of zeros leaves the payload as it is.
                self.socket.send(bytes([0x8A, 0x80 | size, 0, 0, 0, 0]) + payload)
            elif opcode == CLOSE:
                raise ConnectionError("The server closed a spectator's socket.")
            at = start + size
        self.rest = data[at:]
        return texts

    def _receive(self, most: int) -> bytes:
        if not (data := self.socket.recv(most)):
            raise ConnectionError("The server dropped a spectator.")
        return data


class Crowd:
    def __init__(self, port: int, path: str) -> None:
        self.port = port
        self.request = HANDSHAKE.format(path=path, host=HOST, port=port).encode()
        self.spectators: dict[int, Spectator] = {}
        self._open = ExitStack()
        self._poll = self._open.enter_context(select.epoll())

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._open.close()

    def join(self, count: int) -> None:
        for batch in batched(range(count), JOINING_AT_ONCE):
            joining = []
            for _ in batch:
                connection = socket.create_connection((HOST, self.port), PATIENCE_SECONDS)
                self._open.enter_context(connection).sendall(self.request)
                joining.append(Spectator(connection))
            for spectator in joining:
                spectator.handshake()
                self.spectators[spectator.socket.fileno()] = spectator
                self._poll.register(spectator.socket, select.EPOLLIN)
            self.idle(0)

    def idle(self, seconds: float) -> None:
        """Let time pass, reading whatever comes."""
        end = time.perf_counter() + seconds
        while ready := self._poll.poll(max(0, end - time.perf_counter())):
            for descriptor, _ in ready:
                self.spectators[descriptor].read()

    def wait_for(self, mark: bytes) -> Arrival:
        """Read until every spectator has had a whole frame that contains `mark`."""
        waiting = set(self.spectators)
        frame, first = b"", 0.0
        deadline = time.perf_counter() + PATIENCE_SECONDS
        while waiting:
            if time.perf_counter() > deadline:
                raise TimeoutError(f"{len(waiting):,} spectators never got {mark.decode()}.")
            for descriptor, _ in self._poll.poll(1):
                for text in self.spectators[descriptor].read():
                    if not frame and mark in text:
                        frame, first = text, time.perf_counter()
                    if text == frame:
                        waiting.discard(descriptor)
        return Arrival(frame, first, time.perf_counter())
