"""Broncs, and the rides on them: quick ones with no account, and those in a club's corral."""

import random
from collections.abc import Mapping
from datetime import datetime, timedelta
from functools import partial
from typing import Any

from django.db import transaction
from django.utils import timezone

from busting import health
from busting.models import GUEST_STRENGTH, Attempt, Bronc
from busting.rules.horseplay import RIDER_SLOTS
from busting.rules.ride import RULES, Ride
from clubs.models import Club, Role
from clubs.roles import OPERATOR, Person, lock, require
from dice.errors import Refused
from live import access, changes, play
from live.access import Actor
from live.models import Game
from live.table import Table
from stables import identity, keeping
from stables.models import Horse, Rider, Stable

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
) -> Game:
    """A ride that touches no records. An entry with no `strength` has it rolled in secret."""
    game = play.create(
        system=RULES.key, options=options, entries=[{"strength": secret_strength(), **entry}], sealed=sealed
    )
    condition = health.of_game(game)
    condition.guest_strength = rider_strength
    condition.save()
    return game


@transaction.atomic
def add_bronc(
    *, by: Person, club: Club, values: Mapping[str, Any], strength: int | None, price: int
) -> Bronc:
    require(by, club.pk, Role.HOST)
    if strength is not None and not 6 <= strength <= 25:
        raise Refused(f"A bronc's Strength is from 6 to 25, not {strength}.", field="strength")
    corral = keeping.club_stable(club, "corral", CORRAL)
    horse = keeping.save_horse(by=by, horse=Horse(club=club, stable=corral, unbroken=True), values=values)
    bronc = Bronc(club=club, horse=horse, strength=strength or secret_strength(), price=price)
    bronc.full_clean()
    bronc.save()
    return bronc


def set_price(*, by: Person, bronc: Bronc, price: int) -> None:
    require(by, bronc.club_id, Role.HOST)
    bronc.price = price
    bronc.clean_fields()
    bronc.save(update_fields=["price"])


def mount(
    *, by: Person, bronc: Bronc, rider: Rider, destination: Stable, options: Mapping[str, Any], sealed: bool
) -> Game:
    require(by, bronc.club_id, Role.HOST)
    with transaction.atomic():
        earlier = bronc.attempts.filter(game__sequel=None).first()
        game = _mount(bronc, rider, destination, options, sealed, timezone.now() + OPEN_FOR)
    if earlier:
        changes.amend(game_id=earlier.game_id, sequel=game)
    return game


