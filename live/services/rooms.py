"""A room: which game is on, its short code, who may join, and the tokens that browsers hold in it."""

from collections.abc import Iterable
from contextlib import suppress
from datetime import timedelta
from functools import partial
from typing import Any

from django.db import IntegrityError, transaction
from django.db.models import F
from django.shortcuts import get_object_or_404
from django.utils import timezone
from django.utils.crypto import get_random_string

from clubs.access import Actor, lock
from dice.errors import Refused
from live import access
from live.engine import events
from live.engine.changes import changing
from live.models import Event, Game, HeldToken, Room
from live.selectors.rooms import games_of

CODE_LETTERS = "BCDFGHJKLMNPQRSTVWXZ"
"""With no vowel, so that no code is a word."""
CODE_LENGTH = 6
CODE_LASTS = timedelta(hours=12)
ENDINGS = (events.Finished, events.Abandoned, events.Retracted, events.Voided)


def open_room(**fields: Any) -> Room:
    room = Room.objects.create(**fields)
    _give_code(room)
    return room


def changed(room_id: str, *, by_crowd: bool = False) -> Room:
    """Lock the room until this transaction ends, and have its screens told. Take a game's lock first, if any.

    What the crowd does, such as a bet, sends them only a small summary.
    """
    if club_id := get_object_or_404(Room.objects.only("club"), pk=room_id).club_id:
        lock(club_id)
    versions = {name: F(name) + 1 for name in ("crowd_version", *(() if by_crowd else ("version",)))}
    Room.objects.filter(pk=room_id).update(**versions, active_at=timezone.now())
    room = Room.objects.get(pk=room_id)
    if not by_crowd:
        _give_code(room)
    return room


def _give_code(room: Room) -> None:
    while not room.code and room.may_have_code:
        with suppress(IntegrityError), transaction.atomic():  # Another room has it.
            Room.objects.filter(pk=room.pk).update(
                code=(code := get_random_string(CODE_LENGTH, CODE_LETTERS))
            )
            room.code = code


def next_sequence(room_id: str) -> int:
    """What a game needs to be the one that is on."""
    changed(room_id)
    return (games_of(room_id).values_list("sequence", flat=True).first() or 0) + 1


def require_between_games(room_id: str) -> Game | None:
    """Returns the last game, with the room locked, so that two hosts cannot each start one."""
    changed(room_id)
    if (last := games_of(room_id).first()) and not last.over:
        raise Refused("Another game is on in this room. Finish or abandon it first.")
    return last


def follow_endings(change: events.Changed) -> None:
    if any(isinstance(event, ENDINGS) for event in change.events):
        changed(change.game.room_id)
        # Afterwards, since it takes another game's lock.
        transaction.on_commit(partial(_return_to_unfinished, change.game.room_id), robust=True)


def _return_to_unfinished(room_id: str) -> None:
    """A room never stays on a game that is over while another of its games is not."""
    unfinished = games_of(room_id).filter(status=Game.Status.OPEN).values_list("pk", flat=True).first()
    if unfinished and unfinished != games_of(room_id).values_list("pk", flat=True)[0]:
        with changing(unfinished) as session:
            session.game.sequence = next_sequence(room_id)


@transaction.atomic
def configure(
    *,
    room_id: str,
    actor: Actor,
    joining: str | None = None,
    code_hidden: bool | None = None,
    code_wanted: bool | None = None,
    scenery: str | None = None,
) -> Room:
    """What is None stays as it is. A code that has lapsed is renewed."""
    access.require_host(get_object_or_404(Room, pk=room_id), actor)
    room = changed(room_id)
    if joining not in (None, *Room.Joining.values):
        raise Refused(
            f"A room is open to {', '.join(Room.Joining.values[:-1])} or is locked.", field="joining"
        )
    if scenery not in (None, *Room.Scenery.values):
        raise Refused(f"The scenery is one of {', '.join(Room.Scenery.values)}.", field="scenery")
    if (code_hidden and not room.code_hidden) or code_wanted is False:
        room.code = ""  # It has been seen.
    room.joining, room.scenery = joining or room.joining, scenery or room.scenery
    room.code_hidden = room.code_hidden if code_hidden is None else code_hidden
    room.code_wanted = room.code_wanted if code_wanted is None else code_wanted
    room.save()
    _give_code(room)
    return room


def read_code(typed: str) -> str:
    return "".join(filter(str.isalnum, typed)).upper()


def let_codes_lapse() -> None:
    since = timezone.now() - CODE_LASTS
    idle = Room.objects.exclude(code="").filter(active_at__lt=since)
    for room_id in list(idle.values_list("pk", flat=True)):
        log = Event.objects.filter(game=games_of(room_id).values("pk")[:1]).order_by("-version")
        if (last := log.values_list("at", flat=True).first()) and last >= since:
            idle.filter(pk=room_id).update(active_at=last)
        else:
            idle.filter(pk=room_id).update(code="", version=F("version") + 1)


def hold(*, room_id: str, actor: Actor, tokens: Iterable[str]) -> None:
    """Keep tokens for the actor's browser. The caller has checked that they are this room's."""
    browser = access.browser_hash(actor)
    HeldToken.objects.bulk_create(
        [HeldToken(browser=browser, room_id=room_id, token=token) for token in tokens], ignore_conflicts=True
    )
