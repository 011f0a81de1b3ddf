"""Reads of broncs, rides and riders' health."""

from typing import Any

from django.db.models import Q, QuerySet

from busting.models import Attempt, Condition
from busting.rules.ride import TURNS, Bronc, Options, Ride, adjustment, chance_to_break, quality
from clubs.models import Club
from dice.rules import Setup
from live import access
from live.engine.session import GameSession
from live.models import Game
from stables.models import Rider


def condition_of_rider(rider: Rider) -> Condition:
    return Condition.objects.filter(rider=rider).first() or Condition(rider=rider)


def condition_of_game(game: Game) -> Condition:
    """The condition of a ride's rider. It is unsaved if nothing has happened to them yet."""
    if game.club_id:
        return condition_of_rider(Attempt.objects.get(game=game).rider)
    guest = access.derived_secret(game.figures_key, "rider")
    return Condition.objects.filter(rider=None, guest=guest).first() or Condition(guest=guest)


def rides_like(game: Game) -> QuerySet[Game]:
    """Every ride on this one's horse, itself included."""
    return Game.objects.filter(room=game.room_id, figures_key=game.figures_key)


def live_rides(clubs: Q) -> QuerySet[Attempt]:
    """Newest first, in the clubs that match a filter on `club`."""
    running = Game.objects.filter(clubs, club__isnull=False, status=Game.Status.OPEN)
    return Attempt.objects.filter(game__in=running.values("pk")).select_related(
        "rider", "bronc__horse", "bronc__club"
    )


def hurt_in(club: Club) -> "list[Condition]":
    hurt = Condition.objects.filter(Q(lost__gt=0) | Q(out_for__gt=0), rider__club=club)
    return list(hurt.select_related("rider__club").order_by("rider__name_key"))


def secret_figures(attempt: Setup[Options, Bronc], now: Ride) -> dict[str, Any]:
    """All that follows from the Strength. Only the referee may have it before the reveal."""
    (bronc,), tack = attempt.entries, attempt.options.tack
    added = adjustment(bronc.strength, tack)
    name, modifier = quality(bronc.strength)
    return {
        "strength": bronc.strength,
        "quality": name,
        "modifier": modifier,
        "totals": [turn.die + added + turn.carried for turn in now.turns],
        "chance_with_tack": chance_to_break(adjustment(bronc.strength, True), bronc.riding, True),
        "chance_without_tack": chance_to_break(adjustment(bronc.strength, False), bronc.riding, False),
        "chance_now": float(now.tamed)
        if now.finished
        else chance_to_break(added, bronc.riding, tack, TURNS - now.round, now.carry),
    }


def referee_figures(game: Game) -> dict[str, Any]:
    """The caller has checked that it is the referee who asks."""
    session = GameSession(game)
    return secret_figures(session.setup, session.standing)
