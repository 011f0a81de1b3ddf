"""What the end of a race does to its bets, and taking that back. Each runs in the change's own transaction."""

from django.db.models import Case, F, Q, Value, When

from betting import selectors
from betting.models import Bet, Line
from betting.prices import PLACES, winning_posts
from betting.services.ledger import add_lines
from live.engine import events
from live.models import Game
from live.services import rooms

GAIN = F("returned") - F("stake")


def settle(finish: events.Finished) -> None:
    if not (game := finish.game).betting:
        return
    rooms.changed(game.room_id)
    won = Q()
    for kind in PLACES:
        won |= Q(kind=kind, post__in=[0, *winning_posts(kind, finish.standing.positions)])
    returned = Case(
        When(won, then=F("stake") * F("price") / 100), default=0, output_field=Bet._meta.get_field("returned")
    )
    game.bets.filter(state=Bet.State.OPEN).update(state=Bet.State.SETTLED, returned=returned)
    reason = Case(When(returned=0, then=Value(Line.Reason.LOST.value)), default=Value(Line.Reason.WON.value))
    add_lines(game.bets.filter(state=Bet.State.SETTLED), reason, F("returned"), GAIN)
    game.betting = game.betting | {"biggest_win": selectors.biggest_win(game)}


def _unsettle(game: Game, why: str) -> None:
    rooms.changed(game.room_id)
    settled = game.bets.filter(state=Bet.State.SETTLED)
    add_lines(settled, Line.Reason.UNSETTLED, -F("returned"), -GAIN, why)
    settled.update(state=Bet.State.OPEN, returned=0)
    game.betting = game.betting | {"biggest_win": None}


def refund(game: Game, why: str) -> None:
    rooms.changed(game.room_id)
    standing = game.bets.filter(state=Bet.State.OPEN)
    add_lines(standing, Line.Reason.REFUND, F("stake"), note=why)
    standing.update(state=Bet.State.REFUNDED)


def retract(event: events.Retracted) -> None:
    if event.game.betting:
        _unsettle(event.game, "The host took the finish back.")


def void(event: events.Voided) -> None:
    if (game := event.game).betting:
        _unsettle(game, why := f"The race is void: {game.void_reason}")
        refund(game, why)


def abandon(event: events.Abandoned) -> None:
    if event.game.betting:
        refund(event.game, "The race was abandoned.")
