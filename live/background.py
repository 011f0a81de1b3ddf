"""The work that runs beside requests in a server process: the hub, and the clock."""

from collections.abc import Callable
from contextlib import suppress

from channels.db import database_sync_to_async
from django.utils import timezone

from live import forecaster, play
from live.chat import courier
from live.errors import Stale
from live.hub import hub
from live.models import Game

TICK_SECONDS = 0.25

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
    for game_id in (
        Game.objects.filter(due_at__lte=timezone.now()).order_by("due_at").values_list("id", flat=True)
    ):
        with suppress(Stale):
            play.tick(game_id=game_id)


every(TICK_SECONDS, play_due_games)
every(TICK_SECONDS, courier.dispatch)
every(3600, courier.prune)
