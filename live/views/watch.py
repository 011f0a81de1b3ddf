"""What anyone with a game's link, or a room's, may open."""

from collections.abc import Sequence
from typing import Any

from django.conf import settings
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.safestring import mark_safe
from django.views.decorators.cache import never_cache
from django.views.decorators.clickjacking import xframe_options_exempt
from django.views.decorators.csp import csp_override
from django.views.decorators.http import require_safe

from clubs.access import Actor
from clubs.links import link_to
from live import access
from live.engine.public import ask_for_odds, view_of
from live.models import Game, Room
from live.realtime import frames
from live.selectors.rooms import games_of
from live.views import cookies, hosting
from live.views.panel import panel_context


def _watched(request: HttpRequest, game_id: str, room_id: str) -> tuple[Game | None, Room | None]:
    """The game to show, and the room if the page is to follow it. A game that is no longer on stays put."""
    if room_id:
        return games_of(room_id).first(), get_object_or_404(Room, pk=room_id)
    game = get_object_or_404(Game.objects.select_related("room"), pk=game_id)
    return game, game.room if access.sees_room(game, Actor.of(request)) and game.is_on else None


def _shown(request: HttpRequest, game: Game | None, room: Room | None) -> dict[str, Any]:
    followed = room or game
    assert followed
    context: dict[str, Any] = {
        "room": room,
        "on": game,
        "address": followed.get_absolute_url(),
        "socket": f"/ws/{followed.pk}/page/",
        "link": link_to(request, followed.get_absolute_url()),
        "code_page": link_to(request, reverse("go")).url.partition("//")[2].rstrip("/"),
        **(frames.room_context(room) if room else {}),
    }
    if game:
        ask_for_odds(view := view_of(game))
        context |= {
            "view": view,
            "scenery": (room or game.room).scenery,
            "board": mark_safe(frames.board_html(view)),
            **view.system.stage(view),
        }
    return context


@require_safe
@never_cache
def page(request: HttpRequest, game_id: str = "", room_id: str = "") -> HttpResponse:
    (game, room), actor = _watched(request, game_id, room_id), Actor.of(request)
    context = _shown(request, game, room)
    if game:
        context |= panel_context(game, context["view"], actor)
    if room:
        context |= hosting.room_context(room, actor)
    elif game and access.sees_room(game, actor):
        context["left_room"] = game.room
    response = render(request, "live/watch.html", context)
    if room and room.joining == Room.Joining.RACERS and not (actor.browser or actor.tokens):
        # Before they join, so that they are known even if the answer to that is lost.
        cookies.remember(response, request, actor.with_browser())
    return _keeping_tokens(response, request, game, actor.tokens) if game else response


def _keeping_tokens(
    response: HttpResponse, request: HttpRequest, game: Game, tokens: Sequence[str]
) -> HttpResponse:
    """Those that admit to this game are kept for its whole room."""
    good = [token for token in tokens[-25:] if access.is_admitted(game, Actor(tokens=[token]))]
    return cookies.give(response, request, game.room_id, good) if good else response


@require_safe
@never_cache
def stream(request: HttpRequest, mode: str, game_id: str = "", room_id: str = "") -> HttpResponse:
    """The overlay for OBS, the big screen, or the view for a frame. None has controls, whoever opens it."""
    game, room = _watched(request, game_id, room_id)
    if game and not room and access.sees_room(game, Actor.of(request)):
        game, room = _watched(request, "", game.room_id)
    return render(request, "live/stream.html", {**_shown(request, game, room), "mode": mode})


FRAMED_ANYWHERE: dict[str, Any] = {**settings.SECURE_CSP, "frame-ancestors": ["*"]}
framed = xframe_options_exempt(csp_override(FRAMED_ANYWHERE)(stream))


@require_safe
@never_cache
def board(request: HttpRequest, game_id: str = "", room_id: str = "") -> HttpResponse:
    """The socket's frames, for a page that has no socket. It says which versions it has seen."""
    seen, parts = request.GET, []
    room = get_object_or_404(Room, pk=room_id) if room_id else None
    games = (games_of(room_id) if room else Game.objects.filter(pk=game_id)).only("version")
    on = games.first() if room else get_object_or_404(games)
    if on and ((seen.get("game", game_id), seen.get("seen")) != (on.id, str(on.version)) or "odds" in seen):
        ask_for_odds(view := view_of(Game.objects.get(pk=on.id)))
        late = [frame.text for frame in frames.simulated_odds(view) if frame.audience == frames.PAGE]
        parts += [frames.board_html(view), *late]
    if room and seen.get("room") != str(room.version):
        parts.append(frames.room_html(room))
    if room and seen.get("money") != str(room.crowd_version):
        parts.append(frames.money_html(room))
    return HttpResponse(parts) if parts else HttpResponse(status=204)


@require_safe
def share(request: HttpRequest, game_id: str = "", room_id: str = "") -> HttpResponse:
    shared = (
        get_object_or_404(Room, pk=room_id)
        if room_id
        else get_object_or_404(Game.objects.only("id"), pk=game_id)
    )
    return render(request, "live/share.html", {"link": link_to(request, shared.get_absolute_url())})


@require_safe
@never_cache
def enter(request: HttpRequest, game_id: str) -> HttpResponse:
    """Turn a host's or rider's link into a cookie, so that the address on screen holds no secret."""
    game, token = get_object_or_404(Game, pk=game_id), request.GET.get("key", "")
    if not (tokens := access.brought_by(game, token)):
        raise PermissionDenied("That link is incomplete or out of date. Ask the host for a new one.")
    return cookies.give(redirect(game if game.is_on else game.room), request, game.room_id, tokens)


@require_safe
@never_cache
def onward(request: HttpRequest, game_id: str) -> HttpResponse:
    """From a game to whatever is on in its room."""
    game, actor = get_object_or_404(Game, pk=game_id), Actor.of(request)
    if not access.sees_room(game, actor):
        raise PermissionDenied(
            "The rest of this club's racing is for its members. Ask a host for the room's link."
        )
    return _keeping_tokens(redirect(game.room), request, game, actor.tokens)
