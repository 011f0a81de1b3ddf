"""The sockets that spectators and bots listen on. They carry the public view, so they ask for no identity."""

from typing import Any

from channels.generic.websocket import AsyncWebsocketConsumer
from django.db import InterfaceError, OperationalError
from django.urls import re_path

from live.hub import hub
from live.wire import AsgiWire, DirectWire, ThreadlessConsumer, attach

LISTEN_ONLY = 4003


class Spectator(ThreadlessConsumer):
    channel_layer_alias = None  # type: ignore[assignment]
    wire: DirectWire | AsgiWire | None = None

    async def connect(self) -> None:
        route = self.scope["url_route"]["kwargs"]
        try:
            room = await hub.room(route["game_id"])
        except (InterfaceError, OperationalError):
            room = None  # The page tries again. A traceback for every try would bury the hub's one warning.
        if room is None:
            await self.close()
            return
        await self.accept()
        self.wire = attach(room.audiences[route["audience"]], self.scope, self.send)

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        if self.wire:
            await self.disconnect(LISTEN_ONLY)
            await self.close(LISTEN_ONLY)

    async def disconnect(self, code: int) -> None:
        if self.wire:
            self.wire.close()
            self.wire = None


class Nowhere(AsyncWebsocketConsumer):
    channel_layer_alias = None  # type: ignore[assignment]

    async def connect(self) -> None:
        await self.close()


routes: list[Any] = [
    re_path(r"^ws/(?P<game_id>[0-9a-z]{20})/(?P<audience>page|json)/$", Spectator.as_asgi()),  # type: ignore[arg-type]
    re_path("", Nowhere.as_asgi()),  # type: ignore[arg-type]
]
