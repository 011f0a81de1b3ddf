from contextlib import suppress

from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from clubs.models import Club
from dice.errors import Refused
from live.engine.public import view_of
from live.models import Game
from live.realtime.hub import hub
from races.selectors import cards

MOST = 30


@require_safe
def lobby(request: HttpRequest) -> HttpResponse:
    """What is live and what is next, in public clubs and the viewer's own."""
    clubs = Club.objects.filter(public=True)
    if request.user.is_authenticated:
        clubs = Club.objects.filter(Q(public=True) | Q(pk__in=request.user.memberships.values("club")))
    open_to_viewer = Q(club__in=clubs.values("pk"))
    games = (
        Game.objects.filter(open_to_viewer, status=Game.Status.OPEN)
        .select_related("club")
        .order_by("-created_at")
    )
    shown, crowds = [], hub.crowds()
    for game in games[:MOST]:
        with suppress(Refused):  # Its rules are newer than this server's, as its own page says.
            shown.append((view_of(game), game.club, crowds[game.room_id]))
    context = {
        "games": shown,
        "cards": cards.upcoming(open_to_viewer)[:MOST],
        "clubs": clubs.select_related("crest")[:MOST],
    }
    return render(request, "lobby.html", context)
