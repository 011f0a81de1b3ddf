"""Broncs, and the rides on them: quick ones with no account, and those in a club's corral."""

import random
from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta
from typing import Any

from django.db import transaction
from django.utils import timezone

from busting import selectors
from busting.models import GUEST_STRENGTH, Attempt, Bronc
from busting.rules.horseplay import RIDER_SLOTS
from busting.rules.ride import RULES
from busting.services import health
from clubs.access import OPERATOR, Actor, lock, require
from clubs.models import Club, Role
from dice.errors import Refused
from live import access
from live.engine import changes
from live.engine.session import GameSession
from live.models import Game, Room, Seat
from live.services import games, rooms
from stables.models import Horse, Rider, Stable
from stables.services import horses, stables

OPEN_FOR = timedelta(hours=1)
CORRAL = {"name": "The Corral", "silk": "brown", "pattern": "cross", "trim": "beige", "cap": "beige"}


def secret_strength() -> int:
    """2d10 + 5, from the system's own randomness: it owes nothing to any seed that will be published."""
    lot = random.SystemRandom()
    return lot.randint(1, 10) + lot.randint(1, 10) + 5


@transaction.atomic
def start_quick(
    *,
    entry: Mapping[str, Any],
    options: Mapping[str, Any],
    sealed: bool,
    rider_strength: int = GUEST_STRENGTH,
    **fields: Any,
) -> Game:
    """A ride that touches no records. An entry with no `strength` has it rolled in secret."""
    game = games.create(
        system=RULES.key,
        options=options,
        entries=[{"strength": secret_strength(), **entry}],
        sealed=sealed,
        **fields,
    )
    condition = selectors.condition_of_game(game)
    condition.guest_strength = rider_strength
    condition.save()
    return game


@transaction.atomic
def start_in_room(*, room: Room, actor: Actor, seat: Seat, **ride: Any) -> Game:
    """A quick ride as a room's next game. Whoever holds the seat rides."""
    access.require_host(room, actor)
    last = rooms.require_between_games(room.id)
    return start_quick(room=room, seats=[seat], everyone_rolls=bool(last and last.everyone_rolls), **ride)


@transaction.atomic
def add_bronc(
    *, actor: Actor, club: Club, values: Mapping[str, Any], strength: int | None, price: int
) -> Bronc:
    require(actor, club.pk, Role.HOST)
    if strength is not None and not 6 <= strength <= 25:
        raise Refused(f"A bronc's Strength is from 6 to 25, not {strength}.", field="strength")
    corral = stables.club_stable(club, "corral", CORRAL)
    horse = horses.save_horse(
        actor=actor, horse=Horse(club=club, stable=corral, unbroken=True), values=values
    )
    bronc = Bronc(club=club, horse=horse, strength=strength or secret_strength(), price=price)
    bronc.full_clean()
    bronc.save()
    return bronc


def roll_strengths(*, club: Club, horse_ids: Sequence[int], **signal: object) -> None:
    """For imported horses. No sheet holds a Strength, since it is secret."""
    Bronc.objects.bulk_create(Bronc(club=club, horse_id=pk, strength=secret_strength()) for pk in horse_ids)


def set_price(*, actor: Actor, bronc: Bronc, price: int) -> None:
    require(actor, bronc.club_id, Role.HOST)
    bronc.price = price
    bronc.clean_fields()
    bronc.save(update_fields=["price"])


def mount(
    *, actor: Actor, bronc: Bronc, rider: Rider, destination: Stable, options: Mapping[str, Any], sealed: bool
) -> Game:
    require(actor, bronc.club_id, Role.HOST)
    with transaction.atomic():
        return _mount(bronc, rider, destination, options, sealed, timezone.now() + OPEN_FOR)


