"""Runs daphne for `homestretch serve`."""

import asyncio
import signal
import sys
from collections.abc import Callable
from importlib import import_module
from typing import Any

from daphne.endpoints import build_endpoint_description_strings
from daphne.server import Server
from django.conf import settings

from background import scheduler
from homestretch.server import insides, startup
from homestretch.server.admission import Admission, most_connections
from homestretch.server.asgi import Application
from homestretch.server.garbage import Collector
from homestretch.server.listeners import BACKLOG, ExtraListeners

HANDSHAKE_SECONDS = 20
"""A game's first spectator waits for the database, which may take longer than daphne's 5 seconds."""


def run(
    application: Application, host: str, port: int, *, when_ready: Callable[[ExtraListeners], None]
) -> None:
    insides.check(insides.NO_FALLBACK, otherwise="Backups, sharing or signing in may fail")
    import_module(settings.ROOT_URLCONF)  # Every view. Django would leave this to the first visitor.

    def ready() -> None:
        admission = Admission(server.http_factory, most_connections())
        loop = asyncio.get_event_loop()
        loop.call_soon(_leave_children_to_their_owners)
        loop.call_soon(startup.start)
        loop.call_soon(scheduler.repeat, 1, Collector().collect_if_grown)
        when_ready(ExtraListeners(server.http_factory, admission))

    endpoint = f"{build_endpoint_description_strings(host=host, port=port)[0]}:backlog={BACKLOG}"
    server = _server_class()(
        application,
        endpoints=[endpoint],
        ready_callable=ready,
        websocket_timeout=-1,
        websocket_handshake_timeout=HANDSHAKE_SECONDS,
    )
    server.run()


def _server_class() -> Any:
    loss = "Serving through plain ASGI, which is slower and does not limit what clients send"
    if not insides.check(insides.DAPHNE, otherwise=loss):
        return Server
    from homestretch.server.daphne_server import HomestretchServer  # Its imports are among those insides.

    return HomestretchServer


def _leave_children_to_their_owners() -> None:
    """Twisted catches SIGCHLD for processes of its own, and has none here. Its handler would outlive the
    reactor, and a child that ends as Python exits could trip it too late, which prints a traceback."""
    if sys.platform != "win32":
        signal.signal(signal.SIGCHLD, signal.SIG_DFL)
