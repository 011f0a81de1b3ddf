"""What a chat or a forum fetches to show a shared link."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.cache import cache_control
from django.views.decorators.http import etag, require_safe

from live.engine.public import view_of
from live.models import Game
from live.picture.drawing import png


def _version(request: HttpRequest, game_id: str) -> str:
    return str(get_object_or_404(Game.objects.only("version"), pk=game_id).version)


@require_safe
@cache_control(no_cache=True)
@etag(_version)
def picture(request: HttpRequest, game_id: str) -> HttpResponse:
    return HttpResponse(png(view_of(get_object_or_404(Game, pk=game_id))), content_type="image/png")
