"""The rooms API."""

from typing import Any

from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from ninja import Router, Status

from api.access import actor_of, bearer, reader_of
from api.schemas.common import answers
from api.schemas.rooms import Joined, NewPlayer, RoomOut, RoomSettings
from betting.selectors import players_with_balances
from betting.services import opening
from clubs.access import Actor
from live import access
from live.models import Room
from live.selectors.rooms import evening, games_of
from live.services import guests, players, rooms

router = Router(tags=["rooms"])


def _facts(room: Room, actor: Actor) -> dict[str, Any]:
    so_far = evening(room.id)
    return {
        "id": room.id,
        "url": room.get_absolute_url(),
        "json_socket": f"/ws/{room.id}/json/",
        "game": games_of(room.id).values_list("pk", flat=True).first(),
        "games": [played.id for played in so_far.games],
        "joining": room.joining,
        "scenery": room.scenery,
        "code": (room.working_code if not room.code_hidden or access.is_host(room, actor) else "") or None,
        "players": players_with_balances(room)
        if room.betting_seconds or room.games.filter(betting__has_key="prices").exists()
        else list(room.players.filter(removed=False).order_by("pk").values("name")),
        "betting": bool(room.betting_seconds),
        "scores": [score._asdict() for score in so_far.scores],
    }


@router.get("/{game:room}", response=answers(200, RoomOut, 404), exclude_unset=True, url_name="room")
def read(request: HttpRequest, room: str) -> dict[str, Any]:
    """What is on, who has joined, and the score."""
    return _facts(get_object_or_404(Room, pk=room), reader_of(request))


@router.patch(
    "/{game:room}", response=answers(200, RoomOut, 400, 401, 403, 404, 413, 422), auth=bearer, url_name="room"
)
def configure(request: HttpRequest, room: str, body: RoomSettings) -> dict[str, Any]:
    """Say who may join, hide the code, choose the scenery, or turn betting on or off."""
    actor = actor_of(request)
    if body.betting is not None:
        opening.switch(room_id=room, actor=actor, on=body.betting)
    return _facts(rooms.configure(room_id=room, actor=actor, **body.model_dump(exclude={"betting"})), actor)


@router.post(
    "/{game:room}/players", response=answers(201, Joined, 400, 404, 413, 422, 429), url_name="join-room"
)
def join(request: HttpRequest, room: str, body: NewPlayer) -> Status[Any]:
    """Join as a guest. It changes no game."""
    with guests.joining(request, body.code):
        player = players.join(room_id=room, actor=Actor(), name=body.name, code=body.code)
    return Status(201, player)
