import asyncio
import logging

from asgiref.sync import sync_to_async
from channels.layers import get_channel_layer
from django.db import connection, transaction
from django.http import HttpRequest, HttpResponse, JsonResponse

logger = logging.getLogger(__name__)


@sync_to_async
def _ask_database() -> None:
    # On SQLite a transaction takes the lock for writing, which another program may be holding.
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute("SELECT 1")


async def _ask_layer() -> None:
    layer = get_channel_layer()
    assert layer is not None
    await asyncio.wait_for(layer.group_send("health", {"type": "health"}), timeout=3)


async def health(request: HttpRequest) -> HttpResponse:
    answers = {}
    for part, ask in (("database", _ask_database), ("channel_layer", _ask_layer)):
        try:
            await ask()
            answers[part] = "ok"
        except Exception as error:
            logger.warning("The %s does not answer: %s", part, error)
            answers[part] = "down"
    return JsonResponse(answers, status=503 if "down" in answers.values() else 200)
