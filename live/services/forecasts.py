"""Shares the worker among the simulations that have been asked for, and tells the watchers.

The one that has had the least time gets the next slice. One that has had to share, or whose race runs by the clock, does
not wait for its margin: its odds are shown before the next round is likely, with the wider margin that is true of them.
"""

import logging
import time
from collections.abc import Callable

from django.db import close_old_connections

from background.worker import Worker
from dice import simulation
from live.engine.public import view_of
from live.engine.systems import AnyPublicGame
from live.models import Forecast, Game
from live.odds import queue
from live.realtime import frames
from live.realtime.hub import hub

logger = logging.getLogger(__name__)

MOST_SECONDS = 2.5
SLICE = 0.04
"""These two are of processor time."""
HEAD_START = 0.02
"""Seconds in which the round that asked goes out first."""
PATIENCE = 2.0
"""Seconds after which a simulation that has had to share is ended, if its margin is no wider than `WIDEST`."""
WIDEST = 0.1

_worker = Worker()


class Simulation:
    """Of one game at one standing."""

    def __init__(self, view: AnyPublicGame) -> None:
        rules = view.system.rules
        self.view, self.key, self.began = view, view.odds_key, time.monotonic()
        self.sample = simulation.Sample([0] * len(view.setup.entries))
        self.shared = False
        self._stored = (
            rules.play_round.__module__,
            view.setup.options.model_dump(),
            [entry.model_dump() for entry in view.setup.entries],
            rules.dump(view.standing),
        )

    @property
    def done(self) -> bool:
        if self.sample.seconds >= MOST_SECONDS and self.sample.games >= simulation.FEWEST_GAMES:
            return True
        waited, pace = time.monotonic() - self.began, self.view.pace
        hurried = (self.shared and waited >= PATIENCE) or (pace and waited >= pace / 2)
        return self.sample.margin <= (WIDEST if hurried else simulation.MARGIN)

    def is_current(self) -> bool:
        """The database is asked, since another process may have played the round."""
        if not Game.objects.filter(pk=self.view.id, version=self.view.version).exists():
            self.view = _view(self.view.id)
        return not self.view.over and self.view.odds_key == self.key

    def play_slice(self) -> None:
        close_old_connections()
        self.sample = _worker.call(simulation.enlarged_stored, self.sample, *self._stored, SLICE)

    def show(self) -> None:
        found = Forecast(
            game_id=self.view.id, key=self.key, chances=self.sample.chances, margin=self.sample.margin
        )
        Forecast.objects.bulk_create([found], ignore_conflicts=True)
        if (view := _view(self.view.id)).odds_key == self.key:
            hub.post([view.id, view.room_id], frames.simulated_odds(view))


class Forecaster:
    def __init__(self) -> None:
        self.running: dict[str, Simulation] = {}

    def step(self) -> None:
        """Take in the games that have asked, play one slice, and show whatever is ready."""
        for game_id in list(queue.waiting):
            if game_id in self.running or len(self.running) < queue.MOST_WAITING:
                del queue.waiting[game_id]
                self._attempt(self._take_in, game_id)
        for one in self.running.values():
            one.shared |= len(self.running) > 1
        if self.running:
            self._attempt(self._play, min(self.running, key=lambda id_: self.running[id_].sample.seconds))
        for game_id in [id_ for id_, one in self.running.items() if one.done]:
            self._attempt(self._show, game_id)

    def _attempt(self, work: Callable[[str], None], game_id: str) -> None:
        try:
            work(game_id)
        except Exception as error:
            self.running.pop(game_id, None)
            close_old_connections()
            logger.info("No odds this time; the next look at the race asks again: %r", error)

    def _take_in(self, game_id: str) -> None:
        if (earlier := self.running.get(game_id)) and earlier.is_current():
            return
        self.running.pop(game_id, None)
        if (view := _view(game_id)).odds_awaited:
            self.running[game_id] = Simulation(view)

    def _play(self, game_id: str) -> None:
        if self.running[game_id].is_current():
            self.running[game_id].play_slice()
        else:
            del self.running[game_id]

    def _show(self, game_id: str) -> None:
        self.running.pop(game_id).show()


def _view(game_id: str) -> AnyPublicGame:
    return view_of(Game.objects.get(pk=game_id))


def work_through_queue() -> None:
    _worker.start()
    forecaster = Forecaster()
    while queue.added.wait():
        time.sleep(HEAD_START)
        queue.added.clear()
        while queue.waiting or forecaster.running:
            forecaster.step()
        close_old_connections()
