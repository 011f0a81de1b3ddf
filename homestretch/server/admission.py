"""Keeps connections within what this system can hold. Past that, Windows would end the event loop."""

import asyncio
import logging
import selectors
import socket
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any
from weakref import WeakKeyDictionary

from twisted.internet.error import ConnectionDone
from twisted.internet.protocol import Protocol
from twisted.python.failure import Failure

from homestretch.server import busy

logger = logging.getLogger(__name__)

MOST_IN_SELECT = 480
"""Python's select() on Windows takes 512 sockets, and the server has a few of its own."""
KEPT_FOR_REQUESTS = 80
"""Spectators' sockets may not take these, so the host can always roll, and a page with no socket can poll."""
MOST_LINGERING, LINGER_SECONDS = 64, 1
IDLE_SECONDS = 1


def most_connections() -> int:
    """Raises the limit on open files as far as it goes, and leaves some for the database and the rest."""
    if sys.platform != "win32" and not issubclass(selectors.DefaultSelector, selectors.SelectSelector):
        import resource

        hard = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
        for wanted in (
            65536 if hard == resource.RLIM_INFINITY else hard,
            10240,
        ):  # macOS may refuse the first.
            with suppress(ValueError, OSError):
                resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
                break
        files = resource.getrlimit(resource.RLIMIT_NOFILE)[0]
        return files - min(files // 2, 256)
    return MOST_IN_SELECT


class Admission:
    def __init__(self, factory: Any, most: int) -> None:
        self.most, self.most_sockets = most, most - min(KEPT_FOR_REQUESTS, most // 4)
        self.admitted: WeakKeyDictionary[Any, float] = WeakKeyDictionary()
        self.lingering, self.warned = 0, False
        page = busy.page()
        head = (
            "HTTP/1.1 503 Service Unavailable\r\nContent-Type: text/html; charset=utf-8\r\nRetry-After: 10\r\n"
            f"Refresh: 10\r\nCache-Control: no-store\r\nConnection: close\r\nContent-Length: {len(page)}\r\n\r\n"
        )
        self.refusal = head.encode() + page
        build = factory.buildProtocol
        factory.buildProtocol = lambda address: Newcomer(self, partial(build, address))

    def connections(self) -> list[Any]:
        return [transport for transport in self.admitted if transport.connected]

    def count(self) -> int:
        """When room is short, it first closes the connections that browsers keep open in case they need them."""
        if len(self.admitted) >= self.most_sockets:
            long_ago = time.monotonic() - IDLE_SECONDS
            for transport, since in list(self.admitted.items()):
                if not transport.connected:
                    del self.admitted[transport]
                elif since < long_ago and _is_idle(transport.protocol):
                    transport.loseConnection()
        return len(self.admitted)

    def turn_away(self, transport: Any) -> None:
        """Without the event loop's help, since that is what has no room."""
        if not self.warned:
            self.warned = True
            logger.warning(
                "Newcomers are being turned away: this system holds %s live pages.", self.most_sockets
            )
        self.admitted.pop(transport, None)
        transport.stopReading()
        with suppress(OSError):
            transport.getHandle().send(self.refusal)
            transport.getHandle().shutdown(socket.SHUT_WR)
        # Closing before the request has been read would reset the connection, and the answer could be lost.
        self.lingering += 1
        delay = LINGER_SECONDS if self.lingering <= MOST_LINGERING else 0
        asyncio.get_running_loop().call_later(delay, self._close, transport)

    def _close(self, transport: Any) -> None:
        self.lingering -= 1
        if transport.connected:
            with suppress(OSError):
                transport.getHandle().recv(1 << 16)
            transport.connectionLost(Failure(ConnectionDone()))  # type: ignore[no-untyped-call]


class Newcomer(Protocol):
    """A connection until it is handed to daphne. When room is short, that waits until it says what it wants."""

    def __init__(self, admission: Admission, build: Callable[[], Any]) -> None:
        self.admission, self.build = admission, build

    def connectionMade(self) -> None:
        if (count := self.admission.count()) >= self.admission.most:
            self.admission.turn_away(self.transport)
            return
        self.admission.admitted[self.transport] = time.monotonic()
        if count < self.admission.most_sockets:
            self._hand_over()

    def dataReceived(self, data: bytes) -> None:
        if b"\nupgrade: websocket" in data.lower() and self.admission.count() > self.admission.most_sockets:
            self.admission.turn_away(self.transport)
        else:
            self._hand_over().dataReceived(data)

    def _hand_over(self) -> Any:
        transport: Any = self.transport
        transport.protocol = self.build()
        transport.protocol.makeConnection(transport)
        return transport.protocol


def _is_idle(protocol: Any) -> bool:
    channel = getattr(protocol, "_channel", protocol)
    return isinstance(protocol, Newcomer) or getattr(channel, "requests", None) == []
