"""A game's clock: its pace, its riders' time limit, and doing what falls due."""

from django.utils import timezone

from dice.errors import Refused
from live import access
from live.access import Actor
from live.changes import changing
from live.errors import Stale
from live.models import Game

ROUND_SECONDS = (1, 24 * 3600)
CHOICE_SECONDS = (5, 14 * 24 * 3600)


def limit_choices(*, game_id: str, actor: Actor, seconds: int | None) -> Game:
    """Set how long riders have to choose before the defaults are taken."""
    least, most = CHOICE_SECONDS
    with changing(game_id) as table:
        access.require_host(table.game, actor)
        if seconds is not None and not least <= seconds <= most:
            raise Refused(f"A time limit is from {least} seconds to {most // 86400} days.", field="seconds")
        table.game.choice_seconds = seconds
        table.restart_clock()
    return table.game


def set_pace(*, game_id: str, actor: Actor, seconds: int | None) -> Game:
    """Have the clock play a round every so many seconds, or with None pause it."""
    with changing(game_id) as table:
        game = table.game
        access.require_lead(game, actor)
        table.refuse_if_over()
        if seconds is not None:
            check_pace(seconds, sealed=bool(game.seed))
        game.paused, game.round_seconds = seconds is None, seconds or game.round_seconds
        table.restart_clock()
    return game


def check_pace(seconds: int, *, sealed: bool) -> None:
    least, most = ROUND_SECONDS
    if not sealed:
        raise Refused("Typed dice need someone to type them, so they cannot run by the clock.")
    if not least <= seconds <= most:
        raise Refused(f"A round takes from {least} second to {most // 3600} hours.", field="round_seconds")


def tick(*, game_id: str) -> None:
    """Do what has fallen due. Of several processes that try, the first does it and the rest find it stale."""
    with changing(game_id) as table:
        if not table.game.due_at or table.game.due_at > timezone.now():
            raise Stale("Nothing is due.")
        table.game.due_at = None
        table.take_open_defaults()
        table.carry_on(go=bool(table.game.pace))
