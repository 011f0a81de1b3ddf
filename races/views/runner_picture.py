from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_safe

from live.models import Game
from races.systems.picture import own_picture


@require_safe
@cache_control(max_age=3600)
def runner_picture(request: HttpRequest, game_id: str, post: int) -> HttpResponse:
    """Its owner chose to race as this, so it is for anyone who has the race's link."""
    looks = get_object_or_404(Game.objects.only("looks"), pk=game_id).looks
    if not (1 <= post <= len(looks) and (webp := own_picture(looks[post - 1]))):
        raise Http404
    return HttpResponse(webp, content_type="image/webp")
