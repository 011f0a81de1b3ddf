"""Puts messages in a club's outbox, in the transaction of the change that they tell of."""

from collections.abc import Iterator

from django.conf import settings

from dice.record import ABANDON
from live.chat import bulletins, markup
from live.chat.bulletins import Bulletin
from live.chat.models import Message, Webhook
from live.models import Event, Game
from live.public import View, view_of
from live.state import Correction
from live.table import Table


def created(table: Table) -> None:
    if club_id := _listening_club(table.game):
        view = view_of(table)
        queue(club_id, bulletins.field(view), _link(view))


def changed(table: Table, *, undone: bool, voided: bool) -> None:
    if club_id := _listening_club(table.game):
        view = view_of(table)
        for bulletin in _news(view, undone=undone, voided=voided):
            queue(club_id, bulletin, _link(view) if view.over else "")


def queue(club_id: int, bulletin: Bulletin, url: str = "") -> None:
    texts = markup.discord(bulletin, url)
    Message.objects.bulk_create(
        Message(
            club_id=club_id,
            subject=bulletin.heading + (f" ({number} of {len(texts)})" if texts[1:] else ""),
            text=text,
        )
        for number, text in enumerate(texts, 1)
    )


def _listening_club(game: Game) -> int | None:
    if game.club_id and Webhook.objects.filter(club_id=game.club_id, stopped=False).exists():
        return game.club_id
    return None


def _news(view: View, *, undone: bool, voided: bool) -> Iterator[Bulletin]:
    if undone:
        yield bulletins.undo(view)
    if voided:
        yield bulletins.current(view)
    logged = Event.objects.filter(game_id=view.id, version=view.version, undone=False)
    for kind, post, correction in logged.values_list("kind", "post", "correction"):
        if correction:  # The rounds that follow it were only played again.
            yield bulletins.correction(view, Correction.model_validate(correction))
            return
        if kind in (Event.ROUND, ABANDON):
            yield bulletins.current(view)
        elif kind == Event.SAY:
            yield bulletins.aside(view)
        elif post:
            yield bulletins.event(view, kind, post)


def _link(view: View) -> str:
    site = settings.PUBLIC_URL or settings.NETWORK_URL
    return site + view.url if site else ""
