"""Reads of a room: what is on, who is in it, and how its evening has gone."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from datetime import datetime
from fractions import Fraction
from typing import Any, NamedTuple

from django.db.models import OuterRef, QuerySet, Subquery

from clubs.access import Actor
from dice.points import points_for, points_shown
from dice.rules import Stored
from live import access
from live.engine import systems
from live.models import Game, HeldToken, Player, Room, Seat

GAMES_KEPT = 100
RECENT_ROOMS = 6


def games_of(room_id: str | OuterRef) -> QuerySet[Game]:
    """The one that is on comes first."""
    return Game.objects.filter(room=room_id).order_by("-sequence")


def of_game_on(column: str) -> Subquery:
    """For a query of rooms."""
    return Subquery(games_of(OuterRef("pk")).values(column)[:1])


def racers(room_id: str) -> list[Player]:
    return list(Player.objects.filter(room=room_id, racing=True).order_by("pk"))


class Starter(NamedTuple):
    entry: Stored
    seat: Seat


def starters(game: Game) -> list[Starter]:
    """It reads the game again if someone else has just changed its field."""
    while not (seats := game.seating().select_related("player")) and game.entries:
        game.refresh_from_db()
    return [Starter(entry, seat) for entry, seat in zip(game.entries, seats, strict=True)]


def unclaimed(game: Game) -> dict[str, str]:
    """The runners of a quick game that nobody rides, as a player or by a rider's link: each seat's key, and its name."""
    field = {access.seat_token(game, starter.seat): starter for starter in starters(game)}
    linked = set(HeldToken.objects.filter(room=game.room_id, token__in=field).values_list("token", flat=True))
    return {
        seat.key: entry[systems.get(game.system).player_name]
        for token, (entry, seat) in field.items()
        if not (token in linked or "difficulty" in seat.look or seat.player)
    }


def roster(room_id: str) -> dict[str, Seat]:
    """By name, whoever could ride next in a quick room: its players, and the other runners of its last race."""
    last_race = games_of(room_id).filter(system__in=[system.key for system in systems.races()]).first()
    typed = {
        entry["name"]: seat
        for entry, seat in (starters(last_race) if last_race else ())
        if not (seat.player or "difficulty" in seat.look)
    }
    return {player.name: Seat(player=player, look=player.look) for player in racers(room_id)} | typed


class Played(NamedTuple):
    id: str
    title: str
    result: str


class Score(NamedTuple):
    rank: int
    name: str
    points: str
    wins: int


class Evening(NamedTuple):
    games: Sequence[Played]
    """In the order that they began."""
    scores: Sequence[Score]
    whole: bool
    """Or else it covers only the latest games."""


def evening(room_id: str) -> Evening:
    columns = (
        "id",
        "club_id",
        "title",
        "system",
        "status",
        "void_reason",
        "entries",
        "created_at",
        "amended_positions",
    )
    endings = ("outcome__standing__positions", "outcome__standing__outcome")
    latest: list[Any] = list(games_of(room_id).values(*columns, *endings)[: GAMES_KEPT + 1])
    rows = sorted(latest[:GAMES_KEPT], key=lambda row: row["created_at"])
    riders = _riders([row for row in rows if row["status"] == Game.Status.FINISHED])
    points: dict[str, Fraction] = {}
    wins: Counter[str] = Counter()
    names, games = {}, []
    for row in rows:
        result = (
            "void" if row["void_reason"] else "not finished" if row["status"] == "open" else row["status"]
        )
        positions, outcome = (row[ending] for ending in endings)
        positions = row["amended_positions"] or positions
        if result == "finished" and positions:
            winners = []
            for (who, name), position in zip(riders[row["id"]], positions, strict=False):
                names[who] = name
                points[who] = points.get(who, 0) + points_for(position, positions.count(position))
                wins[who] += position == 1
                winners += [name] * (position == 1)
            result = f"won by {' & '.join(winners)}" if winners else "no winner"
        elif result == "finished":
            result = ": ".join(
                [
                    *(name for _, name in riders[row["id"]]),
                    systems.get(row["system"]).outcome_told(str(outcome)),
                ]
            )
        games.append(Played(row["id"], row["title"] or systems.get(row["system"]).rules.name, result))
    if namesakes := {name for name, count in Counter(names.values()).items() if count > 1}:
        for pk, name in Player.objects.filter(room=room_id, removed=True, name__in=namesakes).values_list(
            "pk", "name"
        ):
            names[f"player {pk}"] = f"{name} (removed)"
    return Evening(games, _ranked(points, wins, names), len(latest) <= GAMES_KEPT)


def _riders(games: Sequence[Mapping[str, Any]]) -> Mapping[str, list[tuple[str, str]]]:
    """For each game, in post order: who it was, and their name. That is the player, the club's horse, or else the seat."""
    rows, riders = {game["id"]: game for game in games}, defaultdict(list)
    seats = Seat.objects.filter(game__in=rows).values_list("game", "post", "key", "player", "player__name")
    for game_id, post, key, player_id, name in seats:
        typed = rows[game_id]["entries"][post - 1][systems.get(rows[game_id]["system"]).player_name]
        # A club's seat is "horse-stable", so that a transfer ends the old owner's link. The points stay with the horse.
        runner = key.partition("-")[0] if rows[game_id]["club_id"] else key
        riders[game_id].append((f"player {player_id}", name) if player_id else (runner, typed))
    return riders


def _ranked(points: Mapping[str, Fraction], wins: Mapping[str, int], names: Mapping[str, str]) -> list[Score]:
    order = sorted(points, key=lambda key: (-points[key], -wins[key], names[key]))
    ranks: dict[tuple[Fraction, int], int] = {}
    return [
        Score(
            ranks.setdefault((points[key], wins[key]), place),
            names[key],
            points_shown(points[key]),
            wins[key],
        )
        for place, key in enumerate(order, 1)
    ]


class Recent(NamedTuple):
    room: Room
    title: str
    at: datetime


def recent(actor: Actor) -> list[Recent]:
    """The rooms that this browser has lately hosted or joined, and those that its user has joined."""
    ids: list[str] = []
    if actor.browser:
        held = HeldToken.objects.filter(browser=access.browser_hash(actor))
        ids += held.order_by("-pk").values_list("room", flat=True)[: 10 * RECENT_ROOMS]
    if actor.user:
        joined = Player.objects.filter(user=actor.user, removed=False)
        ids += joined.order_by("-pk").values_list("room", flat=True)[:RECENT_ROOMS]
    rooms = Room.objects.filter(pk__in=ids).annotate(title=of_game_on("title"), system=of_game_on("system"))
    return [
        Recent(room, room.title or systems.get(room.system).rules.name, room.active_at)
        for room in rooms.order_by("-active_at")[:RECENT_ROOMS]
        if room.system
    ]
