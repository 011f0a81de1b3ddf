"""Threads that are kept between requests. Django would start one for each, and open the database on it."""

from concurrent.futures import ThreadPoolExecutor
from typing import Any

from asgiref.sync import ThreadSensitiveContext
from django.db import connections

from homestretch.server.asgi import Application

MOST_IDLE_THREADS = 12


class KeptThreads:
    """ASGI middleware. A request that has had its turn in `queues` has a thread to itself."""

    def __init__(self, application: Application) -> None:
        self.application = application
        self.idle: list[ThreadPoolExecutor] = []

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        thread = self.idle.pop() if self.idle else ThreadPoolExecutor(max_workers=1)
        kept = False
        try:
            async with ThreadSensitiveContext(executor=thread):
                await self.application(scope, receive, send)
            if kept := len(self.idle) < MOST_IDLE_THREADS:
                self.idle.append(thread)
        finally:
            if not kept:
                thread.submit(connections.close_all)
                thread.shutdown(wait=False)
