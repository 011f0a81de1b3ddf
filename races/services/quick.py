"""Quick races: typed names, no account, and no effect on anyone's records."""

from collections.abc import Mapping, Sequence
from typing import Any

from clubs.access import Actor
from dice.errors import Refused
from live.models import Game, Seat
from live.services import games
from races.names import LOT, horse_names
from races.runner_list import read_runner
from races.selectors.fields import Starter, starters
from races.systems import RACING_SYSTEMS
from races.systems.base import AnyRacingSystem


def start(
    *, system: AnyRacingSystem, entries: Sequence[Mapping[str, Any]], title: str, sealed: bool, by_lot: bool
) -> Game:
    system.rules.setup({}, entries)  # Before the draw, so that a refusal counts lines as they were typed.
    drawn = LOT.sample(entries, len(entries)) if by_lot else entries
    return games.create(system=system.key, options={}, entries=drawn, sealed=sealed, title=title)


def start_sample(*, system: AnyRacingSystem) -> Game:
    entries = [{"name": name, **system.roll_up(LOT)} for name in horse_names(LOT, 6)]
    return games.create(
        system=system.key,
        options=system.sample,
        entries=entries,
        sealed=True,
        title="The Sample Stakes",
    )


def set_field(*, game: Game, actor: Actor, version: int, field: Sequence[Starter], **changes: Any) -> Game:
    unchanged = {"options": game.options, "title": game.title, "sealed": bool(game.seed)}
    entries, seats = [starter.entry for starter in field], [starter.seat for starter in field]
    return games.revise(
        game_id=game.id, actor=actor, version=version, entries=entries, seats=seats, **unchanged | changes
    )


def add(*, game: Game, actor: Actor, version: int, name: str) -> Game:
    newcomer = Starter(read_runner(name, RACING_SYSTEMS[game.system]), Seat())
    return set_field(game=game, actor=actor, version=version, field=[*starters(game), newcomer])


def scratch(*, game: Game, actor: Actor, version: int, post: int) -> Game:
    field = starters(game)
    if not 1 <= post <= len(field):
        raise Refused(f"There is no post {post} in a field of {len(field)}.")
    return set_field(game=game, actor=actor, version=version, field=field[: post - 1] + field[post:])
