"""What goes down a socket: a game rendered once for pages, and once for bots."""

import json
from typing import Any, NamedTuple

from django.template.loader import render_to_string

from live.engine.public import ask_for_odds, state, view_of
from live.engine.systems import AnyPublicGame
from live.models import Game

PAGE, JSON = "page", "json"
SNAPSHOT, ODDS, CROWD = "snapshot", "odds", "crowd"


class Frame(NamedTuple):
    """A listener needs only the newest frame of each kind."""

    audience: str
    kind: str
    version: int
    text: str


def board_html(view: AnyPublicGame) -> str:
    html = render_to_string(view.system.templates["board"], {"view": view, **view.system.board(view)})
    # Indentation is a third of a frame's bytes. Users' text holds no line breaks, so none of it is touched.
    return "\n".join(filter(None, (line.strip() for line in html.split("\n"))))


def as_json(kind: str, content: dict[str, Any]) -> str:
    return json.dumps({"type": kind, **content}, separators=(",", ":"))


def snapshot(view: AnyPublicGame) -> list[Frame]:
    ask_for_odds(view)
    return [
        Frame(PAGE, SNAPSHOT, view.version, board_html(view)),
        Frame(JSON, SNAPSHOT, view.version, as_json(SNAPSHOT, state(view))),
    ]


def simulated_odds(view: AnyPublicGame) -> list[Frame]:
    """Simulated odds come after their snapshot, in a small frame of their own."""
    if not (view.odds and view.odds.margin):
        return []
    chances = "|".join(view.chance(runner.post) for runner in view.runners)
    html = render_to_string("live/parts.html#odds", {"key": view.odds_key, "chances": chances})
    facts = {
        "version": view.version,
        "round": view.standing.round,
        "chances": view.odds.chances,
        "chances_margin": view.odds.margin,
    }
    return [Frame(PAGE, ODDS, view.version, html), Frame(JSON, ODDS, view.version, as_json(ODDS, facts))]


def current(game_id: str) -> list[Frame]:
    """The frames that bring a new listener up to date, or none if there is no such game."""
    game = Game.objects.filter(pk=game_id).first()
    return [*snapshot(view := view_of(game)), *simulated_odds(view)] if game else []


def crowd(watching: int, serial: int) -> Frame:
    return Frame(
        PAGE, CROWD, serial, render_to_string("live/parts.html#crowd", {"watching": f"{watching:,}"})
    )
