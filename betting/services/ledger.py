"""The only code that changes a balance: it adds lines, and adds those up into their accounts.

The caller holds the room's lock, and so the club's. Ten thousand bets take two statements, and none becomes an object.
"""

from django.db import connection
from django.db.models import BigIntegerField, Case, F, QuerySet, Value
from django.db.models.expressions import Combinable
from django.db.models.functions import Cast
from django.utils import timezone

from betting.models import Account, Bet, Line

type Figure = int | Combinable


def add_lines(
    rows: QuerySet[Bet] | QuerySet[Account],
    reason: str | Case,
    amount: Figure,
    profit: Figure = 0,
    note: str = "",
) -> None:
    """One line for each of these bets, or each of these accounts."""
    of_bets = rows.model is Bet
    figures = {
        "whose": F("account" if of_bets else "pk"),
        "bet_": F("pk") if of_bets else None,
        "amount_": amount,
        "profit_": profit,
    }
    columns = {
        name: Cast(Value(figure) if figure is None or isinstance(figure, int) else figure, BigIntegerField())
        for name, figure in figures.items()
    }
    lines = rows.order_by().values(**columns, reason_=Value(reason) if isinstance(reason, str) else reason)
    select, values = lines.query.sql_with_params()
    now = connection.ops.adapt_datetimefield_value(timezone.now())
    with connection.cursor() as cursor:
        cursor.execute(
            "INSERT INTO betting_line (account_id, bet_id, amount, profit, reason, note, at)"
            f" SELECT whose, bet_, amount_, profit_, reason_, %s, %s FROM ({select}) AS due",
            [note[: Line._meta.get_field("note").max_length], now, *values],
        )
        cursor.execute(
            "UPDATE betting_account SET balance = balance + sums.amount, profit = betting_account.profit + sums.gain"
            f" FROM (SELECT whose, SUM(amount_) AS amount, SUM(profit_) AS gain"
            f" FROM ({select}) AS due GROUP BY whose) AS sums"
            " WHERE betting_account.id = sums.whose",
            values,
        )
