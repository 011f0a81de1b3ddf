"""Quick races: typed names, no account, and no effect on anyone's records."""

import random
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from dice.errors import Refused
from live import play
from live.access import Actor
from live.models import Game
from races.names import horse_names
from races.runner_list import read_runner
from races.systems import DISCIPLINES
from races.systems.discipline import Discipline

LOT = random.SystemRandom()


class Starter(NamedTuple):
    entry: Mapping[str, Any]
    seat: Mapping[str, Any]


def start(
    *, discipline: Discipline, entries: Sequence[Mapping[str, Any]], title: str, sealed: bool, by_lot: bool
) -> Game:
    discipline.rules.setup({}, entries)  # Before the draw, so that a refusal counts lines as they were typed.
    drawn = LOT.sample(entries, len(entries)) if by_lot else entries
    return play.create(system=discipline.key, options={}, entries=drawn, sealed=sealed, title=title)


def start_sample(*, discipline: Discipline) -> Game:
    entries = [{"name": name, **discipline.roll_up(LOT)} for name in horse_names(LOT, 6)]
    return play.create(
        system=discipline.key,
        options=discipline.sample,
        entries=entries,
        sealed=True,
        title="The Sample Stakes",
    )


def starters(game: Game) -> list[Starter]:
    return [Starter(entry, seat) for entry, seat in zip(game.entries, game.seats, strict=True)]


def set_field(*, game: Game, actor: Actor, version: int, field: Sequence[Starter], **changes: Any) -> Game:
    unchanged = {"options": game.options, "title": game.title, "sealed": bool(game.seed)}
    entries, seats = [starter.entry for starter in field], [starter.seat for starter in field]
    return play.revise(
        game_id=game.id, actor=actor, version=version, entries=entries, seats=seats, **unchanged | changes
    )


def add(*, game: Game, actor: Actor, version: int, name: str) -> Game:
    newcomer = Starter(read_runner(name, DISCIPLINES[game.system]), play.new_seat())
    return set_field(game=game, actor=actor, version=version, field=[*starters(game), newcomer])


def scratch(*, game: Game, actor: Actor, version: int, post: int) -> Game:
    field = starters(game)
    if not 1 <= post <= len(field):
        raise Refused(f"There is no post {post} in a field of {len(field)}.")
    return set_field(game=game, actor=actor, version=version, field=field[: post - 1] + field[post:])
