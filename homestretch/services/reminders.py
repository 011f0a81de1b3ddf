"""Tells a club's Discord channel when entries open, and when a race night is about to start."""

from datetime import timedelta

from django.db import transaction
from django.db.models import Count, Exists, F, OuterRef, Q, QuerySet
from django.utils import timezone

from chat.bulletins import Bulletin
from chat.models import Message, Reminder, Webhook
from chat.services import outbox
from clubs.access import lock
from dice.errors import counted
from races.models import Card, Entry, Race
from races.systems import RACING_SYSTEMS

WARNING = timedelta(minutes=10)
SETTLED = timedelta(minutes=1)
"""A host who has changed nothing for this long is taken to have finished adding races."""

ENTRIES, START = Reminder.Kind.ENTRIES, Reminder.Kind.START


def queue_due() -> None:
    _take_back_outdated()
    for kind in Reminder.Kind:
        for card in _due(kind):
            with transaction.atomic():
                lock(card.club_id)
                # Another process may have got here first, or the host may have changed it.
                if current := _due(kind).filter(pk=card.pk).first():
                    _queue(current, kind)


def _due(kind: Reminder.Kind) -> QuerySet[Card]:
    now, races = timezone.now(), Race.objects.filter(card=OuterRef("pk"))
    ahead = Card.objects.filter(
        Exists(races),
        ~Exists(races.filter(game__isnull=False)),
        club__in=Webhook.objects.filter(stopped=False).values("club"),
        post_time__gt=now,
    ).order_by("post_time", "pk")
    told = Reminder.objects.filter(room=OuterRef("room"), kind=kind)
    settled = Q(room__active_at__lte=now - SETTLED)
    if kind == ENTRIES:
        return ahead.filter(settled, ~Exists(told), entries_open=True, post_time__gt=now + WARNING)
    entered = Exists(Entry.objects.filter(race__card=OuterRef("pk"), scratched=False))
    return ahead.filter(
        settled | entered, ~Exists(told.filter(starts_at=OuterRef("post_time"))), post_time__lte=now + WARNING
    )


def _take_back_outdated() -> None:
    """One that still waits for Discord goes if it is no longer true, and is made afresh when it is due."""
    waiting = Message.objects.filter(
        state=Message.State.WAITING, reminder__isnull=False, club__webhook__lease=""
    )
    outdated = Reminder.objects.filter(
        ~Q(starts_at=F("room__card__post_time")) | Q(kind=ENTRIES, room__card__entries_open=False),
        pk__in=waiting.values("reminder"),
    )
    if outdated.exists():
        outdated.delete()


def _queue(card: Card, kind: Reminder.Kind) -> None:
    races = card.races.annotate(runners=Count("entries", filter=Q(entries__scratched=False))).order_by(
        "number"
    )
    if kind == ENTRIES:
        bulletin = Bulletin(
            f"{card} · entries are open",
            "Follow the link to enter a horse.",
            [f"{race}: {RACING_SYSTEMS[race.system].rules.name}" for race in races],
        )
    else:
        bulletin = Bulletin(
            f"{card} · starting soon",
            "There is still time to enter a horse." if card.entries_open else "Entries are closed.",
            [f"{race}: {counted(race.runners, 'runner', 'runners')}" for race in races],
        )
    reminder = Reminder.objects.create(room_id=card.room_id, kind=kind, starts_at=card.post_time)
    outbox.queue(card.club_id, bulletin, outbox.link_to(card.follow_url), reminder)
