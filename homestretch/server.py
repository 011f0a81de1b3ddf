"""Daphne, set up for many spectators, with the hub's background work on its event loop."""

import asyncio
import gc
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

from daphne.endpoints import build_endpoint_description_strings
from daphne.server import Server, twisted_loop
from django.conf import settings

from homestretch.asgi import application
from homestretch.protocols import ListenerProtocol, limited_channel
from live import background
from live.wire import PROTOCOL

BACKLOG = 4096
CHECK_SECONDS, CHECK_SLICE = 10, 0.1
"""Every connection is looked at once in the first of these, a few at each of the second."""
MOST_QUEUED = 1 << 20


class HomestretchServer(Server):  # type: ignore[misc]
    unchecked: list[Any] = []

    def create_application(self, protocol: Any, scope: dict[str, Any]) -> Any:
        if scope["type"] == "websocket":
            scope["extensions"] = {PROTOCOL: protocol}
        elif settings.SECURE_SSL_REDIRECT:
            scope["scheme"] = (
                "https"  # For a proxy that does not say. Taking it for http would redirect for ever.
            )
        return super().create_application(protocol, scope)

    def timeout_checker(self) -> None:
        """Daphne pings all its sockets in one go, which would hold up a round. This spreads them out."""
        self.unchecked = self.unchecked or list(self.connections)
        for _ in range(
            min(int(len(self.connections) * CHECK_SLICE / CHECK_SECONDS) + 1, len(self.unchecked))
        ):
            protocol = self.unchecked.pop()
            if "disconnected" not in self.connections.get(protocol, ["disconnected"]):
                protocol.check_timeouts()
        twisted_loop.call_later(CHECK_SLICE, self.timeout_checker)

    async def handle_reply(self, protocol: Any, message: dict[str, Any]) -> None:
        await super().handle_reply(protocol, message)
        # Daphne has no back-pressure, so a large download to a slow reader would all sit in memory.
        while message.get("more_body") and _queued(protocol.transport) > MOST_QUEUED:
            await asyncio.sleep(0.02)

    def kill_all_applications(self) -> Any:
        # Daphne expects every connection to have an application, and one that is still sending its request has none.
        for details in self.connections.values():
            details.setdefault("application_instance", twisted_loop.create_future())
        return super().kill_all_applications()


def _queued(transport: Any) -> int:
    return (
        len(transport.dataBuffer) - transport.offset + transport._tempDataLen
        if transport and transport.connected
        else 0
    )


def run(host: str, port: int, *, when_ready: Callable[[], None]) -> None:
    _raise_open_file_limit()

    def ready() -> None:
        server.http_factory.buildProtocol = partial(limited_channel, server.http_factory)
        server.ws_factory.protocol = ListenerProtocol
        twisted_loop.call_soon(background.start)
        gc.freeze()  # What start-up loaded lives for ever, so collections need not walk it.
        when_ready()

    endpoint = f"{build_endpoint_description_strings(host=host, port=port)[0]}:backlog={BACKLOG}"
    server = HomestretchServer(application, endpoints=[endpoint], ready_callable=ready, websocket_timeout=-1)
    server.run()


def _raise_open_file_limit() -> None:
    if sys.platform != "win32":
        import resource

        hard = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
        with suppress(ValueError, OSError):
            resource.setrlimit(
                resource.RLIMIT_NOFILE, (65536 if hard == resource.RLIM_INFINITY else hard, hard)
            )
