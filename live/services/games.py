"""Making a game, changing it at the gate, and what may follow its end."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from django.core.exceptions import PermissionDenied
from django.db import transaction

from clubs.access import Actor, role_of
from clubs.models import Role
from dice.errors import Refused
from dice.sealed import new_seed
from live import access
from live.engine import events, systems
from live.engine.changes import changing, hosting
from live.engine.public import view_of
from live.engine.session import GameSession
from live.models import Game, Seat


def create(
    *,
    system: str,
    options: object,
    entries: Sequence[object],
    sealed: bool,
    looks: Sequence[Mapping[str, Any]] | None = None,
    seats: Iterable[Seat] | None = None,
    **fields: Any,
) -> Game:
    rules = systems.get(system).rules
    game = Game(system=system, rules_version=rules.version, seed=new_seed() if sealed else "", **fields)
    seats = list(seats or [Seat() for _ in entries])
    _set_field(game, options, entries, seats, looks)
    session = GameSession(game)
    session.ask()
    session.pack()
    with transaction.atomic(savepoint=False):
        game.save(force_insert=True)
        _save_seats(game, seats)
        events.announce(events.Created(game, view_of(session)))
    return game


def revise(
    *,
    game_id: str,
    actor: Actor,
    version: int,
    options: object,
    entries: Sequence[object],
    seats: Sequence[Seat],
    title: str,
    sealed: bool,
) -> Game:
    """Change the field, or anything else about a game that is still at the gate."""
    with hosting(game_id, actor, version) as session:
        game = session.game
        if game.started_at or game.over:
            raise Refused(f"The {session.system.noun} has started, so its field is fixed.")
        game.title, game.seed, game.edition = (
            title,
            (game.seed or new_seed()) if sealed else "",
            game.edition + 1,
        )
        _set_field(game, options, entries, seats)
        game.seats.all().delete()
        _save_seats(game, seats)
        session.unpack()
        session.ask()
    return game


def run_again(*, game_id: str, actor: Actor) -> Game:
    """A new game with the same field and new dice. The host's and riders' links carry over."""
    with changing(game_id) as session:
        game = session.game
        access.require_lead(game, actor, rider_leads=session.system.rider_leads)
        if not game.over:
            raise Refused(f"Finish or abandon this {session.system.noun} first.")
        if not game.next_game:
            game.next_game = session.system.next_game(game, host=access.is_host(game, actor)) or _copy_of(
                game
            )
    return game.next_game


def _copy_of(game: Game) -> Game:
    if game.club_id:
        raise Refused("A club's race is started from its card.")
    kept = (
        "system",
        "options",
        "entries",
        "looks",
        "title",
        "key",
        "choice_seconds",
        "everyone_rolls",
        "revealed",
        "speakers",
    )
    return create(
        sealed=bool(game.seed), seats=game.seats.all(), **{name: getattr(game, name) for name in kept}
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
) -> None:
    system = systems.get(game.system)
    setup = system.rules.setup(options, entries)
    game.options = setup.options.model_dump(mode="json")
    game.entries = [entry.model_dump(mode="json") for entry in setup.entries]
    game.looks = list(looks or system.looks(setup, [seat.look for seat in seats]))
    game.outcome = game.open_round = None


def _save_seats(game: Game, seats: Iterable[Seat]) -> None:
    Seat.objects.bulk_create(
        Seat(game=game, post=post, key=seat.key, user_id=seat.user_id, look=seat.look)
        for post, seat in enumerate(seats, 1)
    )
