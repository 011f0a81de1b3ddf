"""What a room's screens and a bettor's slip say of the race that is on."""

from typing import Any

from django.http import HttpRequest

from betting import selectors
from betting.models import STARTING_BALANCE, Account, Bet
from betting.prices import kinds_for
from clubs.access import Actor
from live import access
from live.models import Game, Room
from live.views.hosting import code_typed_for

SHOWN = 10
STAKES = (10, 50, 100, 250)


def phase_of(game: Game | None) -> str:
    if not (game and game.betting):
        return ""
    if game.bets_open:
        return "open"
    return (
        "refunded"
        if game.void_reason or game.status == Game.Status.ABANDONED
        else "settled"
        if game.over
        else "closed"
    )


def state_of(game: Game | None) -> str:
    """Changes whenever a slip could."""
    return f"{game.id}-{phase_of(game)}-{game.edition}-{game.corrections}" if game and game.betting else ""


def board_context(room: Room, game: Game | None) -> dict[str, Any]:
    phase = phase_of(game)
    context: dict[str, Any] = {"game": game, "phase": phase, "state": state_of(game)}
    if game and phase == "open":
        kinds, prices = kinds_for(len(game.entries)), game.betting["prices"]
        offers = [[(kind, prices and prices[kind][at]) for kind in kinds] for at in range(len(game.entries))]
        context |= {
            "kinds": kinds,
            "rows": list(zip(game.entries, selectors.form_of(game), offers, strict=False)),
        }
    elif game and phase == "settled":
        members = (
            Account.objects.filter(season__in=selectors.season_of(room))
            if room.club_id
            else Account.objects.none()
        )
        boards = {
            "This season": members,
            "Guests" if room.club_id else "Leaderboard": Account.objects.filter(room=room),
        }
        context |= {
            "best": [
                (selectors.name_among_all(bet.account, game), bet) for bet in selectors.best_bets(game)[:3]
            ],
            "boards": {
                title: top
                for title, accounts in boards.items()
                if (top := selectors.leaders(accounts)[:SHOWN])
            },
        }
    return context


def slip_context(request: HttpRequest, room: Room, game: Game | None, actor: Actor) -> dict[str, Any]:
    context: dict[str, Any] = {"room": room, "game": game, "phase": phase_of(game), "state": state_of(game)}
    if not (game and game.betting) or access.is_host(game, actor):
        return context
    account, player = selectors.account_of(room, actor), access.player_of(room.id, actor)
    bets = list(selectors.bets_of(game, actor).exclude(state=Bet.State.TAKEN_BACK).order_by("pk"))
    standing = [bet for bet in bets if bet.state != Bet.State.REFUNDED]
    balance = account.balance if account else STARTING_BALANCE
    return context | {
        "bettor": True,
        "name": actor.user if selectors.is_member(room, actor) else player,
        "code": "" if player else code_typed_for(request, room),
        "account": account,
        "balance": balance,
        "bets": bets,
        "posts": sorted({bet.post for bet in standing}),
        "gain": sum(bet.returned - bet.stake for bet in standing),
        "stakes": [
            *(stake for stake in STAKES if stake < balance),
            *([balance] if 0 < balance <= STAKES[-1] else []),
        ],
        "own_posts": access.seats_of(game, actor),
    }
