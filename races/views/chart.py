from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_safe

from clubs.links import link_to
from live.models import Game
from live.public import view_of
from races.chart import chart
from races.systems import DISCIPLINES


@require_safe
def result_chart(request: HttpRequest, game_id: str) -> HttpResponse:
    view = view_of(get_object_or_404(Game, pk=game_id))
    if view.system.rules.key not in DISCIPLINES:
        raise Http404
    context = {"view": view, "link": link_to(request, view.url), **view.system.stage(view), **chart(view)}
    return render(request, "races/chart.html", context)
