"""Stock Channels, as its tutorial has it: every spectator in one group, and a view that calls `group_send`.

It has no middleware, database or template. `PUT /frame` stores a frame, and `POST /send` sends it.
"""

import os
import time
from typing import Any

from channels.generic.websocket import AsyncWebsocketConsumer
from channels.layers import get_channel_layer
from channels.routing import ProtocolTypeRouter
from django.conf import settings
from django.core.asgi import get_asgi_application
from django.http import HttpRequest, JsonResponse
from django.urls import path

GROUP = "race"
stored = {"text": ""}


class Spectator(AsyncWebsocketConsumer):
    async def connect(self) -> None:
        await self.channel_layer.group_add(GROUP, self.channel_name)
        await self.accept()

    async def disconnect(self, code: int) -> None:
        await self.channel_layer.group_discard(GROUP, self.channel_name)

    async def frame(self, event: dict[str, Any]) -> None:
        await self.send(event["text"])


async def store(request: HttpRequest) -> JsonResponse:
    stored["text"] = request.body.decode()
    return JsonResponse({})


async def send(request: HttpRequest) -> JsonResponse:
    layer = get_channel_layer()
    assert layer is not None
    began = time.time()
    await layer.group_send(GROUP, {"type": "frame", **stored})
    return JsonResponse({"began": began})


def trivial(request: HttpRequest) -> JsonResponse:
    return JsonResponse({})


urlpatterns = [path("frame", store), path("send", send), path("trivial", trivial)]

settings.configure(
    ALLOWED_HOSTS=["127.0.0.1"],
    ROOT_URLCONF=__name__,
    CHANNEL_LAYERS={
        "default": {
            "BACKEND": "channels_redis.pubsub.RedisPubSubChannelLayer",
            "CONFIG": {"hosts": [os.environ["REDIS_URL"]]},
        }
    },
)
application = ProtocolTypeRouter({"http": get_asgi_application(), "websocket": Spectator.as_asgi()})
