"""What an actor may do in a room and to its games, and the tokens that say so."""

import hmac
from dataclasses import replace
from hashlib import sha256

from django.core.exceptions import PermissionDenied
from django.db.models import Q

from clubs.access import Actor, role_of
from clubs.models import Club, Role
from live.models import Game, HeldToken, Player, Room, Seat


def derived_secret(key: str, purpose: str) -> str:
    return hmac.digest(key.encode(), purpose.encode(), "sha256").hex()[:32]


def host_token(hosted: Game | Room) -> str:
    return derived_secret(hosted.key, "host")


def secret_salt(game: Game) -> str:
    return derived_secret(game.figures_key, "salt")


def seat_token(game: Game, seat: Seat) -> str:
    return derived_secret(game.key, f"seat:{seat.key}")


def rider_tokens(game: Game) -> list[str]:
    """In post order."""
    return [seat_token(game, seat) for seat in game.seating()]


def browser_hash(actor: Actor) -> str:
    return sha256(actor.browser.encode(errors="replace")).hexdigest()


def in_room(room_id: str, actor: Actor) -> Actor:
    """The actor with the tokens that its browser holds in this room."""
    if not actor.browser:
        return actor
    held = HeldToken.objects.filter(browser=browser_hash(actor), room=room_id).values_list("token", flat=True)
    return replace(actor, tokens=[*actor.tokens, *held], browser="")


def is_host(hosted: Game | Room, actor: Actor) -> bool:
    """A club's games are run by its hosts, so that losing the role loses the power. Quick ones go by token."""
    if actor.operator:
        return True
    if hosted.club_id:
        return role_of(actor, hosted.club_id) >= Role.HOST
    room_id = hosted.room_id if isinstance(hosted, Game) else hosted.id
    return in_room(room_id, actor).holds(host_token(hosted))


def require_host(hosted: Game | Room, actor: Actor) -> None:
    if not is_host(hosted, actor):
        raise PermissionDenied("Only the host can do that.")


def require_lead(game: Game, actor: Actor, *, rider_leads: bool) -> None:
    """The host may roll, and in some systems so may the rider."""
    if not (rider_leads and seats_of(game, actor)):
        require_host(game, actor)


def player_of(room_id: str, actor: Actor, *, removed: bool = False) -> Player | None:
    tokens = [token for token in in_room(room_id, actor).tokens if token.isascii() and token.isalnum()]
    theirs = Q(token__in=tokens) | (Q(user=actor.user) if actor.user else Q())
    return Player.objects.filter(theirs, room=room_id, removed=removed).first()


def seats_of(game: Game, actor: Actor) -> list[int]:
    """The posts whose choices are this actor's own: as a player, by a rider's link, or as the horse's owner."""
    actor = in_room(game.room_id, actor)
    member = bool(actor.user and game.club_id and role_of(actor, game.club_id))
    player = player_of(game.room_id, actor) if any("player" in look for look in game.looks) else None
    return [
        seat.post
        for seat in (game.seating().select_related("player") if member or player or actor.tokens else ())
        if (member and seat.user_id == actor.user_id)
        or (player and seat.player_id == player.pk)
        or (actor.holds(seat_token(game, seat)) and not (seat.player and seat.player.removed))
    ]


def is_admitted(game: Game, actor: Actor) -> bool:
    """By a host's or a rider's token, wherever that rider's post is by now."""
    return is_host(game, actor) or any(actor.holds(seat_token(game, seat)) for seat in game.seats.all())


def brought_by(game: Game, token: str) -> list[str]:
    """What a host's or a rider's link gives. A player's runner's link makes its holder that player."""
    seats = game.seats.filter(player__removed=False).select_related("player")
    theirs = [seat.player.token for seat in seats if seat.player and token == seat_token(game, seat)]
    return [token, *theirs] if is_admitted(game, Actor(tokens=[token])) else []


def shows_room_to_all(club_id: int | None) -> bool:
    return not club_id or Club.objects.filter(pk=club_id, public=True).exists()


def sees_room(game: Game, actor: Actor) -> bool:
    """A private club's game leads to its room only for members and for those who are in it already."""
    return bool(
        shows_room_to_all(game.club_id)
        or role_of(actor, game.club_id or 0)
        or len(in_room(game.room_id, actor).tokens) > len(actor.tokens)
        or (actor.tokens and (is_admitted(game, actor) or player_of(game.room_id, actor)))
    )
