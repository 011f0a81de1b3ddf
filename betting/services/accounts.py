"""Opening an account, making a poor one up, and what a steward may do to one."""

from typing import Any

from django.db import transaction
from django.db.models import F, OuterRef, Q, Subquery, Sum
from django.db.models.expressions import CombinedExpression
from django.db.models.functions import Coalesce

from betting.models import STARTING_BALANCE, Account, Bet, Line
from betting.selectors import season_of
from betting.services.ledger import add_lines
from clubs.access import Actor, lock, require
from clubs.models import Membership, Role
from dice.errors import Refused
from live.models import Room
from stables.services.seasons import season_now

LEAST_BALANCE = 100
LARGEST_AMOUNT = 1_000_000_000


def opened(**owner: Any) -> Account:
    """The caller holds the room or the club."""
    account, new = Account.objects.get_or_create(**owner)
    if new:
        add_lines(Account.objects.filter(pk=account.pk), Line.Reason.OPENING, STARTING_BALANCE)
        account.balance = STARTING_BALANCE
    return account


def _counting_stakes() -> CombinedExpression:
    open_bets = Bet.objects.filter(account=OuterRef("pk"), state=Bet.State.OPEN).values("account")
    return F("balance") + Coalesce(Subquery(open_bets.annotate(sum=Sum("stake")).values("sum")), 0)


def top_up(room: Room) -> None:
    here = Q(room=room) | (Q(season__in=season_of(room)) if room.club_id else Q(pk=None))
    poor = Account.objects.filter(here, balance__lt=LEAST_BALANCE).alias(worth=_counting_stakes())
    add_lines(poor.filter(worth__lt=LEAST_BALANCE), Line.Reason.TOP_UP, LEAST_BALANCE - _counting_stakes())


@transaction.atomic
def adjust(*, actor: Actor, membership: Membership, amount: int | None, why: str) -> None:
    """Grant an amount, or with None put them back on the starting balance with no profit. Every member sees it."""
    require(actor, membership.club_id, Role.STEWARD)
    club = lock(membership.club_id)
    if amount is not None and not 1 <= amount <= LARGEST_AMOUNT:
        raise Refused(f"A grant is from 1 to {LARGEST_AMOUNT:,}.", field="amount")
    account = Account.objects.filter(pk=opened(season=season_now(club), user=membership.user).pk)
    if amount is None:
        add_lines(account, Line.Reason.RESET, STARTING_BALANCE - _counting_stakes(), -F("profit"), why)
    else:
        add_lines(account, Line.Reason.GRANT, amount, note=why)
