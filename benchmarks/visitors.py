"""People arriving as browsers do: the page, then its files, then the socket. It runs on asyncio, and speaks TLS."""

import asyncio
import gzip
import json
import re
import socket
import ssl
import time
from collections.abc import Awaitable, Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, NamedTuple, cast

from benchmarks.crowd import HANDSHAKE, PATIENCE_SECONDS, RESET
from benchmarks.machine import HOST

BROWSER = {
    "User-Agent": "Mozilla/5.0 (X11; Linux x86_64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/140.0.0.0",
    "Accept": "text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8",
    "Accept-Encoding": "gzip, deflate",
    "Accept-Language": "en-GB,en;q=0.9",
}
LENGTH = re.compile(rb"(?i)\r\ncontent-length: (\d+)")
SOCKET_IO_JOINS = bytes([0x81, 0x82, 0, 0, 0, 0]) + b"40"


class Reply(NamedTuple):
    status: int
    head: bytes
    body: bytes

    @property
    def content(self) -> bytes:
        return gzip.decompress(self.body) if b"content-encoding: gzip" in self.head.lower() else self.body

    @property
    def json(self) -> Any:
        return json.loads(self.content)


class Connection(asyncio.Protocol):
    def __init__(self) -> None:
        self.buffer, self.heard_at = bytearray(), 0.0
        self.arrived: asyncio.Future[None] | None = None
        self.closed = False

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self.transport = cast(asyncio.Transport, transport)

    def data_received(self, data: bytes) -> None:
        self.buffer += data
        self.heard_at = time.time()
        self._wake()

    def connection_lost(self, error: Exception | None) -> None:
        self.closed = True
        self._wake()

    def _wake(self) -> None:
        if self.arrived and not self.arrived.done():
            self.arrived.set_result(None)

    async def until(self, enough: Callable[[bytearray], object]) -> None:
        while not enough(self.buffer):
            if self.closed:
                raise ConnectionError("The server closed the connection.")
            self.arrived = asyncio.get_running_loop().create_future()
            await self.arrived

    async def ask(self, request: bytes) -> Reply:
        """A chunked body is left in its chunks."""
        self.transport.write(request)
        await self.until(lambda data: b"\r\n\r\n" in data)
        start = self.buffer.index(b"\r\n\r\n") + 4
        head, end = bytes(self.buffer[:start]), start
        if length := LENGTH.search(head):
            end += int(length[1])
            await self.until(lambda data: len(data) >= end)
        elif b"chunked" in head:
            await self.until(lambda data: data.endswith(b"\r\n0\r\n\r\n"))
            end = len(self.buffer)
        body = bytes(self.buffer[start:end])
        del self.buffer[:end]
        return Reply(int(head[9:12]), head, body)

    def close(self) -> None:
        """With a reset, so that a long run does not use up the machine's ports."""
        with suppress(OSError, AttributeError):
            self.transport.get_extra_info("socket").setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, RESET)
        self.transport.abort()


@dataclass
class Site:
    port: int
    tls: ssl.SSLContext | None = None
    listening: list[Connection] = field(default_factory=list)
    turned_away: int = 0

    async def connect(self) -> Connection:
        named = {"ssl": self.tls, "server_hostname": HOST} if self.tls else {}
        return (await asyncio.get_running_loop().create_connection(Connection, HOST, self.port, **named))[1]  # type: ignore[call-overload,no-any-return]

    def request(
        self, path: str, body: bytes | None = None, headers: Mapping[str, str] | None = None
    ) -> bytes:
        length = {} if body is None else {"Content-Length": len(body), "Content-Type": "application/json"}
        lines = {"Host": f"{HOST}:{self.port}", **BROWSER, **length, **(headers or {})}
        head = "".join(f"{name}: {value}\r\n" for name, value in lines.items())
        return f"{'GET' if body is None else 'POST'} {path} HTTP/1.1\r\n{head}\r\n".encode() + (body or b"")

    async def fetch(
        self, path: str, body: bytes | None = None, headers: Mapping[str, str] | None = None
    ) -> Reply:
        """On a connection of its own. If the server is busy it asks again, as a page does."""
        while True:
            connection = await self.connect()
            reply = await connection.ask(self.request(path, body, headers))
            connection.close()
            if b"x-busy" not in reply.head.lower():
                return reply
            self.turned_away += 1
            await asyncio.sleep(3)

    async def arrive(self, requests: Sequence[bytes], path: str) -> bool:
        """Whether it got in: it has the page and files, over one connection, and the first frame on its socket."""
        connection = await self.connect()
        for request in requests:
            if (reply := await connection.ask(request)).status != 200:
                connection.close()
                if reply.status != 503:
                    raise RuntimeError(f"A visitor was answered {reply.status}.")
                self.turned_away += 1
                return False
        connection.close()
        connection = await self.connect()
        reply = await connection.ask(HANDSHAKE.format(path=path, host=HOST, port=self.port).encode())
        if reply.status != 101:
            raise RuntimeError(f"A socket was answered {reply.status}.")
        if is_socket_io := "socket.io" in path:
            connection.transport.write(SOCKET_IO_JOINS)
        await connection.until(lambda data: b'42["frame"' in data if is_socket_io else len(data) > 500)
        connection.buffer.clear()
        self.listening.append(connection)
        return True

    def leave(self) -> None:
        while self.listening:
            self.listening.pop().close()


async def in_turn(count: int, at_once: int, work: Callable[[], Awaitable[bool]]) -> float:
    """Seconds until `work` has succeeded so many times."""
    tickets, began = iter(range(count)), time.perf_counter()

    async def one_by_one() -> None:
        for _ in tickets:
            while not await work():
                await asyncio.sleep(0.1)

    async with asyncio.timeout(PATIENCE_SECONDS):
        await asyncio.gather(*(one_by_one() for _ in range(at_once)))
    return time.perf_counter() - began


async def at_a_rate(count: int, seconds: float, work: Callable[[int], Awaitable[object]]) -> float:
    """Start so many, evenly, whether or not the earlier have ended. Gives the seconds that starting them took."""
    began = time.perf_counter()
    async with asyncio.timeout(PATIENCE_SECONDS), asyncio.TaskGroup() as group:
        for number in range(count):
            if (ahead := began + seconds * number / count - time.perf_counter()) > 0.001 or number % 10 == 0:
                await asyncio.sleep(max(ahead, 0))
            group.create_task(work(number))  # type: ignore[arg-type]
        return time.perf_counter() - began
