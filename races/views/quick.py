from typing import Any

from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from clubs.models import Club
from dice.errors import Refused
from live import access, guests, play
from live.access import Actor
from live.models import Game
from live.views.panel import action, number
from live.views.watch import as_host
from races import quick
from races.forms.quick import ConditionsForm, QuickRaceForm, grid
from races.names import horse_names
from races.quick import LOT, Starter
from races.systems import DISCIPLINES
from races.systems.discipline import Discipline
from stables.looks import look_for

SPARE_ROWS = 3


def front_page(request: HttpRequest, form: QuickRaceForm) -> HttpResponse:
    user_id = request.user.pk
    context = {
        "form": form,
        "disciplines": DISCIPLINES.values(),
        "parade": [look_for(name) for name in ("Ember Lane", "Quiet Thunder", "Salt Marsh", "Tin Lantern")],
        "own_clubs": Club.objects.filter(memberships__user=user_id).order_by("name")[:8] if user_id else [],
        "open_to_guests": settings.GUEST_GAMES,
        "signup_open": settings.SIGNUP_OPEN,
    }
    return render(request, "front.html", context, status=422 if form.is_bound else 200)


def start(request: HttpRequest) -> HttpResponse:
    form = QuickRaceForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        typed, discipline = form.cleaned_data, DISCIPLINES[form.cleaned_data["system"]]
        try:
            guests.admit(request)
            game = quick.start(
                discipline=discipline,
                entries=quick.read_names(typed["names"], discipline),
                title=typed["title"],
                sealed=typed["dice"],
                by_lot=not typed["as_typed"],
            )
        except Refused as refusal:
            form.add_error("names", str(refusal))
        else:
            return as_host(request, game, "quick-field" if discipline.typical else "watch")
    return front_page(request, form)


@require_POST
def sample(request: HttpRequest) -> HttpResponse:
    discipline = DISCIPLINES.get(request.POST.get("system", "race-day"))
    if discipline is None:
        raise Http404
    guests.admit(request)
    return as_host(request, quick.start_sample(discipline=discipline), "watch")


def _race(game_id: str) -> Game:
    return get_object_or_404(Game, pk=game_id, system__in=DISCIPLINES, club=None)


@action
def add(request: HttpRequest, game_id: str, actor: Actor) -> Game:
    name = request.POST.get("name", "")
    return quick.add(game=_race(game_id), actor=actor, version=number(request, "version"), name=name)


@action
def scratch(request: HttpRequest, game_id: str, actor: Actor) -> Game:
    return quick.scratch(
        game=_race(game_id), actor=actor, version=number(request, "version"), post=number(request, "post")
    )


def field(request: HttpRequest, game_id: str) -> HttpResponse:
    """The grid of runners and figures, and the conditions of the race."""
    game, actor = _race(game_id), Actor.of(request)
    access.require_host(game, actor)
    if game.started_at or game.over:
        raise Refused("The race has started, so its field is fixed.")
    discipline = DISCIPLINES[game.system]
    if request.method != "POST":
        initial = {"title": game.title, "dice": "sealed" if game.seed else "typed"}
        conditions = ConditionsForm(discipline, initial=game.options | initial)
        return _field_page(request, game, conditions, _grid_of(discipline, quick.starters(game)))

    conditions = ConditionsForm(discipline, request.POST)
    rows = grid(0)(request.POST, form_kwargs={"discipline": discipline})
    if not (conditions.is_valid() and rows.is_valid()):
        return _field_page(request, game, conditions, rows, status=422)
    named = sorted(
        (row for row in rows if row.cleaned_data.get("name")), key=lambda row: row.cleaned_data["post"] or 99
    )
    seats = {seat["id"]: seat for seat in game.seats}
    starters = [
        Starter(row.entry, seats.pop(row.cleaned_data["seat"], None) or play.new_seat()) for row in named
    ]
    if button := request.POST.get("do"):
        return _field_page(
            request, game, conditions, _grid_of(discipline, _rework(button, discipline, starters))
        )
    try:
        typed = conditions.cleaned_data
        changes = {"options": conditions.options, "title": typed["title"], "sealed": typed["dice"]}
        quick.set_field(game=game, actor=actor, version=number(request, "version"), field=starters, **changes)
    except Refused as refusal:
        at_fault = named[refusal.post - 1] if refusal.post else conditions
        at_fault.add_error(refusal.field if refusal.field in at_fault.fields else None, str(refusal))
        return _field_page(request, game, conditions, rows, status=422)
    return redirect(game)


def _rework(button: str, discipline: Discipline, starters: list[Starter]) -> list[Starter]:
    """What one of the grid's helper buttons does. Nothing is saved until the host says so."""
    if button == "draw":
        return LOT.sample(starters, len(starters))
    if button == "roll-up":
        starters = starters or [Starter({"name": name}, play.new_seat()) for name in horse_names(LOT, 6)]
        return [Starter({**entry, **discipline.roll_up(LOT)}, seat) for entry, seat in starters]
    return starters


def _grid_of(discipline: Discipline, starters: list[Starter]) -> Any:
    initial = [{**entry, "seat": seat["id"], "post": post} for post, (entry, seat) in enumerate(starters, 1)]
    return grid(SPARE_ROWS)(initial=initial, form_kwargs={"discipline": discipline})


def _field_page(
    request: HttpRequest, game: Game, conditions: ConditionsForm, rows: Any, status: int = 200
) -> HttpResponse:
    # A refusal for staleness shows the new version, so that sending the same form again is the host's decision.
    version = game.version if status != 200 else request.POST.get("version", game.version)
    context = {
        "game": game,
        "version": version,
        "conditions": conditions,
        "rows": rows,
        "discipline": conditions.discipline,
    }
    return render(request, "races/field.html", context, status=status)
