"""What the end of a ride does to the horse and the rider, and taking that back."""

from functools import partial

from django.db import transaction

from busting.models import Attempt
from busting.rules.ride import RULES
from busting.selectors import rides_like
from busting.services import health
from busting.services.rides import require_free, show_strength
from clubs.access import lock
from dice.errors import Refused
from live.engine import changes, events
from live.models import Game
from live.services import rooms
from stables.bookkeeping.identity import move
from stables.models import Horse


def record(end: events.Finished | events.Abandoned) -> None:
    game, ride = end.game, end.standing
    if game.system != RULES.key:
        return
    if game.club_id:
        lock(game.club_id)
        attempt = Attempt.objects.get(game=game)
        attempt.outcome, attempt.turns = ride.outcome or game.status, ride.round
        if ride.tamed:
            _transfer_horse(attempt)
        attempt.save()
    if ride.wound:
        health.take_wound(game, ride.wound)
    if ride.tamed:
        transaction.on_commit(partial(show_strength, game, shown=True), robust=True)


def _transfer_horse(attempt: Attempt) -> None:
    """A horse that has an owner goes only where that owner has offered it."""
    horse = attempt.bronc.horse
    Horse.objects.filter(pk=horse.pk).update(unbroken=False)
    attempt.origin = horse.stable
    attempt.changed_hands = not horse.stable.owner_id or horse.offered_to_id == attempt.destination_id
    if attempt.changed_hands:
        move(horse, attempt.destination)


def _return_horse(attempt: Attempt) -> None:
    horse = attempt.bronc.horse
    # An entry gets its stable at the start, so this covers a race that is still running.
    if horse.results.exists() or horse.entries.exclude(stable=None).exists():
        raise Refused(f"{horse} has raced since it was broken, so this ride stands.")
    if horse.stable != (attempt.destination if attempt.changed_hands else attempt.origin):
        raise Refused(f"{horse} has gone to {horse.stable} since it was broken, so this ride stands.")
    if attempt.changed_hands:
        move(horse, attempt.origin)
        horse.offered_to = (
            attempt.destination if attempt.origin.owner_id and attempt.origin != attempt.destination else None
        )
    horse.unbroken = True
    horse.save(update_fields=["unbroken", "offered_to"])


def retract(event: events.Retracted | events.Voided) -> None:
    if (game := event.game).system != RULES.key:
        return
    if later := list(rides_like(game).filter(sequence__gt=game.sequence).order_by("sequence")[:1]):
        _call_off_remount(game, later[0].id)
    if not game.revealed:  # It may have been, by the taming that is being taken back.
        transaction.on_commit(partial(show_strength, game, shown=False), robust=True)
    if game.club_id:
        lock(game.club_id)
        attempt = Attempt.objects.get(game=game)
        if attempt.rider.attempts.ridden().filter(pk__gt=attempt.pk).exists():
            # Their wounds since then were reckoned on top of this one.
            raise Refused(f"{attempt.rider} has had another ride since, so this one stands.")
        require_free(attempt.bronc, attempt.rider)
        if not attempt.bronc.horse.unbroken:
            _return_horse(attempt)
        # A void ride stays over, so it must not hold the horse and rider as one under way does.
        outcome, turns = ("void", attempt.turns) if game.void_reason else ("", 0)
        Attempt.objects.filter(pk=attempt.pk).update(outcome=outcome, turns=turns)
    health.take_back_wound(game)


def _call_off_remount(game: Game, remount_id: str) -> None:
    """A remount in which no die has been thrown gives way, and sends its watchers back to this ride."""
    with changes.changing(remount_id) as session:
        remount = session.game
        same_rider = remount.seats.get().key == game.seats.get().key
        if not same_rider or remount.over or session.standing.round or session.open.begun:
            raise Refused("There has been another ride on this horse since, so this one stands.")
        session.abandon()
    game.sequence = rooms.next_sequence(game.room_id)
