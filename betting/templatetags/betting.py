"""What betting adds to a room's pages and frames, which belong to an app that knows nothing of it."""

from typing import Any

from django import template

from betting import selectors
from betting.views.board import board_context, slip_context
from clubs.access import Actor
from live.models import Game, Room
from live.selectors.rooms import games_of

register = template.Library()


def _game_on(context: template.Context, room: Room) -> Game | None:
    """A page has read it already."""
    game: Game | None = context["on"] if "on" in context else games_of(room.id).first()
    return game


@register.simple_tag(takes_context=True)
def betting_board(context: template.Context, room: Room) -> dict[str, Any]:
    return board_context(room, _game_on(context, room))


@register.simple_tag(takes_context=True)
def crowds_money(context: template.Context, room: Room) -> dict[str, Any]:
    game = _game_on(context, room)
    money = game and game.betting and selectors.money_on(game.id, len(game.entries), room.crowd_version)
    return {"game": game, "money": money}


@register.simple_tag(takes_context=True)
def own_slip(context: template.RequestContext, room: Room) -> dict[str, Any]:
    return slip_context(context.request, room, _game_on(context, room), Actor.of(context.request))


@register.filter
def price(hundredths: int) -> str:
    return f"{hundredths / 100:.2f}"


@register.filter
def gain(amount: int) -> str:
    return f"{amount:+,}".replace("-", "−") if amount else "0"
