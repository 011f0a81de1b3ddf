"""The games whose odds are waiting to be simulated. `live.services.forecasts` shares its time among them."""

import threading

MOST_WAITING = 500

waiting: dict[str, None] = {}
"""Their ids, in order. A game is here once, and gets the odds of the standing that it has when it is taken in."""
added = threading.Event()


def add(game_id: str) -> None:
    if len(waiting) < MOST_WAITING:
        waiting[game_id] = None
        added.set()