def _mount(
    bronc: Bronc,
    rider: Rider,
    destination: Stable,
    options: Mapping[str, Any],
    sealed: bool,
    open_until: datetime | None,
    seats: Any = None,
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
    _require_free(bronc, rider)
    health.require_fit(health.of_rider(rider), rider.name)
    game = play.create(
        system=RULES.key,
        options=options,
        entries=[
            {"name": horse.name, "strength": bronc.strength, "rider": rider.name, "riding": rider.riding}
        ],
        sealed=sealed,
        looks=[{**horse.look, **rider.silks, "url": horse.get_absolute_url()}],
        seats=seats or [play.new_seat(rider.stable.owner_id)],
        club_id=bronc.club_id,
        key=bronc.key,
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


def _require_free(bronc: Bronc, rider: Rider) -> None:
    bronc.attempts.require_ended()
    rider.attempts.require_ended()


def remount(game: Game, by_referee: bool) -> Game:
    """The same rider tries again, from turn 1 with no carry."""
    if game.club_id:
        lock(game.club_id)
        last = Attempt.objects.get(game=game)
        rider, until = last.rider, timezone.now() + OPEN_FOR if by_referee else last.open_until
        if not (by_referee or last.is_open):
            raise Refused("The referee has closed this ride. Ask for another.")
        if (rider.riding, rider.brawn) != (game.entries[0]["riding"], last.brawn or rider.brawn):
            raise Refused(
                f"The figures of {rider} have changed since the referee accepted them. "
                "The referee must put the rider up again, from the horse's page."
            )
        return _mount(last.bronc, rider, last.destination, game.options, bool(game.seed), until, game.seats)
    if Table(game).standing.tamed:
        raise Refused(f"{game.entries[0]['name']} is already broken.")
    health.require_fit(health.of_game(game), game.entries[0]["rider"])
    return play.copy_of(game)


def close(*, game_id: str, actor: Actor) -> Game:
    """From now on only the referee can have the rider remount."""
    with changes.changing(game_id) as table:
        access.require_host(table.game, actor)
        if table.game.club_id:
            lock(table.game.club_id)
        Attempt.objects.filter(bronc__attempts__game=game_id).exclude(open_until=None).update(open_until=None)
    return table.game


def reveal(*, game_id: str, actor: Actor) -> Game:
    game = Game.objects.get(pk=game_id)
    access.require_host(game, actor)
    _show_strength(game, shown=True)
    return Game.objects.get(pk=game_id)


def reveal_bronc(*, by: Person, bronc: Bronc, shown: bool = True) -> None:
    require(by, bronc.club_id, Role.HOST)
    Bronc.objects.filter(pk=bronc.pk).update(revealed=shown)
    for game_id in bronc.attempts.exclude(game__revealed=shown).values_list("game", flat=True):
        changes.amend(game_id=game_id, revealed=shown)


def _show_strength(game: Game, *, shown: bool) -> None:
    """Reveal the Strength in every ride on this horse, or hide it again."""
    if game.club_id:
        reveal_bronc(by=OPERATOR, bronc=Attempt.objects.get(game=game).bronc, shown=shown)
        return
    while game.sequel:
        game = game.sequel
    rides = list(Game.objects.filter(pk=game.pk))
    for ride in rides:  # The list grows by the rides that lead to each.
        if ride.revealed != shown:
            changes.amend(game_id=ride.id, revealed=shown)
        rides += Game.objects.filter(sequel=ride)


def record(game: Game) -> None:
    """Write down how a ride ended. It runs in the transaction of the last turn."""
    ride: Ride = Table(game).standing
    if game.club_id:
        lock(game.club_id)
        attempt = Attempt.objects.get(game=game)
        attempt.outcome, attempt.turns = ride.outcome or game.status, ride.round
        if ride.tamed:
            _hand_over(attempt)
        attempt.save()
    if ride.wound:
        health.take_wound(game, ride.wound)
    if ride.tamed:
        transaction.on_commit(partial(_show_strength, game, shown=True), robust=True)


def _hand_over(attempt: Attempt) -> None:
    """A horse that has an owner goes only where that owner has offered it."""
    horse = attempt.bronc.horse
    Horse.objects.filter(pk=horse.pk).update(unbroken=False)
    attempt.origin = horse.stable
    attempt.changed_hands = not horse.stable.owner_id or horse.offered_to_id == attempt.destination_id
    if attempt.changed_hands:
        identity.move(horse, attempt.destination)


def _hand_back(attempt: Attempt) -> None:
    horse = attempt.bronc.horse
    # An entry gets its stable at the start, so this covers a race that is still running.
    if horse.results.exists() or horse.entries.exclude(stable=None).exists():
        raise Refused(f"{horse} has raced since it was broken, so this ride stands.")
    if horse.stable != (attempt.destination if attempt.changed_hands else attempt.origin):
        raise Refused(f"{horse} has gone to {horse.stable} since it was broken, so this ride stands.")
    if attempt.changed_hands:
        identity.move(horse, attempt.origin)
        horse.offered_to = (
            attempt.destination if attempt.origin.owner_id and attempt.origin != attempt.destination else None
        )
    horse.unbroken = True
    horse.save(update_fields=["unbroken", "offered_to"])


def retract(game: Game) -> None:
    """Undo the end of a typed ride, or void a finished one."""
    if game.sequel_id:
        _call_off_remount(game)
    if not game.revealed:  # It may have been, by the taming that is being taken back.
        transaction.on_commit(partial(_show_strength, game, shown=False), robust=True)
    if game.club_id:
        lock(game.club_id)
        attempt = Attempt.objects.get(game=game)
        if attempt.rider.attempts.ridden().filter(pk__gt=attempt.pk).exists():
            # Their wounds since then were reckoned on top of this one.
            raise Refused(f"{attempt.rider} has had another ride since, so this one stands.")
        _require_free(attempt.bronc, attempt.rider)
        if not attempt.bronc.horse.unbroken:
            _hand_back(attempt)
        # A void ride stays over, so it must not hold the horse and rider as one under way does.
        outcome, turns = ("void", attempt.turns) if game.void_reason else ("", 0)
        Attempt.objects.filter(pk=attempt.pk).update(outcome=outcome, turns=turns)
    health.unwound(game)


def _call_off_remount(game: Game) -> None:
    """A remount in which no die has been thrown gives way, and sends its watchers back to this ride."""
    with changes.changing(str(game.sequel_id)) as table:
        remount = table.game
        if remount.seats != game.seats or remount.over or table.standing.round or table.open.begun:
            raise Refused("There has been another ride on this horse since, so this one stands.")
        table.abandon()
        remount.sequel_id, game.sequel = game.id, None
