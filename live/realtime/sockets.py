"""The sockets that spectators and bots listen on. They carry the public view, so they ask for no identity."""

from typing import Any

from channels.generic.websocket import AsyncWebsocketConsumer
from django.db import InterfaceError, OperationalError
from django.urls import re_path

from dice.errors import Refused
from live.realtime.fast_send import AsgiSender, DirectSender, ThreadlessConsumer, attach
from live.realtime.hub import hub

LISTEN_ONLY = 4003


class Spectator(ThreadlessConsumer):
    channel_layer_alias = None  # type: ignore[assignment]
    sender: DirectSender | AsgiSender | None = None

    async def connect(self) -> None:
        route = self.scope["url_route"]["kwargs"]
        try:
            watchers = await hub.watchers(route["watched"])
        except (InterfaceError, OperationalError, Refused):
            watchers = (
                None  # The page tries again. A traceback for every try would bury the hub's one warning.
            )
        if watchers is None:
            await self.close()
            return
        await self.accept()
        self.sender = attach(watchers.audiences[route["audience"]], self.scope, self.send)

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        if self.sender:
            await self.disconnect(LISTEN_ONLY)
            await self.close(LISTEN_ONLY)

    async def disconnect(self, code: int) -> None:
        if self.sender:
            self.sender.close()
            self.sender = None


class UnknownAddress(AsyncWebsocketConsumer):
    channel_layer_alias = None  # type: ignore[assignment]

    async def connect(self) -> None:
        await self.close()


routes: list[Any] = [
    re_path(r"^ws/(?P<watched>[0-9a-z]{20})/(?P<audience>page|json)/$", Spectator.as_asgi()),  # type: ignore[arg-type]
    re_path("", UnknownAddress.as_asgi()),  # type: ignore[arg-type]
]
