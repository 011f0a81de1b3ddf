"""Joining a room under a name, taking a runner that is there already, and what a host may do to a player."""

from collections.abc import Iterator
from contextlib import contextmanager
from hashlib import sha256
from hmac import compare_digest

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.shortcuts import get_object_or_404

from clubs.access import Actor
from dice.errors import Refused
from dice.rules import clean_name, name_key
from live import access
from live.engine.changes import changing
from live.engine.session import GameSession
from live.errors import Stale, WrongCode
from live.models import Game, Player, Room, Seat
from live.selectors.rooms import games_of, roster, starters, unclaimed
from live.services import games, rooms

MOST_PLAYERS = 10_000


@transaction.atomic
def join(*, room_id: str, actor: Actor, name: str, code: str = "") -> Player:
    """As a guest with no runner, which changes no game. Someone who has joined already takes the new name."""
    room = rooms.changed(room_id, by_crowd=True)
    if not (player := access.player_of(room_id, actor)):
        _require_way_in(room, actor, code)
        player = Player(room=room, user=actor.user)
    set_name(player, name)
    if actor.browser:
        rooms.hold(room_id=room_id, actor=actor, tokens=[player.token])
    return player


def _require_way_in(room: Room, actor: Actor, code: str) -> None:
    if not access.is_host(room, actor):
        if room.joining == Room.Joining.LOCKED:
            raise Refused("The host has locked this room. You can still watch.")
        typed = rooms.read_code(code).encode(errors="replace")
        if room.code_hidden and not (typed and compare_digest(typed, room.code.encode())):
            raise WrongCode("Joining needs this room’s code. Ask the host for it.", field="code")
    if room.players.filter(removed=False).count() >= MOST_PLAYERS:
        raise Refused(f"This room is full: it takes {MOST_PLAYERS:,} players. You can still watch.")


def set_name(player: Player, name: str) -> None:
    """The caller holds the room, and has checked who may."""
    try:
        player.name = " ".join(clean_name(name).split())
    except ValueError as error:
        raise Refused(f"A name {error}.", field="name") from error
    player.name_key = sha256(name_key(player.name).encode()).hexdigest()
    alike = Player.objects.filter(room=player.room_id, name_key=player.name_key, removed=False)
    if alike.exclude(pk=player.pk).exists():
        raise Refused(f"Someone here is already called “{player.name}”. Choose another name.", field="name")
    player.save()


@contextmanager
def game_on(room_id: str) -> Iterator[GameSession]:
    """Hold a quick room and the game that is on in it. The host's view of that game stays fresh."""
    with changing(get_object_or_404(games_of(room_id).filter(club=None).only("id")[:1]).id) as session:
        rooms.changed(room_id)
        if not session.game.is_on:
            raise Stale("The room has just moved on to another game. Try again.")
        yield session


def field_is_open(game: Game) -> bool:
    """To players. A host can still change it while bets are being taken, which refunds them."""
    return not (game.started_at or game.over or game.bets_open)


def require_open_to_racers(room: Room, actor: Actor) -> None:
    """Whoever races already may go on doing so."""
    player = access.player_of(room.id, actor)
    if not (room.joining == Room.Joining.RACERS or (player and player.racing) or access.is_host(room, actor)):
        cause = "has locked this room" if room.joining == Room.Joining.LOCKED else "is not taking runners"
        raise Refused(f"The host {cause}. You can still watch.")


def claim(*, room_id: str, actor: Actor, seat_key: str, code: str = "") -> Player:
    """Ride a runner that the host typed, under its name."""
    with game_on(room_id) as session:
        game = session.game
        require_open_to_racers(game.room, actor)
        if (player := access.player_of(room_id, actor)) and game.seats.filter(player=player).exists():
            raise Refused(f"You ride {player} already.")
        if game.betting and not game.over:
            raise Refused("This race has betting, so its riders cannot change. Join the next one.")
        if not (name := unclaimed(game).get(seat_key)):
            raise Refused("Someone else has just taken that runner, or it has gone.")
        player = join(room_id=room_id, actor=actor, name=name, code=code)
        seat = game.seats.get(key=seat_key)
        player.racing, player.look = True, seat.look
        player.save()
        # In the room's earlier games too, so that its stats and its points come along.
        Seat.objects.filter(game__room=room_id, key=seat_key).update(player=player)
        game.looks = [
            look | {"player": player.pk} if post == seat.post else look
            for post, look in enumerate(game.looks, 1)
        ]
    return player


@contextmanager
def _held(room_id: str, player_id: int) -> Iterator[tuple[Player, GameSession | None]]:
    """A player, and the game that is on if they have a runner in it."""
    player = get_object_or_404(
        Player.objects.select_related("room"), room=room_id, pk=player_id, removed=False
    )
    if player.racing:
        with game_on(room_id) as session:
            player.refresh_from_db()
            yield player, session if session.game.seats.filter(player=player).exists() else None
    else:
        with transaction.atomic():
            rooms.changed(room_id)
            player.refresh_from_db()
            yield player, None


def rename(*, room_id: str, actor: Actor, player_id: int, name: str) -> Player:
    """Their runner takes the name too, even in the middle of a race."""
    access.require_host(get_object_or_404(Room, pk=room_id), actor)
    with _held(room_id, player_id) as (player, session):
        if name_key(name) in {name_key(typed) for typed, seat in roster(room_id).items() if not seat.player}:
            raise Refused(f"A runner is already called “{name}”. Choose another name.", field="name")
        set_name(player, name)
        if session:
            game, renamed = session.game, {session.system.player_name: player.name}
            game.entries = [
                entry | renamed if seat.player == player else entry for entry, seat in starters(game)
            ]
            session.setup = session.rules.setup(game.options, game.entries, filling=True)
    return player


def remove(*, room_id: str, actor: Actor, player_id: int) -> None:
    """A host may remove anyone. A player may only stop racing, so their points and their losses stay theirs.

    A removed player's runner that has started runs on, in the host's hands.
    """
    own, hosting = (
        access.player_of(room_id, actor),
        access.is_host(get_object_or_404(Room, pk=room_id), actor),
    )
    if not ((themselves := bool(own and own.pk == player_id)) or hosting):
        raise PermissionDenied("Only the host can remove another player.")
    with _held(room_id, player_id) as (player, session):
        game = session and session.game
        if themselves and not hosting and game and not (game.over or field_is_open(game)):
            raise Refused("Your runner is in this game to the end. You can sit out once it is over.")
        player.removed, player.racing = not themselves, False
        if session and game and not session.system.rider_leads:
            field = starters(game)
            player.next_stats.setdefault(
                game.system, next(entry for entry, seat in field if seat.player == player)
            )
            if field_is_open(game) or game.bets_open:
                games.set_field(session, [one for one in field if one.seat.player != player])
                game.fresh_from = game.version  # The posts have moved.
        player.save()
