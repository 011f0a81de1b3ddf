"""Cards that run themselves: the first race at post time, and each of the others after a short wait."""

from collections.abc import Mapping
from typing import Any

from django.db import transaction
from django.utils import timezone

from background import scheduler
from clubs.access import OPERATOR, Actor, require
from clubs.models import Role
from dice.errors import Refused
from live.services import clock, rooms
from races.models import Card
from races.selectors.cards import due_at
from races.services import programme, running


def run_due_cards() -> None:
    def start_next_race(card: Card) -> None:
        try:
            _start_next(card)
        except Refused as refusal:
            _stall(card, str(refusal))

    scheduler.work_through(
        filter(_is_due, Card.objects.filter(automatic=True, post_time__lte=timezone.now())),
        start_next_race,
        lambda card: _stall(card, "The server could not start the next race. Its log has the cause."),
    )


@transaction.atomic
def _stall(card: Card, why: str) -> None:
    rooms.changed(card.room_id)
    Card.objects.filter(pk=card.pk, automatic=True).update(automatic=False, stalled=why[:400])


def _is_due(card: Card) -> bool:
    due = due_at(card)
    return card.automatic and due is not None and due <= timezone.now()


@transaction.atomic
def _start_next(card: Card) -> None:
    running.hold_card(card)
    # Another process may have got here first, or the host may have paused.
    card.refresh_from_db()
    if not _is_due(card):
        return
    if race := card.next_race():
        try:
            running.start(actor=OPERATOR, race=race)
        except Refused as refusal:
            raise Refused(f"{race} could not start. {refusal}") from refusal
    elif card.races.exists():
        Card.objects.filter(pk=card.pk).update(automatic=False)
    else:
        raise Refused("It had no races at its start time.")


@transaction.atomic
def switch(*, actor: Actor, card: Card, on: bool) -> None:
    """Set a card running by itself or pause it, and with it the race that is on."""
    require(actor, card.club_id, Role.HOST)
    games = running.hold_card(card)
    Card.objects.filter(pk=card.pk).update(
        automatic=on, stalled="", copies_automatic=on or card.copies_automatic
    )
    rooms.changed(card.room_id)
    for game in games:
        if game.seed and not game.over:
            clock.set_pace(game_id=game.id, actor=OPERATOR, seconds=card.round_seconds if on else None)


@transaction.atomic
def edit(*, actor: Actor, card: Card, values: Mapping[str, Any]) -> Card:
    """Change a card. The race that is on follows it, if it is set running, paused or given another pace."""
    running.hold_card(card)
    card.refresh_from_db()
    saved = programme.save_card(actor=actor, club=card.club, card=card, values=values)
    if saved.automatic != card.automatic or (saved.automatic and saved.round_seconds != card.round_seconds):
        switch(actor=actor, card=saved, on=saved.automatic)
    return saved
