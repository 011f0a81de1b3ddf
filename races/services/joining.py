"""Players' own runners in a quick room."""

from collections.abc import Mapping
from typing import Any

from clubs.access import Actor
from dice.errors import Refused
from dice.rules import Stored, name_key
from live import access
from live.engine import events
from live.engine.changes import changing
from live.engine.session import GameSession
from live.models import Game, Player, Room, Seat
from live.selectors.rooms import Starter, games_of, racers, starters
from live.services import games, players
from races import stat_limits
from races.systems import RACING_SYSTEMS
from races.systems.base import AnyRacingSystem

MOST_RUNNERS = 20


def at_the_gate(game: Game) -> AnyRacingSystem | None:
    """The rules of a race whose field can still change."""
    return RACING_SYSTEMS.get(game.system) if players.field_is_open(game) else None


def enter(
    *,
    room_id: str,
    actor: Actor,
    name: str,
    look: Mapping[str, str],
    stats: Mapping[str, Any],
    stats_for: AnyRacingSystem | None,
    code: str = "",
) -> Player:
    """Join with a runner, or change one's own. Stats left out are rolled. Once a race is off, it is for the next."""
    with players.game_on(room_id) as session:
        game, room = session.game, session.game.room
        players.require_open_to_racers(room, actor)
        player = players.join(room_id=room_id, actor=actor, name=name, code=code)
        field = starters(game)
        if not (system := at_the_gate(game)):
            last_race = games_of(room_id).filter(system__in=RACING_SYSTEMS).first()
            field = starters(last_race) if last_race else []
        others = [
            one
            for one in field
            if not one.seat.player or (one.seat.player.racing and one.seat.player != player)
        ]
        names = {name_key(entry["name"]) for entry, seat in others if not seat.player}
        if name_key(player.name) in names:
            raise Refused(
                f"A runner is already called “{player}”. Choose another name, or ride that one.", field="name"
            )
        if not player.racing and len(names) + len(racers(room_id)) >= MOST_RUNNERS:
            raise Refused(f"The race is full: it takes {MOST_RUNNERS} runners. You can still watch.")
        player.racing, player.look = True, dict(look)
        player.save()
        if stats_for and stats:
            player.next_stats[stats_for.key] = typed = stat_limits.rolled(stats_for, room, player, stats)
            stat_limits.check(stats_for, room, typed)
        if system:
            own = next((one for one in field if one.seat.player == player), None)
            figures = stat_limits.rolled(system, room, player) if stats_for is system or not own else {}
            figures |= _take_next_stats(system, room, player)
            if not own:
                field.append(own := Starter({}, Seat(player=player)))
            own.seat.look = player.look
            changed = Starter(own.entry | figures | {"name": player.name}, own.seat)
            games.set_field(session, [changed if one is own else one for one in field])
        player.save()
    return player


def _take_next_stats(system: AnyRacingSystem, room: Room, player: Player) -> Stored:
    """Any that were waiting for a runner, within the limits as they now are. The caller saves the player."""
    kept = player.next_stats.pop(system.key, None)
    return stat_limits.fitted(system, room, {key: kept[key] for key in system.player_stats}) if kept else {}


def seat_players(created: events.Created) -> None:
    """A quick room's new race has each of its players as they are now, and none who has left."""
    game = created.game
    if game.club_id or game.sequence == 1 or not (system := RACING_SYSTEMS.get(game.system)):
        return
    if (racing := racers(game.room_id)) or any("player" in look for look in game.looks):
        with changing(game.id) as session:
            _seat(session, system, racing)


def _seat(session: GameSession, system: AnyRacingSystem, racing: list[Player]) -> None:
    room, field = session.game.room, starters(session.game)
    seated = {seat.player_id for _, seat in field}
    field += [
        Starter(stat_limits.rolled(system, room, player), Seat(player=player))
        for player in racing
        if player.pk not in seated
    ]
    taken = {name_key(player.name) for player in racing}
    kept = []
    for entry, seat in field:
        if seat.player in racing:
            seat.look = seat.player.look
            if waiting := _take_next_stats(system, room, seat.player):
                seat.player.save(update_fields=["next_stats"])
            kept.append(
                Starter(stat_limits.fitted(system, room, entry | waiting) | {"name": seat.player.name}, seat)
            )
        elif not seat.player and name_key(entry["name"]) not in taken:
            kept.append(Starter(entry, seat))
    kept = kept[:MOST_RUNNERS]
    options = session.game.options
    least, most = system.field_size(options)
    # A class that takes a set number of runners gives way to those who are here.
    games.set_field(
        session,
        kept,
        options if least <= len(kept) <= most else {key: options[key] for key in options.keys() - {"class"}},
    )


def limit_stats(*, room_id: str, actor: Actor, system: AnyRacingSystem, limits: Mapping[str, Any]) -> None:
    """Each stat's lowest and highest, and their `total`. Players who are at the gate are brought within them."""
    with players.game_on(room_id) as session:
        room = session.game.room
        access.require_host(room, actor)
        room.limits[system.key] = dict(limits)
        stats, total = stat_limits.stats_of(system, room), stat_limits.total_of(system, room)
        for stat in stats.values():
            if stat.least > stat.most:
                raise Refused(f"The lowest {stat.label} is above the highest.")
        if total is not None and total < (least := sum(stat.least for stat in stats.values())):
            raise Refused(f"The lowest stats already add up to {least}.", field=stat_limits.TOTAL)
        room.save(update_fields=["limits"])
        if at_the_gate(session.game) is system:
            games.set_field(
                session,
                [
                    Starter(stat_limits.fitted(system, room, entry) if seat.player else entry, seat)
                    for entry, seat in starters(session.game)
                ],
            )
