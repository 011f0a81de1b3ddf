"""Runs the simulations that have been asked for, one at a time, and tells the watchers."""

import logging
import time

from django.db import close_old_connections

from background.worker import Worker
from dice import simulation
from live.engine.public import view_of
from live.models import Forecast, Game
from live.odds import queue
from live.realtime import frames
from live.realtime.hub import hub

logger = logging.getLogger(__name__)

MOST_SECONDS = 2.5
HEAD_START = 0.02
"""Seconds in which the round that asked goes out first."""

_worker = Worker()


def work_through_queue() -> None:
    _worker.start()
    while queue.added.wait():
        time.sleep(HEAD_START)
        queue.added.clear()
        while queue.waiting:
            del queue.waiting[game_id := next(iter(queue.waiting))]
            try:
                _forecast(game_id)
            except Exception as error:
                logger.info("No odds this time; the next look at the race asks again: %r", error)
            finally:
                close_old_connections()


def _forecast(game_id: str) -> None:
    view = view_of(Game.objects.get(pk=game_id))
    if not view.odds_awaited:
        return
    close_old_connections()
    rules, key = view.system.rules, view.odds_key
    chances, margin = _worker.call(
        simulation.estimate_stored,
        rules.play_round.__module__,
        view.setup.options.model_dump(),
        [entry.model_dump() for entry in view.setup.entries],
        rules.dump(view.standing),
        MOST_SECONDS,
    )
    Forecast.objects.bulk_create(
        [Forecast(game_id=game_id, key=key, chances=chances, margin=margin)], ignore_conflicts=True
    )
    view = view_of(Game.objects.get(pk=game_id))
    if view.odds_key == key:
        hub.post([game_id, view.room_id], frames.simulated_odds(view))
