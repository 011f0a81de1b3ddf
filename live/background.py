"""The work that runs beside requests in a server process: the hub, and the clock."""

import logging
from collections.abc import Callable
from datetime import timedelta

from channels.db import database_sync_to_async
from django.core.management import call_command
from django.utils import timezone

from live import clock, forecaster, guests
from live.chat import courier
from live.errors import Stale
from live.hub import hub
from live.models import Game

logger = logging.getLogger(__name__)

TICK_SECONDS = 0.25
RETRY = timedelta(seconds=10)

_jobs: list[tuple[float, Callable[[], None]]] = []


def every(seconds: float, job: Callable[[], None]) -> None:
    """Have the clock run a job that claims its own due rows. Each job has a thread, so none waits for another."""
    _jobs.append((seconds, job))


def start() -> None:
    hub.start()
    forecaster.start()
    for seconds, job in _jobs:
        hub.every(seconds, database_sync_to_async(job, thread_sensitive=False))


def play_due_games() -> None:
    due = Game.objects.filter(due_at__lte=timezone.now())
    for game_id in due.order_by("due_at").values_list("id", flat=True):
        try:
            clock.tick(game_id=game_id)
        except Stale:
            pass
        except Exception:
            # Left as it is, it would head the queue at every tick.
            logger.exception("The clock could not play game %s, and will try again.", game_id)
            due.filter(pk=game_id).update(due_at=timezone.now() + RETRY)


def tidy() -> None:
    guests.forget_past_hours()
    call_command("clearsessions")


every(3600, tidy)
every(TICK_SECONDS, play_due_games)
every(TICK_SECONDS, courier.dispatch)
every(3600, courier.prune)
