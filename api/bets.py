"""The betting API."""

from typing import Annotated, Any

from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from ninja import Field, Router, Status

from api.access import actor_of, bearer
from api.schemas.bets import BetOut, Ledger, NewBet
from api.schemas.common import answers
from betting import selectors
from betting.models import STARTING_BALANCE, Account, Bet
from betting.services import bets
from live.models import Room

router = Router(tags=["betting"], auth=bearer)
LINES = 100
REFUSALS = (400, 401, 403, 404, 409, 413, 422)


def _facts(bet: Bet) -> dict[str, Any]:
    own = {name: getattr(bet, name) for name in ("id", "key", "kind", "post", "stake", "state")}
    balance = Account.objects.get(pk=bet.account_id).balance
    return own | {"price": bet.price / 100, "returns": bet.would_return, "balance": balance}


@router.post("/races/{game:id}/bets", response=answers(201, BetOut, *REFUSALS), url_name="bet")
def place(request: HttpRequest, id: str, body: NewBet) -> Status[Any]:
    """With a player's token, or a member's personal one."""
    price = None if body.price is None else round(body.price * 100)
    bet = bets.place(
        game_id=id,
        actor=actor_of(request),
        key=str(body.key),
        kind=body.kind,
        post=body.post,
        stake=body.stake,
        price=price,
    )
    return Status(201, _facts(bet))


@router.post(
    "/races/{game:id}/bets/{int:bet}/take-back",
    response=answers(200, BetOut, *REFUSALS),
    url_name="take-back",
)
def take_back(request: HttpRequest, id: str, bet: int) -> dict[str, Any]:
    """Until betting closes."""
    return _facts(bets.take_back(game_id=id, actor=actor_of(request), bet_id=bet))


@router.get("/rooms/{game:room}/ledger", response=answers(200, Ledger, 401, 404, 422), url_name="ledger")
def ledger(
    request: HttpRequest, room: str, page: Annotated[int, Field(ge=1, le=1_000_000)] = 1
) -> dict[str, Any]:
    """Your own balance, and the lines that add up to it."""
    if not (account := selectors.account_of(get_object_or_404(Room, pk=room), actor_of(request))):
        return {"balance": STARTING_BALANCE, "profit": 0, "lines": []}
    lines = selectors.ledger_of(account)[(page - 1) * LINES : page * LINES]
    return {"balance": account.balance, "profit": account.profit, "lines": list(lines)}
