"""The host's and riders' panel, and the actions posted from it."""

import re
from collections.abc import Callable
from functools import wraps
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from clubs.access import Actor
from clubs.links import link_to
from clubs.pages import confirmed
from dice.errors import Refused
from live import access
from live.engine import systems
from live.engine.public import view_of
from live.engine.session import GameSession
from live.engine.state import OpenRound
from live.engine.systems import AnyPublicGame
from live.errors import Unconfirmed, status_of
from live.models import Game
from live.services import clock, corrections, games, guests, play
from live.views import controller, typed_dice
from live.views.hosting import moved

PACES = {3: "3 seconds", 5: "5 seconds", 10: "10 seconds", 20: "20 seconds", 60: "minute", 3600: "hour"}
TIME_LIMITS = {
    15: "15 seconds",
    30: "30 seconds",
    60: "1 minute",
    300: "5 minutes",
    3600: "1 hour",
    86400: "1 day",
}


def panel_context(game: Game, view: AnyPublicGame, actor: Actor) -> dict[str, Any]:
    actor = access.in_room(game.room_id, actor)
    host = access.is_host(game, actor)
    seats = access.seats_of(game, actor)
    if not (host or seats):
        return {}
    usual = game.round_seconds or 5
    open_round = OpenRound.model_validate(game.open_round)
    questions: list[dict[str, Any]] = [
        {
            "prompt": prompt,
            "runner": view.runners[prompt.post - 1],
            "question": view.system.question(view, prompt),
            # A host who answers for a rider is not shown what the rider has chosen.
            "picked": open_round.given.get(prompt.slot) if prompt.post in seats else None,
        }
        for prompt in open_round.prompts
        if prompt.faces is None and (prompt.post in seats or (host and prompt.slot not in open_round.given))
    ]
    dice = [prompt for prompt in view.awaiting if prompt.faces]
    return {
        "panel": True,
        "game": game,
        "host": host,
        "leads": host or view.system.rider_leads,
        "controller": not host and (bool(actor.tokens) or not game.club_id),
        "moved_on": view.over and not game.is_on,
        "riding": [controller.rider(view, post, open_round) for post in seats],
        "has_riders": view.has_riders,
        "gathering": GameSession(game).gathering if host and view.status == "gate" else False,
        "own_questions": [question for question in questions if question["prompt"].post in seats],
        "other_questions": [question for question in questions if question["prompt"].post not in seats],
        "choosing": bool(open_round.open_choices),
        "chosen_before": any(prompt.slot in game.bound for prompt in open_round.open_choices),
        "round_due": view.round_name(view.standing.round + 1),
        "wanted": [] if view.sealed else [(view.runners[prompt.post - 1], prompt) for prompt in dice],
        "rolling": view.awaited if view.sealed and dice else [],
        "throws": controller.throws(view, seats) if view.everyone_rolls or not open_round.together else [],
        "next_step": "" if view.over or view.short else view.system.next_step(view),
        "can_undo": view.status != "abandoned" and game.started_at and not (view.seed or view.void_reason),
        "again": None if game.club_id else "Run again",
        "next_systems": [] if game.club_id else systems.races(),
        "usual_pace": usual,
        "paces": sorted(({usual: f"{usual} seconds"} | PACES).items()),
        "time_limits": TIME_LIMITS,
        **(typed_dice.latest(game, view, open_round) if host else {}),
        **view.system.controls(game, view, host=host),
    }


def render_panel(request: HttpRequest, game: Game, *, status: int = 200, **extra: Any) -> HttpResponse:
    view = view_of(game)
    context = {"view": view, **panel_context(game, view, Actor.of(request)), **extra}
    return render(request, "live/panel.html", context, status=status)


def action(change: Callable[[HttpRequest, str, Actor], Game]) -> Callable[..., HttpResponse]:
    """Make a view of a change. It answers with the fresh panel, or the panel and why nothing changed."""

    @require_POST
    @wraps(change)
    def view(request: HttpRequest, game_id: str) -> HttpResponse:
        htmx = "HX-Request" in request.headers
        try:
            game = change(request, game_id, Actor.of(request))
        except Refused as refusal:
            if not htmx or isinstance(refusal, Unconfirmed):
                raise
            status = status_of(refusal)
            return render_panel(
                request,
                Game.objects.get(pk=game_id),
                status=status,
                refusal=refusal,
                not_entered=request.POST.get("dice") if status == 409 else None,
                speakers=typed_dice.asked_about(request, refusal),
            )
        return render_panel(request, game) if htmx else redirect(game)

    return view


