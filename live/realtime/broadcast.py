"""Tells a game's watchers of each change."""

from functools import partial

from django.db import transaction

from live.engine.events import Changed
from live.engine.systems import AnyPublicGame
from live.realtime import frames
from live.realtime.hub import hub


def after_commit(event: Changed) -> None:
    transaction.on_commit(partial(_send, event.view), robust=True)


def _send(view: AnyPublicGame) -> None:
    if hub.running:
        hub.post(view.id, frames.snapshot(view))
