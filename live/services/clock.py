"""A game's clock: its pace, its riders' time limit, and doing what falls due."""

from contextlib import suppress
from datetime import timedelta

from django.utils import timezone

from background import scheduler
from clubs.access import Actor
from dice.errors import Refused
from live import access
from live.engine.changes import changing
from live.errors import Stale
from live.models import Game

ROUND_SECONDS = (1, 24 * 3600)
CHOICE_SECONDS = (5, 14 * 24 * 3600)
RETRY = timedelta(seconds=10)


def limit_choices(*, game_id: str, actor: Actor, seconds: int | None) -> Game:
    """Set how long riders have to choose before the defaults are taken."""
    least, most = CHOICE_SECONDS
    with changing(game_id) as session:
        access.require_host(session.game, actor)
        if seconds is not None and not least <= seconds <= most:
            raise Refused(f"A time limit is from {least} seconds to {most // 86400} days.", field="seconds")
        session.game.choice_seconds = seconds
        session.restart_clock()
    return session.game


def set_pace(*, game_id: str, actor: Actor, seconds: int | None) -> Game:
    """Have the clock play a round every so many seconds, or with None pause it."""
    with changing(game_id) as session:
        game = session.game
        access.require_lead(game, actor, rider_leads=session.system.rider_leads)
        session.refuse_unless_playable()
        if seconds is not None:
            check_pace(seconds, sealed=bool(game.seed))
        game.paused, game.round_seconds = seconds is None, seconds or game.round_seconds
        session.restart_clock()
    return game


def check_pace(seconds: int, *, sealed: bool) -> None:
    least, most = ROUND_SECONDS
    if not sealed:
        raise Refused("Typed dice need someone to type them, so they cannot run by the clock.")
    if not least <= seconds <= most:
        raise Refused(f"A round takes from {least} second to {most // 3600} hours.", field="round_seconds")


def tick(*, game_id: str) -> None:
    """Do what has fallen due. Of several processes that try, the first does it and the rest find it stale."""
    with changing(game_id) as session:
        if not session.game.due_at or session.game.due_at > timezone.now():
            raise Stale("Nothing is due.")
        session.game.due_at = None
        session.close_betting()
        session.answer_for_sleepers()
        session.carry_on(go=bool(session.game.pace))


def play_due_games() -> None:
    def play(game_id: str) -> None:
        with suppress(Stale):
            tick(game_id=game_id)

    due = Game.objects.filter(due_at__lte=timezone.now())
    scheduler.work_through(
        due.order_by("due_at").values_list("id", flat=True),
        play,
        lambda game_id: due.filter(pk=game_id).update(due_at=timezone.now() + RETRY),
    )
