"""What decides whether a visitor can have a shared copy of a live page, and which."""

from collections.abc import Collection, Mapping
from enum import IntEnum
from typing import Any, NamedTuple

from django.db.models import Count, Exists, OuterRef, Subquery

from clubs.access import Actor
from live.access import browser_hash
from live.models import Forecast, Game, HeldToken, Player, Room
from live.selectors.rooms import games_of, of_game_on


class Part(IntEnum):
    """What a browser has to do with a room."""

    NONE = 0
    GUEST = 1
    """It has joined, and may bet, but has no runner."""
    ACTIVE = 2


class Versions(NamedTuple):
    room_id: str
    of_page: tuple[object, ...]
    """It differs whenever what a stranger is shown does, but for the crowd's money."""
    of_crowd: int


def versions_of(watched: str, *, is_room: bool) -> Versions | None:
    shown: Any
    if is_room:
        shown = Subquery(games_of(watched).values("pk")[:1])
        rooms, own = Room.objects.filter(pk=watched), of_game_on("version")
    else:
        shown, game = watched, Game.objects.filter(pk=watched)
        rooms, own = Room.objects.filter(pk__in=game.values("room")), Subquery(game.values("version")[:1])
    odds = Subquery(Forecast.objects.filter(game=shown).values("game").annotate(all=Count("*")).values("all"))
    found = rooms.values_list(
        "pk", "crowd_version", "version", "club__public", of_game_on("sequence"), own, odds
    )
    return next((Versions(row[0], row[2:], row[1]) for row in found), None)


def parts_of(room_id: str, browsers: Collection[str]) -> Mapping[str, Part]:
    """By the value of each one's cookie. One that is left out has none."""
    cookies = {browser_hash(Actor(browser=browser)): browser for browser in browsers}
    guest = Exists(Player.objects.filter(token=OuterRef("token"), racing=False, look={}))
    parts: dict[str, Part] = {}
    for hashed, is_guest in HeldToken.objects.filter(room=room_id, browser__in=cookies).values_list(
        "browser", guest
    ):
        part = Part.GUEST if is_guest else Part.ACTIVE
        parts[cookies[hashed]] = max(part, parts.get(cookies[hashed], part))
    return parts
