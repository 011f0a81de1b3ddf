"""What the home pages say of racing: the next race night, whose horses are running, and where to enter."""

from collections import defaultdict
from datetime import timedelta
from typing import Any, NamedTuple

from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.utils import timezone

from clubs.models import Club, User
from live.models import Game
from races.models import Card, Entry, Race
from races.selectors import cards
from races.selectors.fields import closed_to_owners
from stables.models import Horse, Stable

STILL_TONIGHT = timedelta(hours=6)
"""A race night that is later than this with races still to run gives way to the one after it."""
SOON = timedelta(hours=3)
RACES_SHOWN = 4
MOST_ENTRIES = 100


class RaceNight(NamedTuple):
    card: Card
    races: list[tuple[Race, list[Entry]]]
    """The first few that are still to run, each with its entries."""
    more_races: int
    under_way: bool
    takes_entries: bool


def tonight_or_later(clubs: Q) -> QuerySet[Card]:
    return cards.upcoming(clubs).filter(post_time__gte=timezone.now() - STILL_TONIGHT)


def next_night(club: Club) -> RaceNight | None:
    card = tonight_or_later(Q(club=club)).first()
    if card is None:
        return None
    races = list(card.races.select_related("qualifying"))
    to_run = [race for race in races if not race.game_id]
    shown, fields = to_run[:RACES_SHOWN], defaultdict(list)
    entries = Entry.objects.filter(race__in=shown, scratched=False).select_related("horse__stable")
    for entry in entries[:MOST_ENTRIES]:
        fields[entry.race_id].append(entry)
    return RaceNight(
        card,
        [(race, fields[race.pk]) for race in shown],
        len(to_run) - len(shown),
        len(to_run) < len(races),
        card.entries_open and not all(map(closed_to_owners, to_run)),
    )


def running_for(user: User, clubs: Q) -> list[Any]:
    """A user's entries in races that are on, each with `round`, which is 0 at the gate."""
    on = Game.objects.filter(clubs, club__isnull=False, status=Game.Status.OPEN)
    # Asked this way round, the database starts from the few races that are on, not from the stable's whole past.
    theirs = Exists(Stable.objects.filter(pk=OuterRef("stable"), owner=user))
    entries = Entry.objects.filter(
        theirs, race__in=Race.objects.filter(game__in=on.values("pk")).values("pk")
    )
    return list(
        entries.select_related("horse", "stable", "race__card")
        .annotate(round=F("race__game__outcome__standing__round"))
        .order_by("-race__game__created_at", "race", "post")[:MOST_ENTRIES]
    )


def not_entered(user: User) -> QuerySet[Card]:
    """The race nights that are taking entries in clubs where a user has a horse, and have none of theirs."""
    to_run = Race.objects.filter(card=OuterRef("pk"), game=None, qualifying=None).exclude(heat="drawn")
    theirs = Exists(Stable.objects.filter(pk=OuterRef("horse__stable"), owner=user))
    entered = Entry.objects.filter(theirs, race__card=OuterRef("pk"))
    horses = Horse.objects.filter(stable=OuterRef("pk"), ancestor=False, retired=False)
    stables = Stable.objects.filter(Exists(horses), owner=user, club__memberships__user=user)
    nights = tonight_or_later(Q(club__in=stables.values("club")))
    return nights.filter(Exists(to_run), ~Exists(entered), entries_open=True)


def stalled(clubs: Q) -> QuerySet[Card]:
    """Those that were to run themselves, and could not start a race."""
    return tonight_or_later(clubs).exclude(stalled="")


def starts_soon(card: Card) -> bool:
    return -STILL_TONIGHT < card.post_time - timezone.now() < SOON
