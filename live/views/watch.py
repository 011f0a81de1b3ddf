"""What anyone with a game's link may open."""

from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.safestring import mark_safe
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from clubs.access import Actor
from clubs.links import link_to
from live import access
from live.engine.public import ask_for_odds, view_of
from live.models import Game
from live.realtime import frames
from live.views.panel import panel_context


@require_safe
@never_cache
def page(request: HttpRequest, game_id: str) -> HttpResponse:
    return render_game(request, get_object_or_404(Game, pk=game_id))


def render_game(
    request: HttpRequest, game: Game, template: str = "live/watch.html", **extra: object
) -> HttpResponse:
    ask_for_odds(view := view_of(game))
    context = {
        "view": view,
        "board": mark_safe(frames.board_html(view)),
        "link": link_to(request, view.url),
        **view.system.stage(view),
        **panel_context(game, view, Actor.of(request)),
        **extra,
    }
    return render(request, template, context)


def as_host(request: HttpRequest, game: Game, page: str = "watch") -> HttpResponse:
    """Send whoever made a quick game to it, with the host's powers."""
    response = redirect(page, game.id)
    access.set_token_cookie(response, request, game, [access.host_token(game)])
    return response


@require_safe
@never_cache
def board(request: HttpRequest, game_id: str) -> HttpResponse:
    """The socket's frames, for a page that has no socket."""
    version = get_object_or_404(Game.objects.only("version"), pk=game_id).version
    if request.GET.get("seen") == str(version) and "odds" not in request.GET:
        return HttpResponse(status=204)
    ask_for_odds(view := view_of(Game.objects.get(pk=game_id)))
    late = [frame.text for frame in frames.simulated_odds(view) if frame.audience == frames.PAGE]
    return HttpResponse([frames.board_html(view), *late])


@require_safe
@never_cache
def stream(request: HttpRequest, game_id: str, mode: str) -> HttpResponse:
    """The overlay for OBS, or the big screen."""
    return render_game(request, get_object_or_404(Game, pk=game_id), "live/stream.html", mode=mode)


@require_safe
def share(request: HttpRequest, game_id: str) -> HttpResponse:
    game = get_object_or_404(Game.objects.only("id"), pk=game_id)
    return render(request, "live/share.html", {"link": link_to(request, game.get_absolute_url())})


@require_safe
@never_cache
def enter(request: HttpRequest, game_id: str) -> HttpResponse:
    """Turn a host's or rider's link into a cookie, so that the address on screen holds no secret."""
    game = get_object_or_404(Game, pk=game_id)
    bearer = Actor(tokens=[request.GET.get("key", "")])
    if not access.is_admitted(game, bearer):
        raise PermissionDenied("That link is incomplete or out of date. Ask the host for a new one.")
    response = redirect(game)
    access.set_token_cookie(response, request, game, [*Actor.of(request).tokens, *bearer.tokens])
    return response


@require_safe
@never_cache
def follow_next_game(request: HttpRequest, game_id: str) -> HttpResponse:
    next_game = get_object_or_404(Game, pk=game_id).next_game
    if next_game is None:
        raise Http404
    response = redirect(next_game)
    if tokens := Actor.of(request).tokens:
        access.set_token_cookie(response, request, next_game, tokens)
    return response
