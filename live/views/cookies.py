"""Giving a browser its tokens. The room keeps them, and the browser has one cookie that names it."""

from collections.abc import Iterable

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from clubs.access import BROWSER_COOKIE, Actor
from live import access
from live.models import Game, Room
from live.services import rooms

COOKIE_AGE = 400 * 24 * 3600  # The longest that browsers allow; a play-by-post race can wait for weeks.


def keep(response: HttpResponse, request: HttpRequest, name: str, value: str) -> HttpResponse:
    response.set_cookie(
        name, value, max_age=COOKIE_AGE, secure=request.is_secure(), httponly=True, samesite="Lax"
    )
    return response


def remember(response: HttpResponse, request: HttpRequest, actor: Actor) -> HttpResponse:
    return keep(response, request, BROWSER_COOKIE, actor.browser)


def give(response: HttpResponse, request: HttpRequest, room_id: str, tokens: Iterable[str]) -> HttpResponse:
    rooms.hold(room_id=room_id, actor=(actor := Actor.of(request).with_browser()), tokens=tokens)
    return remember(response, request, actor)


def as_host(request: HttpRequest, game: Game, to: Room | str | None = None) -> HttpResponse:
    """Send whoever made a quick game to it, with the host's powers."""
    return give(redirect(to or game), request, game.room_id, [access.host_token(game)])
