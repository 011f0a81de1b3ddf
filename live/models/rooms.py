from django.db import models
from django.urls import reverse
from django.utils import timezone

from clubs.models import Club, User
from dice.rules import NAME_LENGTH
from live.models.keys import new_id, new_key


class Room(models.Model):
    """One evening: a quick game with all that follows it, a card, or the rides on one of a club's broncs."""

    class Joining(models.TextChoices):
        RACERS = "racers"
        GUESTS = "guests", "Guests, who take no runner"
        LOCKED = "locked"

    class Scenery(models.TextChoices):
        TURF = "turf"
        DIRT = "dirt", "Frontier"
        FOREST = "forest", "Night forest"

    id = models.CharField(primary_key=True, max_length=20, default=new_id)
    key = models.CharField(
        max_length=64, default=new_key, help_text="Its games take it, and so share tokens."
    )
    club = models.ForeignKey(Club, models.CASCADE, null=True, blank=True, related_name="rooms")
    version = models.PositiveIntegerField(
        default=1, help_text="Rises when what its screens say of it changes."
    )
    crowd_version = models.PositiveIntegerField(
        default=1, help_text="Rises with that, and with each guest and bet."
    )
    active_at = models.DateTimeField(default=timezone.now)

    joining = models.CharField(max_length=10, choices=Joining, default=Joining.GUESTS)
    code = models.CharField(max_length=6, blank=True, help_text="A short way to type its link.")
    code_hidden = models.BooleanField(default=False, help_text="No screen shows it, and joining needs it.")
    code_wanted = models.BooleanField(default=False, help_text="A private club's room has none otherwise.")
    scenery = models.CharField(max_length=10, choices=Scenery, default=Scenery.TURF)
    betting_seconds = models.PositiveSmallIntegerField(
        null=True,
        blank=True,
        help_text="Set if its races have betting: how long one that runs itself waits for bets.",
    )
    limits = models.JSONField(default=dict, help_text="By system, on the stats that players give themselves.")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["code"], condition=~models.Q(code=""), name="one_room_per_code")
        ]

    def __str__(self) -> str:
        return self.id

    def get_absolute_url(self) -> str:
        return reverse("room", args=[self.id])

    @property
    def may_have_code(self) -> bool:
        return self.code_wanted or self.club is None or self.club.public

    @property
    def working_code(self) -> str:
        return self.code if self.may_have_code else ""


class Player(models.Model):
    """Someone who has joined a room under a name. Their token and user are private."""

    room = models.ForeignKey(Room, models.CASCADE, related_name="players")
    name = models.CharField(max_length=NAME_LENGTH)
    name_key = models.CharField(max_length=64, help_text="A hash of what all spellings of the name share.")
    token = models.CharField(max_length=64, default=new_key, unique=True)
    user = models.ForeignKey(User, models.SET_NULL, null=True, blank=True, related_name="+")
    racing = models.BooleanField(default=False, help_text="Each new race of the room has a runner for them.")
    look = models.JSONField(default=dict, help_text="Their mount and colours.")
    next_stats = models.JSONField(
        default=dict, help_text="By system: what their next runner in it starts with."
    )
    removed = models.BooleanField(default=False)

    class Meta:
        indexes = [models.Index(fields=["room"], condition=models.Q(racing=True), name="player_racing")]
        constraints = [
            models.UniqueConstraint(
                fields=["room", "name_key"], condition=models.Q(removed=False), name="one_player_per_name"
            )
        ]

    def __str__(self) -> str:
        return self.name


class HeldToken(models.Model):
    """A host's, rider's or player's token that a browser has been given. One cookie so serves any number of rooms."""

    browser = models.CharField(max_length=64, help_text="A hash of its cookie.")
    room = models.ForeignKey(Room, models.CASCADE, related_name="+", db_index=False)
    token = models.CharField(max_length=64)

    class Meta:
        indexes = [
            models.Index(fields=["room", "token"], name="token_of_room"),
            models.Index(fields=["browser", "id"], name="token_by_age"),
        ]
        constraints = [models.UniqueConstraint(fields=["browser", "room", "token"], name="held_once")]

    def __str__(self) -> str:
        return f"a token of {self.room_id}"
