from typing import Any

from django.conf import settings
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from clubs import stale_forms
from clubs.access import Actor
from clubs.models import Club
from clubs.pages import add_refusal
from dice.errors import Refused
from live import access
from live.engine.systems import Runner
from live.models import Game, Room
from live.selectors.rooms import recent, starters
from live.services import guests
from live.views.cookies import as_host
from live.views.hosting import room_action
from live.views.panel import action, number
from races.forms import grid
from races.forms.quick import ConditionsForm, QuickRaceForm
from races.runner_list import read_runners
from races.selectors.fields import quick_race_or_404
from races.services import quick
from races.systems import RACING_SYSTEMS
from stables.looks import look_for

PARADE = {"Ember Lane": "horse", "Quiet Thunder": "cat", "Salt Marsh": "unicorn", "Tin Lantern": "horse"}


def front_page(request: HttpRequest, form: QuickRaceForm) -> HttpResponse:
    user_id = request.user.pk
    context = {
        "form": form,
        "systems": RACING_SYSTEMS.values(),
        "parade": [
            Runner(post, name, look_for(name, shape=shape))
            for post, (name, shape) in enumerate(PARADE.items(), 1)
        ],
        "own_clubs": Club.objects.filter(memberships__user=user_id).order_by("name")[:8] if user_id else [],
        "recent_rooms": recent(Actor.of(request)),
        "open_to_guests": settings.GUEST_GAMES,
        "signup_open": settings.SIGNUP_OPEN,
    }
    return render(request, "front.html", context, status=422 if form.is_bound else 200)


def start(request: HttpRequest) -> HttpResponse:
    form = QuickRaceForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        typed, system = form.cleaned_data, RACING_SYSTEMS[form.cleaned_data["system"]]
        try:
            guests.admit(request, Actor.of(request))
            game = quick.start(
                system=system,
                entries=read_runners(typed["names"], system) if typed["names"] else [],
                title=typed["title"],
                sealed=typed["dice"],
                by_lot=not typed["as_typed"],
                for_players=form.for_players,
            )
        except Refused as refusal:
            form.add_error("names", str(refusal))
        else:
            if form.for_players:
                return as_host(request, game, game.room)
            return as_host(request, game, reverse("quick-field", args=[game.id]) if system.typical else None)
    return front_page(request, form)


@require_POST
def sample(request: HttpRequest) -> HttpResponse:
    system = RACING_SYSTEMS.get(request.POST.get("system", "race-day"))
    if system is None:
        raise Http404
    guests.admit(request, Actor.of(request))
    return as_host(request, quick.start_sample(system=system))


@room_action
def next_race(request: HttpRequest, room_id: str, actor: Actor) -> None:
    access.require_host(room := get_object_or_404(Room, pk=room_id, club=None), actor)
    if not (system := RACING_SYSTEMS.get(request.POST.get("system", ""))):
        raise Refused("Choose the rules of the next race.")
    guests.admit(request, actor)
    quick.start_next(room=room, actor=actor, system=system)


@action
def add(request: HttpRequest, game_id: str, actor: Actor) -> Game:
    name = request.POST.get("name", "")
    return quick.add(
        game=quick_race_or_404(game_id), actor=actor, version=number(request, "version"), name=name
    )


@action
def add_rival(request: HttpRequest, game_id: str, actor: Actor) -> Game:
    return quick.add_rival(
        game=quick_race_or_404(game_id),
        actor=actor,
        version=number(request, "version"),
        difficulty=request.POST.get("difficulty", ""),
        temperament=request.POST.get("temperament", "careful"),
    )


@action
def scratch(request: HttpRequest, game_id: str, actor: Actor) -> Game:
    return quick.scratch(
        game=quick_race_or_404(game_id),
        actor=actor,
        version=number(request, "version"),
        post=number(request, "post"),
    )


def field(request: HttpRequest, game_id: str) -> HttpResponse:
    """The grid of runners and figures, and the conditions of the race."""
    game, actor = quick_race_or_404(game_id), Actor.of(request)
    access.require_host(game, actor)
    if game.started_at or game.over:
        raise Refused("The race has started, so its runners are fixed.")
    system, stored = RACING_SYSTEMS[game.system], starters(game)
    data: QueryDict | None = request.POST if request.method == "POST" else None
    if data and (button := data.get("do")):
        data = grid.after_button(button, system, data)
    initial = game.options | {"title": game.title, "dice": "sealed" if game.seed else "typed"}
    conditions, rows = ConditionsForm(system, data, initial=initial), grid.grid(system, data, stored)
    seen = stale_forms.merge(conditions)
    saving = data is not None and not data.get("do")
    if saving and conditions.is_valid() and rows.is_valid() and _save_field(request, game, conditions, rows):
        return redirect(game)
    context = {
        "game": game,
        "conditions": conditions,
        "seen": seen,
        "rows": rows,
        "show_looks": any(field.value() for row in rows for field in row.look_fields())
        or "looks" in request.POST,
        "system": system,
    }
    return render(request, "races/field.html", context, status=422 if saving else 200)


def _save_field(request: HttpRequest, game: Game, conditions: ConditionsForm, rows: Any) -> bool:
    named, typed = grid.named_rows(rows), conditions.cleaned_data
    if any(row.errors for row in rows):
        return False
    try:
        quick.revise(
            game=game,
            actor=Actor.of(request),
            version=game.version,
            change=lambda stored: grid.field_from(rows, named, stored),
            options=conditions.options,
            title=typed["title"],
            sealed=typed["dice"],
        )
    except Refused as refusal:
        add_refusal(
            named[refusal.post - 1] if refusal.post and refusal.post <= len(named) else conditions, refusal
        )
        return False
    for row in rows:
        if row.cleaned_data["seat"] and row.cleaned_data["name"] and not row.initial:
            messages.info(
                request, f"Someone else removed {row.cleaned_data['name']} while your page was open."
            )
    return True
