"""Django's ASGI handler, with each request's synchronous work done in one go on a thread that is kept.

Django would start a thread for each request, open the database on it, and cross to it and back for each
middleware hook. That cost more than playing a round.
"""

from collections.abc import Callable
from typing import Any

from asgiref.sync import SyncToAsync, ThreadSensitiveContext, async_to_sync, sync_to_async
from django.conf import settings
from django.core.handlers.asgi import ASGIHandler
from django.db import connections
from django.http import HttpRequest, HttpResponseBase
from servestatic.middleware import ServeStaticMiddleware

MOST_IDLE_THREADS = 8

type Respond = Callable[[HttpRequest], HttpResponseBase]


class Handler(ASGIHandler):
    def __init__(self) -> None:
        self.load_middleware(is_async=False)
        # asgiref keeps a thread for as long as its context lives. A request has one to itself, so none waits.
        self.idle: list[ThreadSensitiveContext] = []

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        context = self.idle.pop() if self.idle else ThreadSensitiveContext()
        token = SyncToAsync.thread_sensitive_context.set(context)
        kept = False
        try:
            await super().__call__(scope, receive, send)
            if kept := len(self.idle) < MOST_IDLE_THREADS:
                self.idle.append(context)
        finally:
            if not kept and (thread := SyncToAsync.context_to_thread_executor.pop(context, None)):
                thread.submit(connections.close_all)
                thread.shutdown(wait=False)
            SyncToAsync.thread_sensitive_context.reset(token)

    async def get_response_async(self, request: HttpRequest) -> HttpResponseBase:
        return await sync_to_async(self.get_response)(request)


def static_files(get_response: Respond) -> Respond:
    """ServeStatic's middleware is async only, so only requests for its files go through it."""
    files = ServeStaticMiddleware(sync_to_async(get_response))

    def middleware(request: HttpRequest) -> HttpResponseBase:
        static = request.path_info.startswith(settings.STATIC_URL)
        respond: Respond = async_to_sync(files.__call__) if static else get_response
        return respond(request)

    return middleware
