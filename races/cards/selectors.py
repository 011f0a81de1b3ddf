"""Reads of a club's cards."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import timedelta
from typing import Any

from django.db.models import Count, Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from clubs.models import Club, User
from live.models import Game
from races.models import Card, Entry, Race
from stables.models import Result


def races() -> QuerySet[Race]:
    """Races ready for a list. A game's large columns stay in the database."""
    heavy = ("options", "entries", "looks", "seats", "moment", "open_round", "bound")
    return Race.objects.select_related("club", "card__club", "game").defer(
        *(f"game__{name}" for name in heavy)
    )


def live(clubs: Q) -> QuerySet[Race]:
    """Running races, newest first, in the clubs that match a filter on `club`."""
    running = Game.objects.filter(clubs, club__isnull=False, status=Game.Status.OPEN)
    return races().filter(game__in=running.values("pk")).order_by("-game__created_at")


def upcoming(clubs: Q) -> QuerySet[Card]:
    """Cards with racing still to come, soonest first. One that is a week overdue is let go."""
    races_of = Race.objects.filter(card=OuterRef("pk"))
    pending = Exists(races_of.filter(game=None)) | ~Exists(races_of)
    recent = Card.objects.filter(clubs, pending, post_time__gte=timezone.now() - timedelta(days=7))
    return recent.select_related("club").order_by("post_time")


def finished(club: Club) -> QuerySet[Race]:
    ended = races().filter(club=club, finished_at__isnull=False, game__status=Game.Status.FINISHED)
    return ended.order_by("-finished_at")


def with_winners(rows: Iterable[Race]) -> list[tuple[Race, Sequence[Result]]]:
    rows = list(rows)
    winners = defaultdict(list)
    lines = Result.objects.standing().filter(
        race_key__in=[race.game_id for race in rows if race.game_id], position=1
    )
    for line in lines.select_related("horse", "stable"):
        winners[line.race_key].append(line)
    return [(race, winners[race.game_id or ""]) for race in rows]


def programme(card: Card) -> QuerySet[Any]:
    running = Q(entries__scratched=False)
    return (
        races()
        .filter(card=card)
        .annotate(
            accepted=Count("entries", filter=running & Q(entries__approved__isnull=False)),
            requested=Count("entries", filter=running & Q(entries__approved__isnull=True)),
        )
        .order_by("number")
    )


def entered_by(user: User) -> QuerySet[Entry]:
    """The entries of a user's horses in races that are still to run."""
    waiting = Race.objects.filter(card__in=upcoming(Q(club__memberships__user=user)).values("pk"), game=None)
    entries = Entry.objects.filter(race__in=waiting.values("pk"), horse__stable__owner=user)
    return entries.select_related("horse__club", "rider", "race__club", "race__card").order_by(
        "race__card__post_time", "race__number"
    )
