"""What goes down a socket: a game rendered once for pages, and once for bots."""

import json
from typing import Any, NamedTuple

from django.template.loader import render_to_string

from live.access import shows_room_to_all
from live.engine.public import ask_for_odds, state, view_of
from live.engine.systems import AnyPublicGame
from live.models import Game, Room
from live.selectors.rooms import evening, games_of, racers

PAGE, JSON = "page", "json"
SNAPSHOT, ODDS, CROWD, ROOM, MONEY = "snapshot", "odds", "crowd", "room", "money"


class Frame(NamedTuple):
    """A listener needs only the newest frame of each kind."""

    audience: str
    kind: str
    version: int
    text: str


def stamp(sequence: int, version: int) -> int:
    """A frame's version. It rises from game to game too, so a room's listeners get only the game that is on."""
    return sequence << 32 | version


def board_html(view: AnyPublicGame) -> str:
    html = render_to_string(view.system.templates["board"], {"view": view, **view.system.board(view)})
    # Indentation is a third of a frame's bytes. Users' text holds no line breaks, so none of it is touched.
    return "\n".join(filter(None, (line.strip() for line in html.split("\n"))))


def as_json(kind: str, content: dict[str, Any]) -> str:
    return json.dumps({"type": kind, **content}, separators=(",", ":"))


def snapshot(view: AnyPublicGame) -> list[Frame]:
    ask_for_odds(view)
    version, facts = (
        stamp(view.sequence, view.version),
        state(view, with_room=shows_room_to_all(view.club_id)),
    )
    return [
        Frame(PAGE, SNAPSHOT, version, board_html(view)),
        Frame(JSON, SNAPSHOT, version, as_json(SNAPSHOT, facts)),
    ]


def simulated_odds(view: AnyPublicGame) -> list[Frame]:
    """Simulated odds come after their snapshot, in a small frame of their own."""
    if not (view.odds and view.odds.margin):
        return []
    chances = "|".join(view.chance(runner.post) for runner in view.runners)
    html = render_to_string(
        "live/parts.html#odds", {"game": view.id, "key": view.odds_key, "chances": chances}
    )
    facts = {
        "version": view.version,
        "round": view.standing.round,
        "chances": view.odds.chances,
        "chances_margin": view.odds.margin,
    }
    version = stamp(view.sequence, view.version)
    return [Frame(PAGE, ODDS, version, html), Frame(JSON, ODDS, version, as_json(ODDS, facts))]


def room_context(room: Room) -> dict[str, Any]:
    """What anyone in a room may know of it."""
    return {"room": room, "evening": evening(room.id), "racers": racers(room.id)}


def room_html(room: Room) -> str:
    return render_to_string("live/room.html#frame", room_context(room))


def money_html(room: Room) -> str:
    return render_to_string("live/room.html#money", {"room": room})


def money(room_id: str) -> list[Frame]:
    return [
        Frame(PAGE, MONEY, room.crowd_version, money_html(room)) for room in Room.objects.filter(pk=room_id)
    ]


def current(watched: str) -> tuple[str | None, list[Frame]]:
    """For the id of a game or a room: the room's id, and the frames that bring a new listener up to date."""
    game, found = Game.objects.filter(pk=watched).first(), []
    if game:
        room_id = game.room_id
    elif room := Room.objects.filter(pk=watched).first():
        room_id, game, found = (
            room.id,
            games_of(room.id).first(),
            [Frame(PAGE, ROOM, room.version, room_html(room)), *money(room.id)],
        )
    else:
        return None, []
    return room_id, [*snapshot(view := view_of(game)), *simulated_odds(view), *found] if game else found


def crowd(watching: int, serial: int) -> Frame:
    return Frame(
        PAGE, CROWD, serial, render_to_string("live/parts.html#crowd", {"watching": f"{watching:,}"})
    )
