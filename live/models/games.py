from django.db import models
from django.urls import reverse

from clubs.models import Club, User
from dice.rules import Intervention
from live.models.keys import new_id, new_key
from live.models.rooms import Player, Room


class Game(models.Model):
    """A race or a ride. It changes only in `live.engine.changes`, and is shown only by `live.engine.public`."""

    class Status(models.TextChoices):
        OPEN = "open"
        FINISHED = "finished"
        ABANDONED = "abandoned"

    id = models.CharField(primary_key=True, max_length=20, default=new_id)
    key = models.CharField(max_length=64, default=new_key, help_text="Makes the host's and riders' tokens.")
    figures_key = models.CharField(
        max_length=64, default=new_key, help_text="Makes the salt for its secret figures. Remounts share it."
    )
    room = models.ForeignKey(Room, models.CASCADE, related_name="games", db_index=False)
    sequence = models.PositiveIntegerField(
        default=1, help_text="The game with its room's highest is the one on."
    )
    system = models.CharField(max_length=30)
    rules_version = models.PositiveSmallIntegerField()
    title = models.CharField(max_length=100, blank=True)
    options = models.JSONField()
    entries = models.JSONField()
    looks = models.JSONField(help_text="For each post, how the runner is drawn and described. Public.")
    edition = models.PositiveIntegerField(default=1, help_text="Rises when the field changes at the gate.")
    seed = models.CharField(max_length=64, blank=True, help_text="Empty for typed dice.")

    version = models.PositiveIntegerField(default=1)
    fresh_from = models.PositiveIntegerField(default=1, help_text="The oldest version that a host may name.")
    status = models.CharField(max_length=10, choices=Status, default=Status.OPEN)
    outcome = models.JSONField(db_column="moment", help_text="A live.engine.state.RoundOutcome.")
    open_round = models.JSONField(help_text="A live.engine.state.OpenRound.")
    bound = models.JSONField(
        default=dict,
        help_text="Choices from undone rounds. Sealed dice hold to them, and typed dice default to them.",
    )
    speakers = models.JSONField(
        default=dict, help_text="Whom each name in chat rolls for: see live.engine.pasting. Private."
    )
    aside = models.CharField(max_length=280, blank=True, help_text="The host's own line on this round.")
    undos = models.PositiveIntegerField(default=0)
    corrections = models.PositiveIntegerField(default=0)
    revealed = models.BooleanField(default=False, help_text="The system's secret figures are public.")

    everyone_rolls = models.BooleanField(default=False, help_text="Each player rolls their own dice.")
    choice_seconds = models.PositiveIntegerField(null=True, blank=True)
    round_seconds = models.PositiveIntegerField(null=True, blank=True)
    paused = models.BooleanField(default=False)
    due_at = models.DateTimeField(null=True, blank=True)

    bets_open = models.BooleanField(
        default=False, help_text="No die is rolled meanwhile, and the seed is not yet the one."
    )
    betting = models.JSONField(
        default=dict, blank=True, help_text="A live.engine.state.Betting, if it has had any."
    )

    club = models.ForeignKey(
        Club, models.CASCADE, null=True, blank=True, related_name="games", db_index=False
    )
    void_reason = models.CharField(max_length=300, blank=True)
    amended_positions = models.JSONField(
        null=True, blank=True, help_text="Where stewards have changed the finish."
    )
    created_at = models.DateTimeField(auto_now_add=True)
    started_at = models.DateTimeField(null=True, blank=True, help_text="From then on the field is fixed.")
    ended_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        indexes = [
            models.Index(fields=["room", "sequence"], name="game_of_room"),
            models.Index(fields=["club"], condition=models.Q(status="open"), name="game_running"),
            models.Index(fields=["created_at"], condition=models.Q(bets_open=True), name="game_taking_bets"),
            models.Index(fields=["due_at"], condition=models.Q(due_at__isnull=False), name="game_due"),
        ]

    def __str__(self) -> str:
        return self.title or self.id

    def get_absolute_url(self) -> str:
        return reverse("watch", args=[self.id])

    def seating(self) -> "models.QuerySet[Seat]":
        """The seats that go with these `entries`. There are none if the field has changed since they were read."""
        return self.seats.filter(game__edition=self.edition)

    @property
    def is_on(self) -> bool:
        """Whether its room shows it."""
        return not Game.objects.filter(room=self.room_id, sequence__gt=self.sequence).exists()

    @property
    def pace(self) -> int | None:
        """Seconds to a round, while the game runs itself."""
        return self.round_seconds if self.seed and not self.paused else None

    @property
    def over(self) -> bool:
        return self.status != self.Status.OPEN


