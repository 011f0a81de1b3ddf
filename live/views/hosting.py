"""A room's short code, and what its host does to it and to its players."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST
from django_htmx.http import trigger_client_event

from clubs.access import Actor
from clubs.pages import form_page, sent
from live import access
from live.forms import CodeForm
from live.models import Room
from live.services import guests, players, rooms

PLAYERS_LISTED = 40


def room_context(room: Room, actor: Actor) -> dict[str, Any]:
    context: dict[str, Any] = {"player": access.player_of(room.id, actor)}
    if access.is_host(room, actor):
        present = room.players.filter(removed=False)
        listed = list(present.order_by("-racing", "-pk")[:PLAYERS_LISTED])
        count = present.count() if len(listed) == PLAYERS_LISTED else len(listed)
        context |= {"room_host": True, "players": listed, "player_count": count}
    elif not context["player"]:
        context["removed"] = access.player_of(room.id, actor, removed=True)
    return context


def moved(request: HttpRequest, room_id: str) -> HttpResponse:
    """The answer to a change in a room. A page that is open there fetches the news."""
    if "HX-Request" not in request.headers:
        return redirect("room", room_id)
    address = Room(id=room_id).get_absolute_url()
    return trigger_client_event(HttpResponse(status=204), "room-changed", {"address": address})


def room_action(change: Callable[..., object]) -> Callable[..., HttpResponse]:
    @require_POST
    @wraps(change)
    def view(request: HttpRequest, room_id: str, **arguments: Any) -> HttpResponse:
        change(request, room_id, Actor.of(request), **arguments)
        return moved(request, room_id)

    return view


@room_action
def configure(request: HttpRequest, room_id: str, actor: Actor) -> None:
    switches = {
        name: request.POST[name] == "yes" for name in ("code_hidden", "code_wanted") if name in request.POST
    }
    rooms.configure(
        room_id=room_id,
        actor=actor,
        joining=request.POST.get("joining"),
        scenery=request.POST.get("scenery"),
        **switches,
    )


@room_action
def rename(request: HttpRequest, room_id: str, actor: Actor, player_id: int) -> None:
    players.rename(room_id=room_id, actor=actor, player_id=player_id, name=request.POST.get("name", ""))


@room_action
def remove(request: HttpRequest, room_id: str, actor: Actor, player_id: int) -> None:
    players.remove(room_id=room_id, actor=actor, player_id=player_id)


def go(request: HttpRequest) -> HttpResponse:
    form = CodeForm(**sent(request))

    def find() -> Room:
        room = guests.room_with_code(request, form.cleaned_data["code"])
        if room.code_hidden:
            request.session["room code"] = [room.id, room.code]  # So that nobody types it twice.
        return room

    return form_page(request, form, find, title="Join a room", button="Go to the room")


def code_typed_for(request: HttpRequest, room: Room) -> str:
    room_id, code = request.session.get("room code", ("", ""))
    return code if room_id == room.id else ""
