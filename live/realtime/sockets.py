"""The sockets that spectators and bots listen on. They carry the public view, so they ask for no identity."""

from typing import Any

from channels.consumer import get_handler_name
from channels.generic.websocket import AsyncWebsocketConsumer
from django.db import InterfaceError, OperationalError
from django.urls import re_path

from dice.errors import Refused
from live.realtime.fast_send import AsgiWire, DirectWire, attach
from live.realtime.hub import hub

LISTEN_ONLY = 4003


class Spectator(AsyncWebsocketConsumer):
    channel_layer_alias = None  # type: ignore[assignment]
    wire: DirectWire | AsgiWire | None = None

    async def dispatch(self, message: dict[str, Any]) -> None:
        # Channels would first visit a thread to tidy database connections, and this consumer has none.
        await getattr(self, get_handler_name(message))(message)

    async def connect(self) -> None:
        route = self.scope["url_route"]["kwargs"]
        try:
            watchers = await hub.watchers(route["game_id"])
        except (InterfaceError, OperationalError, Refused):
            watchers = (
                None  # The page tries again. A traceback for every try would bury the hub's one warning.
            )
        if watchers is None:
            await self.close()
            return
        await self.accept()
        self.wire = attach(watchers.audiences[route["audience"]], self.scope, self.send)

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        if self.wire:
            await self.disconnect(LISTEN_ONLY)
            await self.close(LISTEN_ONLY)

    async def disconnect(self, code: int) -> None:
        if self.wire:
            self.wire.close()
            self.wire = None


class UnknownAddress(AsyncWebsocketConsumer):
    channel_layer_alias = None  # type: ignore[assignment]

    async def connect(self) -> None:
        await self.close()


routes: list[Any] = [
    re_path(r"^ws/(?P<game_id>[0-9a-z]{20})/(?P<audience>page|json)/$", Spectator.as_asgi()),  # type: ignore[arg-type]
    re_path("", UnknownAddress.as_asgi()),  # type: ignore[arg-type]
]
