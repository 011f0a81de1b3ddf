"""Starts the work beside requests under any ASGI server, so that a timed race does not wait for a visitor."""

import sys
from functools import cache
from typing import Any, cast

from background import scheduler
from homestretch import schedule
from homestretch.server import database
from homestretch.server.asgi import Application
from live.realtime.hub import hub


@cache
def _prepare() -> None:
    database.limit_waits()
    schedule.register()


def start() -> None:
    _prepare()
    hub.start()
    scheduler.start()


async def lifespan(scope: Any, receive: Any, send: Any) -> None:
    await receive()
    start()
    await send({"type": "lifespan.startup.complete"})
    await receive()
    await send({"type": "lifespan.shutdown.complete"})


def start_with_daphne() -> None:
    """Daphne has no lifespan. It loads the application before it runs Twisted's reactor."""
    if "daphne.server" in sys.modules:
        from twisted.internet import reactor

        cast(Any, reactor).callLater(0, start)


def started_by_first_request(application: Application) -> Application:
    """For any other server that has no lifespan."""

    async def starting(scope: Any, receive: Any, send: Any) -> None:
        start()
        await application(scope, receive, send)

    return starting
