"""Turning betting on for a room, and opening it on a race."""

from django.db import transaction
from django.shortcuts import get_object_or_404

from betting.prices import PLACES, kinds_for, prices_from
from betting.services import accounts, settling
from clubs.access import Actor
from dice.errors import Refused
from live import access
from live.engine import events
from live.engine.changes import changing
from live.engine.session import GameSession
from live.engine.state import Betting
from live.models import Game, Room
from live.selectors.rooms import games_of
from live.services import rooms
from races.systems import RACING_SYSTEMS

USUAL_SECONDS, SECONDS = 30, (5, 3600)


def _can_open(game: Game) -> bool:
    """Never on a bronc, whose price would give away its Strength, and never once it has closed for the start."""
    session = GameSession(game)
    played = session.open.begun or session.outcome.before is not None or game.undos
    opened = game.betting and not game.betting.get("turned_off")
    return game.system in RACING_SYSTEMS and not (opened or game.over or played or session.short)


def _open(game: Game, room: Room) -> None:
    accounts.top_up(room)
    game.bets_open = True
    betting = Betting(
        seconds=room.betting_seconds or USUAL_SECONDS, currency=room.club.currency if room.club else "coins"
    )
    game.betting = _priced(game, betting)


def _priced(game: Game, betting: Betting) -> dict[str, object]:
    """With exact prices where the system has them. The rest are left for `betting.services.pricing`."""
    session, starters = GameSession(game), len(game.entries)
    exact = {
        kind: RACING_SYSTEMS[game.system].exact_placings(session.setup, PLACES[kind])
        for kind in kinds_for(starters)
    }
    chances = {kind: found for kind, found in exact.items() if found}
    betting.exact = chances.keys() == exact.keys()
    betting.prices = prices_from(chances, starters, exact=True) if betting.exact else None
    return betting.model_dump()


def open_by_itself(event: events.Creating) -> None:
    """On a card, and when a quick race is run again. With other rules, players may first want to change their stats."""
    game = event.game
    room = Room.objects.get(pk=game.room_id) if game.club_id or game.sequence > 1 else None
    if (
        room
        and room.betting_seconds
        and _can_open(game)
        and (game.club_id or games_of(room.id)[0].system == game.system)
    ):
        _open(game, room)


def switch(*, room_id: str, actor: Actor, on: bool, seconds: int | None = None) -> None:
    """On, it opens at once on a race that is waiting to start. Off, it refunds a race that is still taking bets."""
    access.require_host(get_object_or_404(Room, pk=room_id), actor)
    if seconds is not None and not SECONDS[0] <= seconds <= SECONDS[1]:
        raise Refused(f"Betting lasts from {SECONDS[0]} seconds to an hour.", field="seconds")

    def set_room() -> Room:
        room = rooms.changed(room_id)
        room.betting_seconds = (seconds or room.betting_seconds or USUAL_SECONDS) if on else None
        room.save(update_fields=["betting_seconds"])
        return room

    if not (
        game_id := games_of(room_id).filter(status=Game.Status.OPEN).values_list("pk", flat=True).first()
    ):
        with transaction.atomic():
            set_room()
        return
    with changing(game_id) as session:
        game, room = session.game, set_room()
        if on and _can_open(game):
            _open(game, room)
            session.restart_clock()
        elif game.bets_open and on:
            game.betting = game.betting | {"seconds": room.betting_seconds}
        elif game.bets_open:
            session.close_betting()
            game.betting = game.betting | {"turned_off": True}
            settling.refund(game, "The host turned betting off.")
            session.restart_clock()


def close(event: events.BetsClosed) -> None:
    """A bet that has the room already is in. Any other finds the betting closed."""
    rooms.changed(event.game.room_id)


def price_afresh(event: events.FieldChanged) -> None:
    if (game := event.game).bets_open:
        settling.refund(game, "The runners or the race settings changed.")
        game.betting = _priced(game, Betting.model_validate(game.betting))
