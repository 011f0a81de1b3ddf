"""Joining a quick room with a runner of one's own, or one that the host typed."""

from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from clubs.access import Actor
from clubs.pages import add_refusal, form_page, sent
from dice.errors import Refused
from live import access
from live.models import Game, Player, Room
from live.selectors.rooms import games_of, starters, unclaimed
from live.services import guests, players
from live.views import cookies
from live.views.hosting import code_typed_for
from races.forms.joining import LimitsForm, RunnerForm
from races.services import joining
from races.systems import RACING_SYSTEMS


def runner_form(
    request: HttpRequest, room: Room, game: Game, player: Player | None, **kwargs: Any
) -> dict[str, Any]:
    """For `races/joining.html`."""
    own = next((entry for entry, seat in starters(game) if seat.player == player), None) if player else None
    initial = (
        {**(own or {}), **player.next_stats.get(game.system, {}), **player.look, "name": player.name}
        if player
        else {"code": code_typed_for(request, room)}
    )
    system = RACING_SYSTEMS.get(
        request.POST.get("stats_for", game.system)
    )  # The room may have moved on since.
    return {
        "form": RunnerForm(room, system, initial=initial, **kwargs),
        "unclaimed": {} if own or (game.betting and not game.over) else unclaimed(game),
    }


def join(request: HttpRequest, room_id: str) -> HttpResponse:
    room, actor = get_object_or_404(Room, pk=room_id, club=None), Actor.of(request).with_browser()
    player = access.player_of(room.id, actor)
    context = runner_form(request, room, games_of(room.id)[0], player, **sent(request))
    form: RunnerForm = context["form"]
    if seat_key := request.POST.get("claim"):
        form.fields["name"].required = False
    if form.is_valid():
        typed = form.cleaned_data
        joiner: dict[str, Any] = {"room_id": room.id, "actor": actor, "code": typed["code"]}
        try:
            with guests.joining(request, typed["code"]):
                if seat_key:
                    players.claim(seat_key=seat_key, **joiner)
                else:
                    joining.enter(
                        name=typed["name"], look=form.look, stats=form.stats, stats_for=form.system, **joiner
                    )
        except Refused as refusal:
            add_refusal(form, refusal)
        else:
            return cookies.remember(redirect(room), request, actor)
    context |= {"room": room, "player": player}
    return render(request, "races/joining.html", context, status=422 if form.is_bound else 200)


def limits(request: HttpRequest, room_id: str, system: str) -> HttpResponse:
    room, actor = get_object_or_404(Room, pk=room_id, club=None), Actor.of(request)
    if not ((rules := RACING_SYSTEMS.get(system)) and rules.player_stats):
        raise Http404
    access.require_host(room, actor)
    form = LimitsForm(room, rules, **sent(request))

    def save() -> Room:
        joining.limit_stats(room_id=room.id, actor=actor, system=rules, limits=form.limits)
        return room

    return form_page(request, form, save, "races/limits.html", editing=True, room=room, system=rules)
