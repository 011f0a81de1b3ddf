"""Many spectators in one thread: raw sockets, epoll, and no more of RFC 6455 than a listener needs.

A frame's arrival is the kernel's timestamp on the spectator's socket, so a slow reader here adds nothing to it.
All times are by `time.time`, which is the clock of those timestamps.
"""

import select
import socket
import struct
import time
import zlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Self

from benchmarks.machine import HOST

TEXT, CLOSE, PING, PONG = 0x1, 0x8, 0x9, 0xA
DEFLATED = 0x40
SO_TIMESTAMPNS = 35
TIMESPEC = struct.Struct("ll")
RESET = struct.pack("ii", 1, 0)
JOINING_AT_ONCE = 200
PATIENCE_SECONDS = 120
HANDSHAKE = (
    "GET {path} HTTP/1.1\r\nHost: {host}:{port}\r\nConnection: Upgrade\r\nPragma: no-cache\r\n"
    "Cache-Control: no-cache\r\nUser-Agent: Mozilla/5.0 (X11; Linux x86_64) AppleWebKit/537.36 "
    "(KHTML, like Gecko) Chrome/140.0.0.0 Safari/537.36\r\nUpgrade: websocket\r\n"
    "Origin: http://{host}:{port}\r\nSec-WebSocket-Version: 13\r\n"
    "Accept-Encoding: gzip, deflate, br, zstd\r\nAccept-Language: en-GB,en;q=0.9\r\n"
    "Sec-WebSocket-Key: dGhlIHNhbXBsZSBub25jZQ==\r\n"
    "Sec-WebSocket-Extensions: permessage-deflate; client_max_window_bits\r\n\r\n"
)
"""What a browser sends. A server that keeps the headers pays for them in memory."""


@dataclass(frozen=True)
class Arrival:
    frame: bytes
    first: float
    last: float
    """When the whole frame had reached the first socket, and the last."""
    read: float
    """When this process had read the last copy."""
    wire: int
    """The frame's size as it was sent."""


@lru_cache(64)
def _inflated(payload: bytes, previous: bytes) -> bytes:
    """The product refers no further back than the message before. All get the same, so it is inflated once."""
    return zlib.decompressobj(-15, zdict=previous).decompress(payload + b"\0\0\xff\xff")


class Spectator:
    __slots__ = ("arrived", "open", "path", "rest", "socket", "window", "wire")

    def __init__(self, port: int, path: str) -> None:
        self.path, self.rest, self.open, self.arrived = path, b"", False, 0.0
        self.window, self.wire = b"", 0
        self.socket = socket.socket(type=socket.SOCK_STREAM | socket.SOCK_NONBLOCK)
        self.socket.setsockopt(socket.SOL_SOCKET, SO_TIMESTAMPNS, 1)
        self.socket.connect_ex((HOST, port))

    def say(self, opcode: int, payload: bytes) -> None:
        # A mask of zeros leaves the payload as it is.
        self.socket.send(bytes([0x80 | opcode, 0x80 | len(payload), 0, 0, 0, 0]) + payload)

    def read(self) -> list[bytes]:
        """The text frames that one read completes. Pings are answered."""
        data, stamps, _, _ = self.socket.recvmsg(32768, 64)
        if not data:
            raise ConnectionError("The server dropped a spectator.")
        # The kernel takes a moment to start stamping, after the first socket has asked it to.
        seconds, nanoseconds = TIMESPEC.unpack(stamps[0][2]) if stamps else (0, time.time_ns())
        self.arrived = seconds + nanoseconds / 1e9
        data = self.rest + data
        if not self.open:
            head, ended, after = data.partition(b"\r\n\r\n")
            if not ended:
                self.rest = data
                return []
            if not head.startswith(b"HTTP/1.1 101"):
                raise ConnectionError(f"The server refused a spectator: {head.splitlines()[0].decode()}")
            self.open, data = True, after
        texts, at = [], 0
        while len(data) - at >= 2:
            start, size = at + 2, data[at + 1]
            if size >= 126:
                start += 2 if size == 126 else 8
                size = int.from_bytes(data[at + 2 : start])
            if start + size > len(data):
                break
            opcode, payload = data[at] & 0xF, data[start : start + size]
            self.wire = start + size - at
            if data[at] & DEFLATED:
                self.window = payload = _inflated(payload, self.window)
            if opcode == PING:
                self.say(PONG, payload)
            elif opcode == CLOSE:
                raise ConnectionError("The server closed a spectator's socket.")
            elif size > 1 and payload[0] != 0x30:
                texts.append(payload)
            else:  # Engine.IO's ping is "2", and its greeting begins with "0".
                self.say(TEXT, b"3" if size == 1 else b"40")
            at = start + size
        self.rest = data[at:]
        return texts