def _mount(
    bronc: Bronc,
    rider: Rider,
    destination: Stable,
    options: Mapping[str, Any],
    sealed: bool,
    open_until: datetime | None,
    earlier: Game | None = None,
) -> Game:
    lock(bronc.club_id)
    bronc, rider = Bronc.objects.get(pk=bronc.pk), Rider.objects.get(pk=rider.pk)
    horse = bronc.horse
    if {rider.club_id, destination.club_id} != {bronc.club_id}:
        raise Refused("The rider and the stable must be this club's.")
    causes = {
        "is already broken": not horse.unbroken,
        "is hauling, and cannot be ridden": horse.hauling,
        "has fled, and must be fetched": horse.fled,
        "is retired": horse.retired,
    }
    if cause := next((cause for cause, holds in causes.items() if holds), None):
        raise Refused(f"{horse} {cause}.")
    _require_room(horse)
    if rider.retired or rider.riding is None or rider.brawn is None:
        raise Refused(
            f"{rider} {'is retired' if rider.retired else 'needs a Riding skill and a Strength first'}.",
            field="rider",
        )
    require_free(bronc, rider)
    Horse.objects.filter(pk=horse.pk).update(batch=None)  # So that undoing an import leaves it be.
    health.require_fit(selectors.condition_of_rider(rider), rider.name)
    last = bronc.attempts.first()
    game = games.create(
        system=RULES.key,
        options=options,
        entries=[
            {"name": horse.name, "strength": bronc.strength, "rider": rider.name, "riding": rider.riding}
        ],
        sealed=sealed,
        looks=[{**horse.look, **rider.silks, "url": horse.get_absolute_url()}],
        room=last.game.room if last else rooms.open_room(club_id=bronc.club_id),
        # The same key at each turn, so that a rider's link lasts as long as they ride for that stable.
        seats=earlier.seats.all()
        if earlier
        else [Seat(key=f"{rider.pk}-{rider.stable_id}", user_id=rider.stable.owner_id)],
        everyone_rolls=bool(earlier and earlier.everyone_rolls),
        club_id=bronc.club_id,
        figures_key=bronc.key,
        revealed=bronc.revealed,
        started_at=timezone.now(),
    )
    Attempt.objects.create(
        game=game,
        bronc=bronc,
        rider=rider,
        origin=horse.stable,
        destination=destination,
        brawn=rider.brawn,
        open_until=open_until,
    )
    return game


def _require_room(horse: Horse) -> None:
    cargo = horse.load_sheet.load["cargo"] if hasattr(horse, "load_sheet") else 0
    if (used := cargo + RIDER_SLOTS) > horse.burden:
        raise Refused(
            f"{horse} would be overloaded: {used} slots with a rider, and it carries {horse.burden}."
        )


def require_free(bronc: Bronc, rider: Rider) -> None:
    bronc.attempts.require_ended()
    rider.attempts.require_ended()


def remount(game: Game, by_referee: bool) -> Game | None:
    """The same rider tries again, from turn 1 with no carry. A quick ride is only checked, and then copied."""
    if game.club_id:
        lock(game.club_id)
        last = Attempt.objects.get(game=game)
        rider, until = last.rider, timezone.now() + OPEN_FOR if by_referee else last.open_until
        if not (by_referee or last.is_open):
            raise Refused("The referee has closed this ride. Ask for another.")
        if (rider.riding, rider.brawn) != (game.entries[0]["riding"], last.brawn or rider.brawn):
            raise Refused(
                f"The stats of {rider} have changed since the referee accepted them. "
                "The referee must put the rider up again, from the horse's page."
            )
        return _mount(last.bronc, rider, last.destination, game.options, bool(game.seed), until, game)
    if GameSession(game).standing.tamed:
        raise Refused(f"{game.entries[0]['name']} is already broken.")
    health.require_fit(selectors.condition_of_game(game), game.entries[0]["rider"])
    return None


def close(*, game_id: str, actor: Actor) -> Game:
    """From now on only the referee can have the rider remount."""
    with changes.changing(game_id) as session:
        access.require_host(session.game, actor)
        if session.game.club_id:
            lock(session.game.club_id)
        Attempt.objects.filter(bronc__attempts__game=game_id).exclude(open_until=None).update(open_until=None)
    return session.game


def reveal(*, game_id: str, actor: Actor) -> Game:
    game = Game.objects.get(pk=game_id)
    access.require_host(game, actor)
    show_strength(game, shown=True)
    return Game.objects.get(pk=game_id)


def reveal_bronc(*, actor: Actor, bronc: Bronc, shown: bool = True) -> None:
    require(actor, bronc.club_id, Role.HOST)
    Bronc.objects.filter(pk=bronc.pk).update(revealed=shown)
    for game_id in bronc.attempts.exclude(game__revealed=shown).values_list("game", flat=True):
        changes.amend(game_id=game_id, revealed=shown)


def show_strength(game: Game, *, shown: bool) -> None:
    """Reveal the Strength in every ride on this horse, or hide it again."""
    if game.club_id:
        reveal_bronc(actor=OPERATOR, bronc=Attempt.objects.get(game=game).bronc, shown=shown)
        return
    for game_id in selectors.rides_like(game).exclude(revealed=shown).values_list("pk", flat=True):
        changes.amend(game_id=game_id, revealed=shown)