def number(request: HttpRequest, name: str, *, signed: bool = False, called: str = "") -> int:
    text = request.POST.get(name, "")
    if not re.fullmatch(r"[-+]?\d{1,9}" if signed else r"\d{1,9}", text):
        raise Refused(f"The {called or name} should be a whole number.", field=name)
    return int(text)


@require_safe
@never_cache
def show(request: HttpRequest, game_id: str) -> HttpResponse:
    return render_panel(request, get_object_or_404(Game, pk=game_id))


@action
def advance(request: HttpRequest, game_id: str, actor: Actor) -> Game:
    return play.advance(
        game_id=game_id,
        actor=actor,
        version=number(request, "version"),
        dice=request.POST.get("dice", "").strip() or (),
        speakers=typed_dice.answers(request),
        defaults="all" if "all" in request.POST else "open",
        confirmed=confirmed(request),
    )


@action
def correct(request: HttpRequest, game_id: str, actor: Actor) -> Game:
    return corrections.correct(
        game_id=game_id,
        actor=actor,
        version=number(request, "version"),
        die=request.POST.get("slot", ""),
        face=number(request, "face"),
        confirmed=confirmed(request),
    )[0]


@action
def forget_speakers(request: HttpRequest, game_id: str, actor: Actor) -> Game:
    return play.forget_speakers(game_id=game_id, actor=actor)


@action
def answer(request: HttpRequest, game_id: str, actor: Actor) -> Game:
    pick = request.POST.get("pick", "")
    picks = request.POST.get("throw") or [number(request, "pick") if pick.isdecimal() else pick]
    return play.answer(game_id=game_id, actor=actor, prompt_id=request.POST.get("prompt", ""), picks=picks)


@action
def undo(request: HttpRequest, game_id: str, actor: Actor) -> Game:
    return play.undo(game_id=game_id, actor=actor, version=number(request, "version"))


@action
def intervene(request: HttpRequest, game_id: str, actor: Actor) -> Game:
    return play.intervene(
        game_id=game_id,
        actor=actor,
        version=number(request, "version"),
        kind=request.POST.get("kind", ""),
        post=number(request, "post"),
        amount=number(request, "amount", signed=True) if "amount" in request.POST else None,
        reason=request.POST.get("reason"),
    )


@action
def abandon(request: HttpRequest, game_id: str, actor: Actor) -> Game:
    return play.abandon(game_id=game_id, actor=actor, version=number(request, "version"))


@action
def let_everyone_roll(request: HttpRequest, game_id: str, actor: Actor) -> Game:
    return play.let_everyone_roll(game_id=game_id, actor=actor, on="on" in request.POST)


@action
def limit_choices(request: HttpRequest, game_id: str, actor: Actor) -> Game:
    seconds = number(request, "seconds") if request.POST.get("seconds") else None
    return clock.limit_choices(game_id=game_id, actor=actor, seconds=seconds)


@action
def say(request: HttpRequest, game_id: str, actor: Actor) -> Game:
    return play.say(game_id=game_id, actor=actor, text=request.POST.get("text", ""))


@action
def set_pace(request: HttpRequest, game_id: str, actor: Actor) -> Game:
    seconds = number(request, "seconds") if request.POST.get("seconds") else None
    return clock.set_pace(game_id=game_id, actor=actor, seconds=seconds)


@require_POST
def run_again(request: HttpRequest, game_id: str) -> HttpResponse:
    guests.admit_again(request, game_id, Actor.of(request))
    game = games.run_again(game_id=game_id, actor=Actor.of(request))
    return moved(request, game.room_id) if "HX-Request" in request.headers else redirect(game)


@require_safe
@never_cache
def links(request: HttpRequest, game_id: str) -> HttpResponse:
    """The co-host's and riders' links. They are fetched on demand, so that a streamed page never holds them."""
    game = get_object_or_404(Game, pk=game_id)
    access.require_host(game, Actor.of(request))
    view, door = view_of(game), reverse("enter", args=[game_id])
    runners = view.runners if view.has_riders else []
    context = {
        "view": view,
        "co_host": None if game.club_id else link_to(request, f"{door}?key={access.host_token(game)}"),
        "riders": [
            (runner, link_to(request, f"{door}?key={token}"))
            for runner, token in zip(runners, access.rider_tokens(game), strict=False)
            if not runner.rival
        ],
    }
    return render(request, "live/links.html", context)
