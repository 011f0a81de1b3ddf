"""Puts messages in a club's outbox, in the transaction of the change that they tell of."""

from collections.abc import Iterator

from chat import bulletins, markup
from chat.bulletins import Bulletin
from chat.models import Message, Reminder, Webhook
from clubs.links import shared_address
from live.engine import events
from live.models import Game


def tell_field(event: events.Created) -> None:
    if club_id := _listening_club(event.game):
        queue(club_id, bulletins.field(event.view), link_to(event.view.url))


def tell_change(change: events.Changed) -> None:
    if change.events and (club_id := _listening_club(change.game)):
        for bulletin in _news(change):
            queue(
                club_id, bulletin, link_to(change.view.url) if change.view.over or bulletin.links_seal else ""
            )


def queue(club_id: int, bulletin: Bulletin, url: str = "", reminder: Reminder | None = None) -> None:
    texts = markup.discord(bulletin, url, reminder.starts_at if reminder else None)
    Message.objects.bulk_create(
        Message(
            club_id=club_id,
            subject=bulletin.heading + (f" ({number} of {len(texts)})" if texts[1:] else ""),
            text=text,
            reminder=reminder,
        )
        for number, text in enumerate(texts, 1)
    )


def listens(club_id: int) -> bool:
    return Webhook.objects.filter(club_id=club_id, stopped=False).exists()


def _listening_club(game: Game) -> int | None:
    return game.club_id if game.club_id and listens(game.club_id) else None


def _news(change: events.Changed) -> Iterator[Bulletin]:
    # The rounds that come with a correction were only played again.
    corrected = [event for event in change.events if isinstance(event, events.Corrected)]
    for event in corrected or change.events:
        match event:
            case events.Corrected(correction=made):
                yield bulletins.correction(change.view, made)
            case events.Undone():
                yield bulletins.undo(change.view)
            case events.RoundPlayed() | events.Abandoned() | events.Voided():
                yield bulletins.current(change.view)
            case events.Amended(said=said):
                yield bulletins.amendment(change.view, said)
            case events.Said():
                yield bulletins.aside(change.view)
            case events.Intervened(kind=kind, post=post):
                yield bulletins.event(change.view, kind, post)


def link_to(path: str) -> str:
    """Empty if the server does not know its own address."""
    site = shared_address()
    return site + path if site else ""
