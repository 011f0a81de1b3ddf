"""Middleware that serves styles, scripts and pictures."""

from collections.abc import Callable

from asgiref.sync import async_to_sync, sync_to_async
from django.conf import settings
from django.http import HttpRequest, HttpResponseBase
from servestatic.middleware import ServeStaticMiddleware

type Respond = Callable[[HttpRequest], HttpResponseBase]


def static_files(get_response: Respond) -> Respond:
    """ServeStatic's middleware is async only, so only requests for its files go through it."""
    files = ServeStaticMiddleware(sync_to_async(get_response))

    def middleware(request: HttpRequest) -> HttpResponseBase:
        static = request.path_info.startswith(settings.STATIC_URL)
        respond: Respond = async_to_sync(files.__call__) if static else get_response
        return respond(request)

    return middleware
