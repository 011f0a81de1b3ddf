"""Reads of bets and balances."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from django.db.models import Count, F, Q, QuerySet, Sum
from django.db.models.functions import Coalesce

from betting.models import STARTING_BALANCE, Account, Bet, Line
from clubs.access import Actor, role_of
from live import access
from live.models import Game, Room, Seat
from live.selectors.rooms import games_of
from stables.models import Season

FORM_SHOWN = 5


def is_member(room: Room, actor: Actor) -> bool:
    return bool(actor.user and room.club_id and role_of(actor, room.club_id))


def season_of(room: Room) -> QuerySet[Season]:
    return Season.objects.filter(club=room.club_id).order_by("-pk")[:1]


def account_of(room: Room, actor: Actor) -> Account | None:
    """None until their first bet."""
    if is_member(room, actor):
        return Account.objects.filter(user=actor.user, season__in=season_of(room)).first()
    player = access.player_of(room.id, actor)
    return Account.objects.filter(player=player).first() if player else None


def bets_of(game: Game, actor: Actor) -> QuerySet[Bet]:
    """A member's may be last season's, if the race was open when that ended."""
    player = access.player_of(game.room_id, actor)
    theirs = (Q(user=actor.user) if actor.user else Q(pk=None)) | (Q(player=player) if player else Q(pk=None))
    return Bet.objects.filter(game=game, account__in=Account.objects.filter(theirs).values("pk"))


def players_with_balances(room: Room) -> list[Any]:
    present = room.players.filter(removed=False).order_by("pk")
    return list(present.values("name", balance=Coalesce("account__balance", STARTING_BALANCE)))


def leaders(accounts: QuerySet[Account]) -> QuerySet[Account]:
    return accounts.exclude(player__removed=True).select_related("player", "user").order_by("-profit", "pk")


def best_bets(game: Game) -> QuerySet[Bet]:
    won = game.bets.filter(returned__gt=0).exclude(account__player__removed=True)
    return won.select_related("account__player", "account__user").order_by(F("stake") - F("returned"), "pk")


def biggest_win(game: Game) -> tuple[str, int] | None:
    """Over all of one bettor's bets on the race."""
    settled = game.bets.filter(state=Bet.State.SETTLED).values("account")
    best = settled.annotate(gain=Sum("returned") - Sum("stake")).order_by("-gain", "account").first()
    if not (best and best["gain"] > 0):
        return None
    return name_among_all(Account.objects.get(pk=best["account"]), game), best["gain"]


def name_among_all(account: Account, game: Game) -> str:
    """A guest may type any name, even a member's."""
    return f"{account} (guest)" if game.club_id and account.player_id else str(account)


class Money(NamedTuple):
    staked: Sequence[int]
    """On each post."""
    bettors: int


@lru_cache(64)
def money_on(game_id: str, starters: int, crowd_version: int) -> Money:
    """Added up once for each `crowd_version` of the room, however many ask."""
    standing = Bet.objects.filter(game=game_id, state__in=(Bet.State.OPEN, Bet.State.SETTLED))
    staked = dict(standing.values_list("post").annotate(Sum("stake")))
    bettors = standing.aggregate(count=Count("account", distinct=True))["count"]
    return Money([staked.get(post, 0) for post in range(1, starters + 1)], bettors)


def form_of(game: Game) -> list[list[int | None]]:
    """Each runner's latest positions, latest first: in its club, or in a quick room's races."""
    if game.club_id:
        return [look.get("form", []) for look in game.looks]
    earlier = (
        games_of(game.room_id)
        .filter(status=Game.Status.FINISHED)
        .values_list("pk", "outcome__standing__positions")
    )
    results = {game_id: positions for game_id, positions in earlier[: 2 * FORM_SHOWN] if positions}
    seats = (
        Seat.objects.filter(game__in=results).order_by("-game__sequence").values_list("key", "game", "post")
    )
    return [
        [results[game_id][post - 1] for key, game_id, post in seats if key == own.key][:FORM_SHOWN]
        for own in game.seating()
    ]


def ledger_of(account: Account) -> QuerySet[Line]:
    """Newest first."""
    return account.lines.select_related("bet").order_by("-pk")


def stewards_lines(season: Season) -> QuerySet[Line]:
    made = Line.objects.filter(reason__in=["grant", "reset"], account__season=season)
    return made.select_related("account__user").order_by("-pk")