class Crowd:
    def __init__(self, port: int) -> None:
        self.port = port
        self.spectators: dict[int, Spectator] = {}
        self.retries = 0
        self._poll = select.epoll()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.leave(len(self.spectators))
        self._poll.close()

    def join(self, paths: Sequence[str], greeting: bytes | None, at_once: int = JOINING_AT_ONCE) -> float:
        """Connect one spectator to each path, and give the time when the last was in.

        It is in once it has a frame that contains `greeting`, or with None once its handshake is answered.
        One that is turned away tries again, as a page does.
        """
        queue, joining, last = list(paths), set[int](), 0.0
        deadline = time.time() + PATIENCE_SECONDS
        while queue or joining:
            if time.time() > deadline:
                raise TimeoutError(f"{len(queue) + len(joining):,} spectators never got in.")
            for _ in range(min(len(queue), at_once - len(joining), JOINING_AT_ONCE)):
                spectator = Spectator(self.port, queue.pop())
                self.spectators[descriptor := spectator.socket.fileno()] = spectator
                self._poll.register(descriptor, select.EPOLLOUT)
                joining.add(descriptor)
            for descriptor, events in self._poll.poll(0 if queue and len(joining) < at_once else 1):
                spectator = self.spectators[descriptor]
                try:
                    if events & select.EPOLLOUT:
                        request = HANDSHAKE.format(path=spectator.path, host=HOST, port=self.port)
                        spectator.socket.send(request.encode())
                        self._poll.modify(descriptor, select.EPOLLIN)
                        continue
                    texts = spectator.read()
                except OSError:
                    if descriptor not in joining:
                        raise
                    self.retries += 1
                    joining.remove(descriptor)
                    queue.append(spectator.path)
                    self.spectators.pop(descriptor).socket.close()
                    continue
                if descriptor in joining and (
                    any(greeting in text for text in texts) if greeting else spectator.open
                ):
                    joining.remove(descriptor)
                    last = max(last, spectator.arrived)
        return last

    def leave(self, count: int) -> None:
        """The spectators who have been here longest go: half close their sockets, and half reset them."""
        for number, descriptor in enumerate(list(self.spectators)[:count]):
            connection = self.spectators.pop(descriptor).socket
            if number % 2:
                connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, RESET)
            connection.close()

    def hear(self, seconds: float) -> Iterator[tuple[Spectator, bytes]]:
        """The frames that are waiting, or the first to come within so many seconds."""
        for descriptor, _ in self._poll.poll(max(0, seconds)):
            spectator = self.spectators[descriptor]
            for text in spectator.read():
                yield spectator, text

    def idle(self, seconds: float) -> None:
        """Let time pass, reading whatever comes."""
        end = time.time() + seconds
        while (left := end - time.time()) > 0:
            for _ in self.hear(left):
                pass

    def wait_for(self, wanted: Callable[[bytes], bool]) -> Arrival:
        """Read until every spectator has had the first frame that is wanted, byte for byte."""
        frame, wire, times = b"", 0, dict[Spectator, float]()
        deadline = time.time() + PATIENCE_SECONDS
        while len(times) < len(self.spectators):
            if time.time() > deadline:
                raise TimeoutError(f"{len(self.spectators) - len(times):,} spectators never got the frame.")
            for spectator, text in self.hear(1):
                if not frame and wanted(text):
                    frame, wire = text, spectator.wire
                if text == frame:
                    times[spectator] = spectator.arrived
            # In batches: a reader asleep in epoll makes the sender pay to wake it, which a network would not.
            time.sleep(0.001)
        read = time.time()
        return Arrival(frame, min(times.values()), max(times.values()), read, wire)
