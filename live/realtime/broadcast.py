"""Tells a game's watchers, and its room's, of each change."""

from functools import partial

from django.db import transaction

from live.engine.events import Changed, Created
from live.engine.systems import AnyPublicGame
from live.realtime import frames
from live.realtime.hub import hub


def after_commit(event: Changed | Created) -> None:
    # Nobody can be watching a quick room before its first game.
    if isinstance(event, Changed) or event.view.sequence > 1 or event.view.club_id:
        transaction.on_commit(partial(_send, event.view), robust=True)


def _send(view: AnyPublicGame) -> None:
    if hub.running:
        hub.post([view.id, view.room_id], frames.snapshot(view))
