"""A bettor's slip, their ledger, and the host's switch."""

from contextlib import nullcontext

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from betting import selectors
from betting.services import bets, opening
from betting.views.board import slip_context
from clubs.access import Actor
from clubs.pages import page_of
from live.models import Game, Room
from live.selectors.rooms import games_of
from live.services import guests
from live.views import cookies
from live.views.hosting import moved
from live.views.panel import number


def _slip(request: HttpRequest, room_id: str, actor: Actor) -> HttpResponse:
    context = slip_context(request, get_object_or_404(Room, pk=room_id), games_of(room_id).first(), actor)
    return render(request, "betting/slip.html#slip", {"slip": context})


def _game(request: HttpRequest, room_id: str) -> Game:
    return get_object_or_404(Game, room=room_id, pk=request.POST.get("game", "").replace("\0", ""))


@require_safe
@never_cache
def show(request: HttpRequest, room_id: str) -> HttpResponse:
    return _slip(request, room_id, Actor.of(request))


@require_POST
def place(request: HttpRequest, room_id: str) -> HttpResponse:
    actor, typed = Actor.of(request).with_browser(), request.POST
    bets.require_bettor(game := _game(request, room_id), actor)
    joining_as = (typed["name"], typed.get("code", "")) if "name" in typed else None
    with guests.joining(request, joining_as[1]) if joining_as else nullcontext():
        bets.place(
            game_id=game.id,
            actor=actor,
            key=typed.get("key", "").replace("\0", ""),
            kind=typed.get("kind", ""),
            post=number(request, "post"),
            stake=number(request, "stake") if "stake" in typed else number(request, "other", called="stake"),
            price=number(request, "price"),
            joining_as=joining_as,
        )
    return cookies.remember(_slip(request, room_id, actor), request, actor)


@require_POST
def take_back(request: HttpRequest, room_id: str) -> HttpResponse:
    bets.take_back(
        game_id=_game(request, room_id).id, actor=(actor := Actor.of(request)), bet_id=number(request, "bet")
    )
    return _slip(request, room_id, actor)


@require_safe
@never_cache
def ledger(request: HttpRequest, room_id: str) -> HttpResponse:
    room = get_object_or_404(Room, pk=room_id)
    account = selectors.account_of(room, Actor.of(request))
    context = {
        "room": room,
        "account": account,
        "page": account and page_of(request, selectors.ledger_of(account)),
    }
    return render(request, "betting/ledger.html", context)


@require_POST
def switch(request: HttpRequest, room_id: str) -> HttpResponse:
    seconds = number(request, "seconds") if request.POST.get("seconds") else None
    opening.switch(
        room_id=room_id, actor=Actor.of(request), on=request.POST.get("on") != "no", seconds=seconds
    )
    card = getattr(Room.objects.get(pk=room_id), "card", None)
    return redirect(card) if card and "HX-Request" not in request.headers else moved(request, room_id)
