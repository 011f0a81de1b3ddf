from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_safe

from clubs.links import link_to
from live.engine.public import view_of
from live.models import Game
from races.models import Amendment
from races.selectors.chart import chart
from races.systems import RACING_SYSTEMS


@require_safe
def result_chart(request: HttpRequest, game_id: str) -> HttpResponse:
    view = view_of(get_object_or_404(Game, pk=game_id))
    if view.system.rules.key not in RACING_SYSTEMS:
        raise Http404
    context = {"view": view, "link": link_to(request, view.url), **view.system.stage(view), **chart(view)}
    context["amendments"] = Amendment.objects.in_force(view.id)
    return render(request, "races/chart.html", context)
