"""Quick races: typed names, no account, and no effect on anyone's records."""

from collections.abc import Mapping, Sequence
from itertools import count
from typing import Any

from clubs.access import Actor
from dice.errors import Refused
from dice.rules import name_key
from live.models import Game, Seat
from live.services import games
from races.names import LOT, horse_names
from races.rivals import DIFFICULTIES, TEMPERAMENTS, rival_figures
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


def add_rival(*, game: Game, actor: Actor, version: int, difficulty: str, temperament: str) -> Game:
    if difficulty not in DIFFICULTIES or temperament not in TEMPERAMENTS:
        raise Refused("A rival is easy, even or hard, and careful or bold.")
    system, field = RACING_SYSTEMS[game.system], starters(game)
    # Against the players, or each hard rival would be harder than the last.
    players = [starter.entry for starter in field if "difficulty" not in starter.seat.look]
    figures = rival_figures(system.rules.entry, players or game.entries, system.rival_edge, difficulty)
    taken = {name_key(entry["name"]) for entry in game.entries}
    name = next(name for _ in count() for name in horse_names(LOT, 20) if name_key(name) not in taken)
    seat = Seat(look={"difficulty": difficulty, **({"temperament": temperament} if system.seated else {})})
    return set_field(
        game=game, actor=actor, version=version, field=[*field, Starter({"name": name, **figures}, seat)]
    )


def scratch(*, game: Game, actor: Actor, version: int, post: int) -> Game:
    field = starters(game)
    if not 1 <= post <= len(field):
        raise Refused(f"There is no post {post} in a field of {len(field)}.")
    return set_field(game=game, actor=actor, version=version, field=field[: post - 1] + field[post:])
