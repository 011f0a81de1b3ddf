"""Who is acting on a game, and what that lets them do."""

import hmac
from collections.abc import Sequence
from dataclasses import dataclass

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse

from clubs.models import Role, User
from clubs.roles import role_of
from live import systems
from live.models import Game

COOKIE = "keys"
COOKIE_AGE = 400 * 24 * 3600  # The longest that browsers allow; a play-by-post race can wait for weeks.


@dataclass(frozen=True)
class Actor:
    user: User | None = None
    tokens: Sequence[str] = ()
    operator: bool = False
    """The server itself: its clock, or a service that has made its own checks."""

    @classmethod
    def of(cls, request: HttpRequest) -> "Actor":
        tokens = request.COOKIES.get(COOKIE, "").split(".")
        return cls(
            request.user if request.user.is_authenticated else None, [token for token in tokens if token]
        )

    def holds(self, token: str) -> bool:
        return any(hmac.compare_digest(held.encode(errors="replace"), token.encode()) for held in self.tokens)


OPERATOR = Actor(operator=True)


def derived(game: Game, purpose: str) -> str:
    return hmac.digest(game.key.encode(), purpose.encode(), "sha256").hex()[:32]


def host_token(game: Game) -> str:
    return derived(game, "host")


def secret_salt(game: Game) -> str:
    return derived(game, "salt")


def seat_token(game: Game, post: int) -> str:
    return derived(game, f"seat:{game.seats[post - 1]['id']}")


def is_host(game: Game, actor: Actor) -> bool:
    """A club's game is run by its hosts, so that losing the role loses the power. A quick one goes by token."""
    if actor.operator:
        return True
    return role_of(actor.user, game.club_id) >= Role.HOST if game.club_id else actor.holds(host_token(game))


def require_host(game: Game, actor: Actor) -> None:
    if not is_host(game, actor):
        raise PermissionDenied("Only the host can do that.")


def require_lead(game: Game, actor: Actor) -> None:
    """The host may roll, and so may the rider of a game that has just the one."""
    if not (systems.get(game.system).rider_leads and seats_of(game, actor)):
        require_host(game, actor)


def seats_of(game: Game, actor: Actor) -> list[int]:
    """The posts whose choices are this actor's own: by a rider's link, or as the horse's owner."""
    owner_id = actor.user.pk if actor.user and game.club_id and role_of(actor.user, game.club_id) else 0
    return [
        post
        for post, seat in enumerate(game.seats, 1)
        if seat["user"] == owner_id or (actor.tokens and actor.holds(seat_token(game, post)))
    ]


def hand_over(response: HttpResponse, request: HttpRequest, game: Game, tokens: Sequence[str]) -> None:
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
