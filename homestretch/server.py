"""Daphne, set up for many spectators, with the hub's background work on its event loop."""

import asyncio
import signal
import sys
import weakref
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from importlib import import_module
from typing import Any

from daphne.endpoints import build_endpoint_description_strings
from daphne.server import Server, twisted_loop
from django.conf import settings
from twisted.internet.defer import Deferred

from background import scheduler
from homestretch.asgi import application
from homestretch.garbage import Collector
from homestretch.protocols import LimitedRequest, ListenerProtocol, limited_channel
from live.realtime.fast_send import PROTOCOL
from live.realtime.hub import hub

BACKLOG = 4096
CHECK_SECONDS, CHECKED_AT_ONCE = 10, 10
"""Every connection is looked at about once in so many seconds, so many at a time."""
MOST_QUEUED = 1 << 20
HANDSHAKE_SECONDS = 20
"""A game's first spectator waits for the database, which may take longer than daphne's 5 seconds."""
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
        elif settings.SECURE_SSL_REDIRECT:
            scope["scheme"] = (
                "https"  # For a proxy that does not say. Taking it for http would redirect for ever.
            )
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
        twisted_loop.call_later(pause, self.timeout_checker)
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
        self.port = port
        super().listen_success(port)

    def kill_all_applications(self) -> Any:
        return Deferred.fromFuture(twisted_loop.create_task(self._stop_gently()))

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
            details.setdefault("application_instance", twisted_loop.create_future())
        await super().kill_all_applications().asFuture(twisted_loop)


def _queued(transport: Any) -> int:
    return (
        len(transport.dataBuffer) - transport.offset + transport._tempDataLen
        if transport and transport.connected
        else 0
    )


def run(host: str, port: int, *, when_ready: Callable[[], None]) -> None:
    _raise_open_file_limit()
    import_module(settings.ROOT_URLCONF)  # Every view. Django would leave this to the first visitor.

    def ready() -> None:
        server.http_factory.buildProtocol = partial(limited_channel, server.http_factory)
        ListenerProtocol.serve_for(server.ws_factory)
        twisted_loop.call_soon(_leave_children_to_their_owners)
        twisted_loop.call_soon(scheduler.start)
        twisted_loop.call_soon(hub.start)
        twisted_loop.call_soon(scheduler.repeat, 1, Collector().collect_if_grown)
        when_ready()

    endpoint = f"{build_endpoint_description_strings(host=host, port=port)[0]}:backlog={BACKLOG}"
    server = HomestretchServer(
        application,
        endpoints=[endpoint],
        ready_callable=ready,
        websocket_timeout=-1,
        websocket_handshake_timeout=HANDSHAKE_SECONDS,
    )
    server.run()


def _leave_children_to_their_owners() -> None:
    """Twisted catches SIGCHLD for processes of its own, and has none here. Its handler would outlive the
    reactor, and a child that ends as Python exits could trip it too late, which prints a traceback."""
    if sys.platform != "win32":
        signal.signal(signal.SIGCHLD, signal.SIG_DFL)


def _raise_open_file_limit() -> None:
    if sys.platform != "win32":
        import resource

        hard = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
        with suppress(ValueError, OSError):
            resource.setrlimit(
                resource.RLIMIT_NOFILE, (65536 if hard == resource.RLIM_INFINITY else hard, hard)
            )
