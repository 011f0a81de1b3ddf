"""Daphne's server, changed to hold a large crowd without stalling, and to stop without losing an answer."""

import asyncio
import weakref
from collections import deque
from collections.abc import Callable
from functools import partial
from typing import Any

from daphne.server import Server
from twisted.internet.defer import Deferred

from background import scheduler
from homestretch.server import queues
from homestretch.server.http_protocol import LimitedRequest, limited_channel
from homestretch.server.shared_pages import DOOR
from homestretch.server.socket_protocol import ListenerProtocol
from live.realtime.fast_send import PROTOCOL

CHECK_SECONDS, CHECKED_AT_ONCE = 10, 10
"""Every connection is looked at about once in so many seconds, so many at a time."""
ACCEPTED_AT_ONCE = 8
MOST_QUEUED = 1 << 20
LAST_REQUESTS_SECONDS = 10


class HomestretchServer(Server):  # type: ignore[misc]
    connections: dict[Any, dict[str, Any]]
    stopping = False

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.unchecked: deque[weakref.ref[Any]] = deque()
        self.ending: set[Any] = set()

    def create_application(self, protocol: Any, scope: dict[str, Any]) -> Any:
        if scope["type"] == "websocket":
            scope["extensions"] = {PROTOCOL: protocol}
        queue = super().create_application(protocol, scope)
        self.connections[protocol]["application_instance"].add_done_callback(partial(self._ended, protocol))
        return queue

    def protocol_disconnected(self, protocol: Any) -> None:
        if protocol in self.connections:
            super().protocol_disconnected(protocol)
            self._ended(protocol, self.connections[protocol].get("application_instance"))

    def _ended(self, protocol: Any, task: asyncio.Future[None] | None) -> None:
        """Forget at once a connection that has ended cleanly. Any other ending is for daphne's checker."""
        clean = task is None or (task.done() and not task.cancelled() and not task.exception())
        if clean and "disconnected" in self.connections.get(protocol, ()):
            del self.connections[protocol]
            self.ending.discard(protocol)
        else:
            self.ending.add(protocol)

    def application_checker(self) -> None:
        """Daphne looks at every connection each second. This shows it only those that are ending."""
        everyone, ending, self.ending = self.connections, self.ending, set()
        self.connections = {protocol: everyone.pop(protocol) for protocol in ending if protocol in everyone}
        try:
            super().application_checker()
        finally:
            self.ending.update(self.connections)
            everyone.update(self.connections)
            self.connections = everyone

    def timeout_checker(self) -> None:
        """Daphne pings all its sockets in one go, which would hold up a round. This spreads them out."""
        pause = min(1, CHECK_SECONDS * CHECKED_AT_ONCE / (len(self.connections) + 1))
        asyncio.get_running_loop().call_later(pause, self.timeout_checker)
        self.unchecked = self.unchecked or deque(map(weakref.ref, self.connections))
        checked = 0
        while self.unchecked and checked < CHECKED_AT_ONCE:
            protocol: Any = self.unchecked.popleft()()
            if "disconnected" not in self.connections.get(protocol, ["disconnected"]):
                protocol.check_timeouts()
                checked += 1

    async def handle_reply(self, protocol: Any, message: dict[str, Any]) -> None:
        await super().handle_reply(protocol, message)
        # Daphne has no back-pressure, so a large download to a slow reader would all sit in memory.
        while message.get("more_body") and _queued(protocol.transport) > MOST_QUEUED:
            await asyncio.sleep(0.02)

    def listen_success(self, port: Any) -> None:
        """The first moment at which daphne's factories exist. No connection has been accepted yet."""
        self.http_factory.buildProtocol = partial(limited_channel, self.http_factory)
        ListenerProtocol.serve_for(self.ws_factory)
        self.port = port
        port.doRead = partial(_accept_a_few, port, port.doRead)
        super().listen_success(port)

    def kill_all_applications(self) -> Any:
        return Deferred.fromFuture(asyncio.create_task(self._stop_gently()))

    async def _stop_gently(self) -> None:
        """Take no more requests, and answer those in hand. Daphne would save a round and drop its answer."""
        self.stopping = True
        if hasattr(self, "port"):
            self.port.stopListening()
        requests = [
            details["application_instance"]
            for protocol, details in self.connections.items()
            if isinstance(protocol, LimitedRequest) and "application_instance" in details
        ]
        if requests:
            await asyncio.wait(requests, timeout=LAST_REQUESTS_SECONDS)
        await asyncio.sleep(0.05)  # Twisted writes the last answers on a later turn of the loop.
        # Daphne expects every connection to have an application, and one that is still sending its request has none.
        for details in self.connections.values():
            details.setdefault("application_instance", asyncio.Future())
        await super().kill_all_applications().asFuture(asyncio.get_running_loop())


def _accept_a_few(port: Any, accept: Callable[[], None]) -> None:
    """Twisted takes ever more at once, and a round would wait for them all. In a rush it takes none during a round."""
    port.numberAccepts = ACCEPTED_AT_ONCE
    accept()
    if DOOR.waiting and queues.PLAY.working:
        port.stopReading()
        scheduler.spawn(queues.give_way()).add_done_callback(
            lambda _: port.disconnecting or port.startReading()
        )


def _queued(transport: Any) -> int:
    return (
        len(transport.dataBuffer) - transport.offset + transport._tempDataLen
        if transport and transport.connected
        else 0
    )
