"""Placing a bet, and taking it back. Each holds the room, as closing the betting does, so it is wholly in or out."""

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import F
from django.shortcuts import get_object_or_404

from betting import selectors
from betting.models import Account, Bet, Line
from betting.prices import PLACES, kinds_for
from betting.services import accounts
from betting.services.ledger import add_lines
from clubs.access import Actor
from dice.errors import Refused
from live import access
from live.errors import Stale
from live.models import Game, Room
from live.services import players, rooms
from stables.services.seasons import season_now

MOST_BETS = 100
"""Of one bettor on one race, counting those taken back."""


def require_bettor(game: Game, actor: Actor) -> None:
    if access.is_host(game, actor):
        raise PermissionDenied("A race's hosts cannot bet on it.")


def _require_open(game: Game) -> None:
    if not game.betting:
        raise Refused("This race has no betting.")
    if not game.bets_open:
        raise Stale("Betting on this race has closed.")


def _account(room: Room, actor: Actor) -> Account:
    if room.club and selectors.is_member(room, actor):
        return accounts.opened(season=season_now(room.club), user=actor.user)
    return accounts.opened(room=room, player=access.player_of(room.id, actor))


@transaction.atomic
def place(
    *,
    game_id: str,
    actor: Actor,
    key: str,
    kind: str,
    post: int,
    stake: int,
    price: int | None = None,
    joining_as: tuple[str, str] | None = None,
) -> Bet:
    """`price` is the one that the bettor saw. A guest who is new to the room gives a name and any code as `joining_as`."""
    game = get_object_or_404(Game, pk=game_id)
    require_bettor(game, actor)
    known = selectors.is_member(game.room, actor) or access.player_of(game.room_id, actor)
    if not (known or joining_as):
        raise PermissionDenied("Join the room first, and bet with your player's token.")
    room = rooms.changed(game.room_id, by_crowd=True)
    game.refresh_from_db()
    theirs = selectors.bets_of(game, actor)
    if placed := theirs.filter(key=key).first():
        return placed
    _require_open(game)
    if not known and joining_as:
        players.join(room_id=room.id, actor=actor, name=joining_as[0], code=joining_as[1])
    offered = _price(game, kind, post)
    name, account = game.entries[post - 1]["name"], _account(room, actor)
    if price not in (None, offered):
        raise Stale(f"The price of {name} is now {offered / 100:.2f}, so the bet was not placed.")
    if (own := access.seats_of(game, actor)) and post not in own:
        raise Refused("You have a runner in this race, so you may back only your own.", field="post")
    if not 0 < len(key) <= 64:
        raise Refused("A bet's key has 1 to 64 characters.", field="key")
    if theirs.count() >= MOST_BETS:
        raise Refused(f"You have made {MOST_BETS} bets on this race, which is the most.")
    if not 1 <= stake <= accounts.LARGEST_AMOUNT:
        raise Refused(f"A stake is a whole number from 1 to {accounts.LARGEST_AMOUNT:,}.", field="stake")
    if stake > account.balance:
        raise Refused(
            f"You have {account.balance:,} {game.betting['currency']}, so you cannot stake {stake:,}.",
            field="stake",
        )
    bet = Bet.objects.create(
        game=game, account=account, key=key, kind=kind, post=post, runner=name, stake=stake, price=offered
    )
    add_lines(Bet.objects.filter(pk=bet.pk), Line.Reason.STAKE, -stake)
    return bet


def _price(game: Game, kind: str, post: int) -> int:
    starters = len(game.entries)
    if kind not in PLACES:
        raise Refused(f"A bet is one of {', '.join(PLACES)}.", field="kind")
    if not 1 <= post <= starters:
        raise Refused(f"There is no lane {post} in a race of {starters}.", field="post")
    if kind not in kinds_for(starters):
        raise Refused(f"A {kind} bet needs at least {PLACES[kind] + 1} runners.", field="kind")
    if not game.betting["prices"]:
        raise Refused("The prices are still being worked out. Try again in a moment.")
    if not (price := game.betting["prices"][kind][post - 1]):
        raise Refused("That is as good as certain, or cannot happen, so it has no price.", field="post")
    return int(price)


@transaction.atomic
def take_back(*, game_id: str, actor: Actor, bet_id: int) -> Bet:
    game = get_object_or_404(Game, pk=game_id)
    if not selectors.bets_of(game, actor).filter(pk=bet_id).exists():
        raise PermissionDenied("That is not one of your bets.")
    rooms.changed(game.room_id, by_crowd=True)
    game.refresh_from_db()
    _require_open(game)
    standing = Bet.objects.filter(pk=bet_id, state=Bet.State.OPEN)
    add_lines(standing, Line.Reason.TAKEN_BACK, F("stake"))
    standing.update(state=Bet.State.TAKEN_BACK)
    return Bet.objects.get(pk=bet_id)
