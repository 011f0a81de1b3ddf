"""Runs the simulations that have been asked for, one at a time, in a process of their own."""

import atexit
import logging
import multiprocessing
import signal
import sys
import threading
import time
from multiprocessing.connection import Connection

from django.db import close_old_connections

from dice import simulation
from live import frames, odds
from live.hub import hub
from live.models import Forecast, Game
from live.public import view_of

logger = logging.getLogger(__name__)

MOST_SECONDS = 2.5
HEAD_START = 0.02
"""Seconds in which the round that asked goes out first."""

_may_spawn = threading.Lock()


def start() -> None:
    # multiprocessing ends the worker at exit, after this has run. One started in its place would be cut off.
    atexit.register(_may_spawn.acquire)
    threading.Thread(target=_serve, name="forecaster", daemon=True).start()


def _worker() -> Connection:
    ours, theirs = multiprocessing.Pipe()
    process = multiprocessing.get_context("spawn").Process(target=simulation.work, args=[theirs], daemon=True)
    with _may_spawn:
        process.start()
    theirs.close()
    return ours


def _serve() -> None:
    if sys.platform != "win32":
        # A worker inherits this thread's mask, so Ctrl+C cannot break in before it is ready to ignore it.
        signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    worker = _worker()
    while odds.wished.wait():
        time.sleep(HEAD_START)
        odds.wished.clear()
        while odds.wanted:
            game_id = next(iter(odds.wanted))
            try:
                _forecast(worker, game_id, odds.wanted.pop(game_id))
            except (EOFError, OSError):
                worker = _worker()
            except Exception as error:
                logger.info("No odds this time; the next look at the race asks again: %r", error)
            finally:
                close_old_connections()


def _forecast(worker: Connection, game_id: str, wish: odds.Wish) -> None:
    if odds.stored(game_id, key=wish.key):
        return
    close_old_connections()
    rules, setup = wish.system.rules, wish.setup
    entries = [entry.model_dump() for entry in setup.entries]
    work = (
        rules.play_round.__module__,
        setup.options.model_dump(),
        entries,
        rules.dump(wish.standing),
        MOST_SECONDS,
    )
    worker.send(work)
    chances, margin = worker.recv()
    Forecast.objects.bulk_create(
        [Forecast(game_id=game_id, key=wish.key, chances=chances, margin=margin)], ignore_conflicts=True
    )
    view = view_of(Game.objects.get(pk=game_id))
    if view.odds_key == wish.key:
        hub.post(game_id, frames.simulated_odds(view))
