"""Daphne, set up for many spectators, with the hub's background work on its event loop."""

import gc
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from daphne.endpoints import build_endpoint_description_strings
from daphne.server import Server, twisted_loop

from homestretch.asgi import application
from live import background
from live.wire import PROTOCOL

BACKLOG = 4096


class HomestretchServer(Server):  # type: ignore[misc]
    def create_application(self, protocol: Any, scope: dict[str, Any]) -> Any:
        if scope["type"] == "websocket":
            scope["extensions"] = {PROTOCOL: protocol}
        return super().create_application(protocol, scope)


def run(host: str, port: int, *, when_ready: Callable[[], None]) -> None:
    _raise_open_file_limit()

    def ready() -> None:
        twisted_loop.call_soon(background.start)
        gc.freeze()  # What start-up loaded lives for ever, so collections need not walk it.
        when_ready()

    endpoint = f"{build_endpoint_description_strings(host=host, port=port)[0]}:backlog={BACKLOG}"
    HomestretchServer(application, endpoints=[endpoint], ready_callable=ready).run()


def _raise_open_file_limit() -> None:
    if sys.platform != "win32":
        import resource

        hard = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
        with suppress(ValueError, OSError):
            resource.setrlimit(
                resource.RLIMIT_NOFILE, (65536 if hard == resource.RLIM_INFINITY else hard, hard)
            )
