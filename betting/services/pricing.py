"""Prices for the races whose chances have to be simulated. The one that has had the least time gets the next slice."""

from collections import Counter

from django.db import close_old_connections

from background import scheduler
from background.worker import Worker
from betting.prices import PLACES, prices_from
from dice.simulation import Placings, more_placings_stored
from live.engine.changes import changing
from live.models import Game
from live.services import rooms
from races.systems import RACING_SYSTEMS

FEWEST_RACES, MOST_RACES = 7_500, 40_000
"""With the fewest, the longest price of 20 is within about a tenth of the truth, 19 times in 20."""
ENOUGH_SECONDS, SLICE = 4.0, 0.25
"""Of processor time."""
SLICES_AT_A_TIME = 16
"""A server that is stopping waits for them."""

_worker = Worker()
_samples: dict[tuple[str, int], Placings] = {}
"""By a race's id and edition."""


def price_due_races() -> None:
    due = Game.objects.filter(bets_open=True, betting__prices=None).order_by("created_at")
    for _ in range(SLICES_AT_A_TIME):
        keys = list(due.values_list("pk", "edition"))
        for gone in _samples.keys() - keys:
            del _samples[gone]
        if not keys:
            return
        game_id, edition = min(keys, key=lambda key: _samples.setdefault(key, Placings(Counter())).seconds)
        scheduler.work_through(due.filter(pk=game_id, edition=edition), _play_slice, _offer_nothing)


def _play_slice(game: Game) -> None:
    close_old_connections()
    key, module = (game.id, game.edition), RACING_SYSTEMS[game.system].rules.play_round.__module__
    _samples[key] = found = _worker.call(
        more_placings_stored, _samples[key], module, game.options, game.entries, SLICE, MOST_RACES
    )
    if found.games >= (FEWEST_RACES if found.seconds >= ENOUGH_SECONDS else MOST_RACES):
        set_prices(game, {kind: found.chances(len(game.entries), most) for kind, most in PLACES.items()})


def _offer_nothing(game: Game) -> None:
    set_prices(game, dict.fromkeys(PLACES, [0.0] * len(game.entries)))


def set_prices(game: Game, chances: dict[str, list[float]]) -> None:
    """Unless its field has changed meanwhile, or another process got there first."""
    with changing(game.id) as session:
        now = session.game
        if now.bets_open and now.edition == game.edition and not now.betting["prices"]:
            rooms.changed(now.room_id)
            now.betting = now.betting | {"prices": prices_from(chances, len(now.entries), exact=False)}
            session.restart_clock()
