"""The one transaction in which a game changes, and in which its events are handled."""

import copy
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.db import connection, transaction
from django.shortcuts import get_object_or_404

from clubs.access import Actor
from live import access
from live.engine import events
from live.engine.public import view_of
from live.engine.session import GameSession
from live.errors import Stale
from live.models import Game

_writer = threading.RLock()


@contextmanager
def _queued() -> Iterator[None]:
    """SQLite has a second writer sleep and try again, for longer each time. A lock wakes it at once.

    The lock is only for speed, so one that has waited a second, or is in a transaction already, goes without.
    """
    held = connection.vendor == "sqlite" and not connection.in_atomic_block and _writer.acquire(timeout=1)
    try:
        yield
    finally:
        if held:
            _writer.release()


@contextmanager
def changing(game_id: str) -> Iterator[GameSession]:
    with _queued(), transaction.atomic():
        # PostgreSQL queues writers on the row, and SQLite on its immediate transaction.
        # Rows that only point at the game, such as bets, need not wait.
        game = get_object_or_404(Game.objects.select_for_update(no_key=True), pk=game_id)
        columns = [field.attname for field in Game._meta.concrete_fields]
        before = {name: copy.copy(getattr(game, name)) for name in columns}
        game.version += 1
        session = GameSession(game)
        yield session
        session.pack()
        changes = {name: getattr(game, name) for name in columns if getattr(game, name) != before[name]}
        if not Game.objects.filter(pk=game.pk, version=before["version"]).update(**changes):
            raise Stale("Someone else moved first.")
        events.announce(events.Changed(game, view_of(session), session.announced))


@contextmanager
def hosting(game_id: str, actor: Actor, version: int, *, or_rider: bool = False) -> Iterator[GameSession]:
    with changing(game_id) as session:
        game = session.game
        access.require_lead(game, actor, rider_leads=or_rider and session.system.rider_leads)
        if not game.fresh_from <= version < game.version:
            raise Stale(
                f"The {session.system.noun} has moved on since you last saw it, so nothing was changed."
            )
        game.fresh_from = game.version
        yield session


def amend(*, game_id: str, **fields: Any) -> None:
    """Set what surrounds a game, such as its place in the room, and tell its watchers. The caller has checked who may."""
    with changing(game_id) as session:
        for name, value in fields.items():
            setattr(session.game, name, value)
