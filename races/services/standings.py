"""What follows from a change to a race's result: the fields of finals, and who is champion."""

from typing import Any

from django.db.models import Q
from django.dispatch import Signal

from clubs.access import lock
from live.engine import events
from live.services import rooms
from races.models import Championship, Qualifying, Race, Title
from races.selectors import cards
from races.selectors.championships import Table
from races.services.qualifying import refill
from stables.models import Horse

moved = Signal()
"""Sent with the `table` when a result has moved the standings, or a champion has been crowned."""

ENDINGS = (events.Finished, events.Retracted, events.Voided, events.Amended)


def follow_result(change: events.Changed) -> None:
    game = change.game
    if not (game.club_id and any(isinstance(event, ENDINGS) for event in change.events)):
        return
    lock(game.club_id)
    refill_all(Q(qualifying__heats__game=game))
    for championship in Championship.objects.filter(legs__race__game=game):
        if game.void_reason and Qualifying.objects.filter(race__game=game).exists():
            settle_short_of_a_race(championship)
        else:
            settle(championship, tell=game.over)


def follow_merge(*, horse: Horse, **_: Any) -> None:
    """Two records are now one horse, which has the points of both."""
    refill_all(Q(qualifying__heats__entries__horse=horse))
    for championship in Championship.objects.filter(legs__race__entries__horse=horse).distinct():
        settle(championship)


def refill_all(finals: Q) -> None:
    for race in cards.races().filter(finals, game=None).distinct():
        refill(race)


def settle_short_of_a_race(championship: Championship) -> None:
    """Losing a race crowns nobody, since the host may mean to put on another."""
    if championship.complete and not Table(championship).to_run:
        championship.complete = False
        championship.save(update_fields=["complete"])
    settle(championship)


def settle(championship: Championship, *, tell: bool = False) -> None:
    """The caller holds the club's lock."""
    table = Table(championship)
    before = set(championship.titles.values_list("horse", flat=True))
    championship.titles.all().delete()
    titles = Title.objects.bulk_create(
        Title(
            club_id=championship.club_id,
            championship=championship,
            horse_id=champion.subject,
            stable_id=champion.runs[-1].stable,
            at=max(race.finished_at for race in table.races if race.finished_at),
        )
        for champion in table.champions
    )
    refill_all(Q(qualifying__standings=championship))
    latest: list[Race] = [race for race in table.races if race.game_id][-1:]
    for room_id in sorted({race.card.room_id for race in [*latest, *table.to_run[:1]]}):
        rooms.changed(room_id)  # Their screens show the standings.
    if tell or (titles and before != {title.horse_id for title in titles}):
        moved.send(Championship, table=table)
