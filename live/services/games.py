"""Making a game, changing it at the gate, and what may follow its end."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from django.core.exceptions import PermissionDenied
from django.db import transaction

from clubs.access import Actor, role_of
from clubs.models import Role
from dice.errors import Refused
from dice.runner import whose
from dice.sealed import new_seed
from live import access
from live.engine import events, systems
from live.engine.changes import changing, hosting
from live.engine.public import view_of
from live.engine.session import GameSession
from live.models import Game, Room, Seat, new_key
from live.selectors.rooms import Starter, games_of, starters
from live.services import rooms

type FieldChange = Callable[[list[Starter]], Sequence[Starter]]
"""It is given the field as it is once the game is locked, since players enter without making anyone stale."""


def create(
    *,
    system: str,
    options: object,
    entries: Sequence[object],
    sealed: bool,
    room: Room | None = None,
    filling: bool = False,
    looks: Sequence[Mapping[str, Any]] | None = None,
    seats: Iterable[Seat] | None = None,
    **fields: Any,
) -> Game:
    """The game is on in its room at once. With no room named, it gets one of its own."""
    rules = systems.get(system).rules
    game = Game(system=system, rules_version=rules.version, seed=new_seed() if sealed else "", **fields)
    seats = list(seats or [Seat() for _ in entries])
    _set_field(game, options, entries, seats, looks, filling=filling)
    session = GameSession(game)
    with transaction.atomic(savepoint=False):
        game.room = room or rooms.open_room(key=fields.get("key") or new_key(), club_id=game.club_id)
        game.key, game.sequence = game.room.key, rooms.next_sequence(room.id) if room else 1
        events.announce(events.Creating(game))
        session.ask()
        session.pack()
        game.save(force_insert=True)
        _save_seats(game, seats)
        events.announce(events.Created(game, view_of(session)))
    return game


def revise(*, game_id: str, actor: Actor, version: int, change: FieldChange, **conditions: Any) -> Game:
    """Change the field of a game that is still at the gate, or its `options`, `title` or whether it is `sealed`."""
    with hosting(game_id, actor, version) as session:
        game = session.game
        game.title = conditions.get("title", game.title)
        game.seed = (game.seed or new_seed()) if conditions.get("sealed", bool(game.seed)) else ""
        set_field(session, change(starters(game)), conditions.get("options"))
    return game


def set_field(session: GameSession, field: Sequence[Starter], options: object = None) -> None:
    """The caller holds the game, and has checked who may."""
    game, before = session.game, session.open
    if game.started_at or game.over:
        raise Refused(f"The {session.system.noun} has started, so its runners are fixed.")
    entries, seats = [starter.entry for starter in field], [starter.seat for starter in field]
    added_to = options is None and entries[: len(game.entries)] == game.entries
    game.edition += 1
    _set_field(game, game.options if options is None else options, entries, seats, filling=True)
    game.seats.all().delete()
    _save_seats(game, seats)
    session.unpack()
    session.announce(events.FieldChanged(game))
    if session.short and game.pace:
        game.paused, game.due_at = True, None
    if added_to:  # What riders have chosen at the gate outlasts a newcomer.
        session.open = before
        session.ask(
            {slot: pick for slot, pick in before.given.items() if whose(slot)[1] not in session.rivals}
        )
    else:
        session.ask()


def run_again(*, game_id: str, actor: Actor) -> Game:
    """A new game with the same field and new dice. If the room has moved on already, the game that is on."""
    with changing(game_id) as session:
        game = session.game
        access.require_lead(game, actor, rider_leads=session.system.rider_leads)
        if not game.over:
            raise Refused(f"Finish or abandon this {session.system.noun} first.")
        if game.club_id and not session.system.rider_leads:
            raise Refused("A club's race is started from its race night.")
        rooms.changed(game.room_id)
        if game.is_on and not session.system.next_game(game, host=access.is_host(game, actor)):
            _copy(game)
        return games_of(game.room_id)[0]


def _copy(game: Game) -> None:
    kept = (
        *("system", "options", "entries", "looks", "title", "room", "figures_key"),
        *("choice_seconds", "everyone_rolls", "revealed", "speakers"),
    )
    create(
        sealed=bool(game.seed),
        seats=game.seats.all(),
        filling=True,
        **{name: getattr(game, name) for name in kept},
    )


def void(*, game_id: str, actor: Actor, reason: str) -> Game:
    with changing(game_id) as session:
        game = session.game
        if role_of(actor, game.club_id or 0) < Role.STEWARD:
            raise PermissionDenied("Only the club's stewards can void a result.")
        if game.status != Game.Status.FINISHED or game.void_reason:
            raise Refused(f"Only a finished {session.system.noun} can be voided, and only once.")
        if not reason.strip():
            raise Refused("Give the reason, which will be on show.", field="reason")
        game.void_reason, game.fresh_from = reason.strip(), game.version
        session.announce(events.Voided(game))
    return game


def _set_field(
    game: Game,
    options: object,
    entries: Sequence[object],
    seats: Sequence[Seat],
    looks: Sequence[Mapping[str, Any]] | None = None,
    *,
    filling: bool,
) -> None:
    system = systems.get(game.system)
    setup = system.rules.setup(options, entries, filling=filling)
    game.options = setup.options.model_dump(mode="json")
    game.entries = [entry.model_dump(mode="json") for entry in setup.entries]
    game.looks = _with_players(looks or system.looks(setup, [seat.look for seat in seats]), seats)
    game.outcome = game.open_round = None


def _with_players(looks: Sequence[Mapping[str, Any]], seats: Sequence[Seat]) -> list[dict[str, Any]]:
    return [
        {**look, **({"player": seat.player_id} if seat.player_id else {})}
        for look, seat in zip(looks, seats, strict=True)
    ]


def _save_seats(game: Game, seats: Iterable[Seat]) -> None:
    Seat.objects.bulk_create(
        Seat(
            game=game, post=post, key=seat.key, user_id=seat.user_id, player_id=seat.player_id, look=seat.look
        )
        for post, seat in enumerate(seats, 1)
    )
