from live.models.games import Allowance, Event, Forecast, Game, Seat
from live.models.keys import new_id, new_key
from live.models.rooms import HeldToken, Player, Room

__all__ = [
    "Allowance",
    "Event",
    "Forecast",
    "Game",
    "HeldToken",
    "Player",
    "Room",
    "Seat",
    "new_id",
    "new_key",
]
