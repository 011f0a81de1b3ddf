"""What an actor may do to a game, and the tokens that say so."""

import hmac
from collections.abc import Sequence

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse

from clubs.access import COOKIE, Actor, role_of
from clubs.models import Role
from live.models import Game, Seat

COOKIE_AGE = 400 * 24 * 3600  # The longest that browsers allow; a play-by-post race can wait for weeks.


def derived_secret(game: Game, purpose: str) -> str:
    return hmac.digest(game.key.encode(), purpose.encode(), "sha256").hex()[:32]


def host_token(game: Game) -> str:
    return derived_secret(game, "host")


def secret_salt(game: Game) -> str:
    return derived_secret(game, "salt")


def seat_token(game: Game, seat: Seat) -> str:
    return derived_secret(game, f"seat:{seat.key}")


def rider_tokens(game: Game) -> list[str]:
    """In post order."""
    return [seat_token(game, seat) for seat in game.seating()]


def is_host(game: Game, actor: Actor) -> bool:
    """A club's game is run by its hosts, so that losing the role loses the power. A quick one goes by token."""
    if actor.operator:
        return True
    return role_of(actor, game.club_id) >= Role.HOST if game.club_id else actor.holds(host_token(game))


def require_host(game: Game, actor: Actor) -> None:
    if not is_host(game, actor):
        raise PermissionDenied("Only the host can do that.")


def require_lead(game: Game, actor: Actor, *, rider_leads: bool) -> None:
    """The host may roll, and in some systems so may the rider."""
    if not (rider_leads and seats_of(game, actor)):
        require_host(game, actor)


def seats_of(game: Game, actor: Actor) -> list[int]:
    """The posts whose choices are this actor's own: by a rider's link, or as the horse's owner."""
    member = bool(actor.user and game.club_id and role_of(actor, game.club_id))
    return [
        seat.post
        for seat in (game.seating() if member or actor.tokens else ())
        if (member and seat.user_id == actor.user_id) or actor.holds(seat_token(game, seat))
    ]


def is_admitted(game: Game, actor: Actor) -> bool:
    """By a host's or a rider's token, wherever that rider's post is by now."""
    return is_host(game, actor) or any(actor.holds(seat_token(game, seat)) for seat in game.seats.all())


def set_token_cookie(response: HttpResponse, request: HttpRequest, game: Game, tokens: Sequence[str]) -> None:
    """Keep tokens in a cookie that is sent to this game's addresses alone."""
    response.set_cookie(
        COOKIE,
        ".".join(list(dict.fromkeys(tokens))[-25:]),
        max_age=COOKIE_AGE,
        path=game.get_absolute_url(),
        secure=request.is_secure(),
        httponly=True,
        samesite="Lax",
    )
