from django.db import models

from betting.prices import PLACES
from clubs.models import User
from dice.rules import NAME_LENGTH
from live.models import Game, Player, Room
from stables.models import Season

STARTING_BALANCE = 1000


class Account(models.Model):
    """A guest's money in one room, or a member's in one season. Its two figures are the sums of its lines."""

    room = models.ForeignKey(Room, models.CASCADE, null=True, blank=True, related_name="+", db_index=False)
    player = models.OneToOneField(Player, models.CASCADE, null=True, blank=True, related_name="account")
    season = models.ForeignKey(
        Season, models.CASCADE, null=True, blank=True, related_name="+", db_index=False
    )
    user = models.ForeignKey(User, models.CASCADE, null=True, blank=True, related_name="+")
    balance = models.BigIntegerField(default=0)
    profit = models.BigIntegerField(
        default=0, help_text="What its settled bets have returned, less their stakes."
    )

    class Meta:
        indexes = [
            models.Index(
                fields=["room", "profit"], condition=models.Q(room__isnull=False), name="account_of_room"
            ),
            models.Index(
                fields=["season", "profit"],
                condition=models.Q(season__isnull=False),
                name="account_of_season",
            ),
        ]
        constraints = [models.UniqueConstraint(fields=["season", "user"], name="one_account_per_season")]

    def __str__(self) -> str:
        return str(self.player or self.user)


class Bet(models.Model):
    class State(models.TextChoices):
        OPEN = "open"
        SETTLED = "settled"
        TAKEN_BACK = "taken back"
        REFUNDED = "refunded"

    game = models.ForeignKey(Game, models.CASCADE, related_name="bets", db_index=False)
    account = models.ForeignKey(Account, models.CASCADE, related_name="bets", db_index=False)
    key = models.CharField(
        max_length=64, help_text="The bettor's own, so that a bet sent twice is placed once."
    )
    kind = models.CharField(max_length=5, choices=[(kind, kind) for kind in PLACES])
    post = models.PositiveSmallIntegerField()
    runner = models.CharField(max_length=NAME_LENGTH)
    stake = models.PositiveBigIntegerField()
    price = models.PositiveIntegerField(help_text="In hundredths.")
    state = models.CharField(max_length=10, choices=State, default=State.OPEN)
    returned = models.PositiveBigIntegerField(default=0, help_text="Once it is settled.")

    class Meta:
        indexes = [models.Index(fields=["game"], name="bet_of_game")]
        constraints = [models.UniqueConstraint(fields=["account", "game", "key"], name="placed_once")]

    def __str__(self) -> str:
        aim = {"win": "win", "place": "finish first or second", "show": "finish in the first three"}[
            self.kind
        ]
        return f"{self.stake:,} on {self.runner} to {aim}"

    @property
    def would_return(self) -> int:
        return self.stake * self.price // 100


class Line(models.Model):
    """One change to an account. Lines are only ever added."""

    class Reason(models.TextChoices):
        OPENING = "opening", "Starting balance"
        STAKE = "stake", "Bet placed"
        TAKEN_BACK = "taken back", "Bet taken back"
        WON = "won", "Bet won"
        LOST = "lost", "Bet lost"
        REFUND = "refund", "Stake refunded"
        UNSETTLED = "unsettled", "Settlement taken back"
        TOP_UP = "top-up", "Topped up, so that you can still bet"
        GRANT = "grant", "Granted by a steward"
        RESET = "reset", "Reset by a steward"

    account = models.ForeignKey(Account, models.CASCADE, related_name="lines", db_index=False)
    bet = models.ForeignKey(Bet, models.CASCADE, null=True, blank=True, related_name="+")
    amount = models.BigIntegerField()
    profit = models.BigIntegerField(default=0)
    reason = models.CharField(max_length=10, choices=Reason)
    note = models.CharField(max_length=400, blank=True, help_text="Why, where the reason does not say.")
    at = models.DateTimeField()

    class Meta:
        indexes = [
            models.Index(fields=["account", "id"], name="line_of_account"),
            models.Index(
                fields=["id"], condition=models.Q(reason__in=["grant", "reset"]), name="line_by_steward"
            ),
        ]

    def __str__(self) -> str:
        return f"{self.amount:+,}: {self.get_reason_display()}"
