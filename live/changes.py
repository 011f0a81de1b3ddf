"""The one transaction in which a game changes, and which then tells its watchers."""

import copy
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

from django.db import connection, transaction
from django.shortcuts import get_object_or_404

from live import access, broadcast
from live.access import Actor
from live.chat import outbox
from live.errors import Stale
from live.models import Game
from live.table import Table

_turn = threading.RLock()


@contextmanager
def _in_turn() -> Iterator[None]:
    """SQLite has a second writer sleep and try again, for longer each time. A lock wakes it at once.

    The lock is only for speed, so one that has waited a second, or is in a transaction already, goes without.
    """
    held = connection.vendor == "sqlite" and not connection.in_atomic_block and _turn.acquire(timeout=1)
    try:
        yield
    finally:
        if held:
            _turn.release()


@contextmanager
def changing(game_id: str) -> Iterator[Table]:
    with _in_turn(), transaction.atomic():
        # PostgreSQL queues writers on the row, and SQLite on its immediate transaction.
        game = get_object_or_404(Game.objects.select_for_update(), pk=game_id)
        columns = [field.attname for field in Game._meta.concrete_fields]
        before = {name: copy.copy(getattr(game, name)) for name in columns}
        game.version += 1
        table = Table(game)
        yield table
        table.pack()
        changes = {name: getattr(game, name) for name in columns if getattr(game, name) != before[name]}
        if not Game.objects.filter(pk=game.pk, version=before["version"]).update(**changes):
            raise Stale("Someone else moved first.")
        outbox.changed(table, undone="undos" in changes, voided="void_reason" in changes)
        transaction.on_commit(partial(broadcast.changed, table), robust=True)


@contextmanager
def hosting(game_id: str, actor: Actor, version: int, *, or_rider: bool = False) -> Iterator[Table]:
    with changing(game_id) as table:
        game = table.game
        (access.require_lead if or_rider else access.require_host)(game, actor)
        if not game.fresh_from <= version < game.version:
            raise Stale(
                f"The {table.system.noun} has moved on since you last saw it, so nothing was changed."
            )
        game.fresh_from = game.version
        yield table


def amend(*, game_id: str, **fields: Any) -> None:
    """Set what surrounds a game, such as its sequel, and tell its watchers. The caller has checked who may."""
    with changing(game_id) as table:
        for name, value in fields.items():
            setattr(table.game, name, value)
