"""Quick races: typed names, no account, and no effect on anyone's records."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

from django.db import transaction

from clubs.access import OPERATOR, Actor
from dice.errors import Refused
from dice.rules import name_key
from live import access
from live.engine.session import GameSession
from live.models import Game, Player, Room, Seat
from live.selectors.rooms import GAMES_KEPT, Starter, games_of, starters
from live.services import games, play, players, rooms
from races import stat_limits
from races.names import LOT, every_horse_name, horse_names
from races.rivals import DIFFICULTIES, TEMPERAMENTS, rival_figures
from races.runner_list import read_runner
from races.systems import RACING_SYSTEMS
from races.systems.base import AnyRacingSystem

SAMPLE_SECONDS = 5


@transaction.atomic
def start(
    *,
    system: AnyRacingSystem,
    entries: Sequence[Mapping[str, Any]],
    title: str,
    sealed: bool,
    by_lot: bool,
    for_players: bool = False,
) -> Game:
    """A race `for_players` may open with no runners, and everyone in it rolls their own dice."""
    # Before the draw, so that a refusal counts lines as they were typed.
    system.rules.setup({}, entries, filling=for_players)
    return games.create(
        system=system.key,
        options={},
        entries=LOT.sample(entries, len(entries)) if by_lot else entries,
        sealed=sealed,
        title=title,
        room=rooms.open_room(joining=Room.Joining.RACERS),
        filling=for_players,
        everyone_rolls=for_players,
    )


def start_sample(*, system: AnyRacingSystem) -> Game:
    """It is off at once, and runs itself."""
    entries = [{"name": name, **system.roll_up(LOT)} for name in horse_names(LOT, 6)]
    game = games.create(
        system=system.key,
        options=system.sample,
        entries=entries,
        sealed=True,
        title="The Sample Stakes",
        round_seconds=SAMPLE_SECONDS,
    )
    return play.advance(game_id=game.id, actor=OPERATOR, version=game.version)


@transaction.atomic
def start_next(*, room: Room, actor: Actor, system: AnyRacingSystem) -> Game:
    """A room's next race, with the runners of its last. They have the stats that they last had in these rules."""
    access.require_host(room, actor)
    last = rooms.require_between_games(room.id)
    assert last
    races = games_of(room.id).filter(system__in=RACING_SYSTEMS)
    last_race, alike = races.first(), races.filter(system=system.key).first()
    had = {seat.key: entry for entry, seat in starters(alike)} if alike else {}

    def stats(seat: Seat) -> Mapping[str, Any]:
        return had.get(seat.key) or (
            stat_limits.rolled(system, room, seat.player) if seat.player else system.typical
        )

    # A rival's stats were set against one field, under one set of rules.
    field = [
        one
        for one in (starters(last_race) if last_race else ())
        if one.seat.key in had or "difficulty" not in one.seat.look
    ]
    options = {key: value for key, value in alike.options.items() if key != "class"} if alike else {}
    games.create(
        system=system.key,
        options=options,
        entries=[{**stats(seat), "name": entry["name"]} for entry, seat in field],
        seats=[seat for _, seat in field],
        sealed=bool(last.seed),
        room=room,
        filling=True,
        **{name: getattr(last, name) for name in ("everyone_rolls", "choice_seconds", "speakers")},
    )
    return games_of(room.id)[0]


def revise(*, game: Game, actor: Actor, version: int, change: games.FieldChange, **conditions: Any) -> Game:
    """A host's change to the field. Players follow what it does to their runners."""

    def with_players(before: list[Starter]) -> Sequence[Starter]:
        riding = {seat.player_id for _, seat in before if seat.player_id}
        field = change(before)
        if riding:
            rooms.changed(game.room_id)
            Player.objects.filter(pk__in=riding - {seat.player_id for _, seat in field}).update(racing=False)
        for entry, seat in field:
            if (player := seat.player) and (player.name, player.look) != (entry["name"], seat.look):
                player.look = seat.look
                players.set_name(player, entry["name"])
        return field

    return games.revise(game_id=game.id, actor=actor, version=version, change=with_players, **conditions)


def add(*, game: Game, actor: Actor, version: int, name: str) -> Game:
    newcomer = Starter(read_runner(name, RACING_SYSTEMS[game.system]), Seat())
    return revise(game=game, actor=actor, version=version, change=lambda field: [*field, newcomer])


def add_rival(*, game: Game, actor: Actor, version: int, difficulty: str, temperament: str) -> Game:
    if difficulty not in DIFFICULTIES or temperament not in TEMPERAMENTS:
        raise Refused("A rival is easy, even or hard, and careful or bold.")
    system = RACING_SYSTEMS[game.system]

    def with_rival(field: list[Starter]) -> list[Starter]:
        # Against the players, or each hard rival would be harder than the last.
        others = [entry for entry, seat in field if "difficulty" not in seat.look]
        usual = system.rules.entry.model_validate({"name": "Usual", **system.typical}).model_dump()
        edge = partial(system.rival_edge, GameSession(game).setup)
        figures = rival_figures(system.rules.entry, others or [usual], edge, difficulty)
        taken = {name_key(entry["name"]) for entry, _ in field}
        # A name from earlier in the evening would stand twice in its score.
        earlier = games_of(game.room_id).values_list("entries", flat=True)[:GAMES_KEPT]
        used = {entry["name"] for entries in earlier for entry in entries}
        free = [name for name in every_horse_name(LOT) if name_key(name) not in taken]
        name = min(free, key=used.__contains__)
        seat = Seat(
            look={"difficulty": difficulty, **({"temperament": temperament} if system.seated else {})}
        )
        return [*field, Starter({"name": name, **figures}, seat)]

    return revise(game=game, actor=actor, version=version, change=with_rival)


def scratch(*, game: Game, actor: Actor, version: int, post: int) -> Game:
    def without(field: list[Starter]) -> list[Starter]:
        if not 1 <= post <= len(field):
            raise Refused(f"There is no lane {post} in a race of {len(field)}.")
        return field[: post - 1] + field[post:]

    return revise(game=game, actor=actor, version=version, change=without)