class Seat(models.Model):
    """A rider's place in a game. Its key and user are private."""

    game = models.ForeignKey(Game, models.CASCADE, related_name="seats", db_index=False)
    post = models.PositiveSmallIntegerField()
    key = models.CharField(
        max_length=20,
        default=new_id,
        help_text="Makes the rider's token. It follows them to a new post or a rerun.",
    )
    user = models.ForeignKey(
        User,
        models.SET_NULL,
        null=True,
        blank=True,
        related_name="+",
        help_text="The horse's owner, in a club.",
    )
    player = models.ForeignKey(Player, models.SET_NULL, null=True, blank=True, related_name="+")
    look = models.JSONField(
        default=dict, help_text="What was chosen of a quick race's look. The rest goes by the name."
    )

    class Meta:
        ordering = ["post"]
        constraints = [models.UniqueConstraint(fields=["game", "post"], name="one_seat_per_post")]

    def __str__(self) -> str:
        return f"post {self.post} of {self.game_id}"


class Allowance(models.Model):
    """How often one address or user has done something that is limited, in one hour."""

    key = models.CharField(max_length=32, help_text="A keyed hash, so that no address is stored.")
    hour = models.DateTimeField()
    used = models.PositiveIntegerField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["key", "hour"], name="one_allowance")]

    def __str__(self) -> str:
        return f"{self.used} from {self.hour:%H:00}"


class Forecast(models.Model):
    """Simulated chances of winning at one standing."""

    game = models.ForeignKey(Game, models.CASCADE, related_name="+", db_index=False)
    key = models.CharField(max_length=16, help_text="See live.odds.chances.key_of.")
    chances = models.JSONField()
    margin = models.FloatField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["game", "key"], name="one_forecast")]

    def __str__(self) -> str:
        return self.key


class Event(models.Model):
    """One line of a game's log. An undo or a correction strikes lines out; nothing removes one."""

    ROUND = "round"
    PART = "part"
    SAY = "say"
    CORRECTION = "correction"

    game = models.ForeignKey(Game, models.CASCADE, related_name="log", db_index=False)
    version = models.PositiveIntegerField(help_text="The version of the game that it brought about.")
    kind = models.CharField(
        max_length=20, help_text="round, part (of one), abandon, say, correction, or an event of the rules."
    )
    round = models.PositiveIntegerField(help_text="Whole rounds run once it had happened.")
    post = models.PositiveSmallIntegerField(null=True, blank=True)
    amount = models.SmallIntegerField(null=True, blank=True, help_text="Of a nudge.")
    reason = models.CharField(max_length=80, blank=True, help_text="For a nudge.")
    dice = models.JSONField(default=list, help_text="Slot, faces and face for each die.")
    choices = models.JSONField(default=list, help_text="Slot and pick for each choice.")
    outcome = models.JSONField(
        db_column="moment", null=True, blank=True, help_text="A live.engine.state.RoundOutcome."
    )
    text = models.CharField(max_length=280, blank=True, help_text="What the host said.")
    correction = models.JSONField(null=True, blank=True, help_text="A live.engine.state.Correction.")
    undone = models.BooleanField(default=False)
    at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["version", "id"]
        indexes = [models.Index(fields=["game", "version"], name="event_of_game")]
        constraints = [
            models.UniqueConstraint(
                fields=["game", "round"],
                condition=models.Q(kind="round", undone=False),
                name="round_played_once",
            ),
        ]

    def __str__(self) -> str:
        return f"{self.kind} at round {self.round}"

    @property
    def intervention(self) -> Intervention | None:
        if self.post is None:
            return None
        return Intervention(kind=self.kind, post=self.post, amount=self.amount, reason=self.reason or None)
