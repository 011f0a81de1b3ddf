"""Django's ASGI handler, with a request's middleware and view run in one visit to a thread.

Django would cross to the thread and back for each middleware hook.
"""

from asgiref.sync import sync_to_async
from django.core.handlers.asgi import ASGIHandler
from django.http import HttpRequest, HttpResponseBase

from homestretch.server import insides


class OneVisitHandler(ASGIHandler):
    def __init__(self) -> None:
        self.load_middleware(is_async=False)

    async def get_response_async(self, request: HttpRequest) -> HttpResponseBase:
        return await sync_to_async(self.get_response)(request)


def django_handler() -> ASGIHandler:
    intact = insides.check(insides.DJANGO, otherwise="Serving through plain ASGI, which is slower")
    return OneVisitHandler() if intact else ASGIHandler()
