from django.core.validators import MaxValueValidator
from django.db import models
from django.utils import timezone

from busting.rules.wounds import Health
from clubs.models import Club
from dice.errors import Refused
from live.models import Game, new_key
from stables.models import Horse, Rider, Stable

GUEST_STRENGTH = 10
HIGHEST_PRICE = 999_999_999


class Bronc(models.Model):
    """A horse that is, or once was, unbroken. Its Strength is here and on no page, until it is revealed."""

    club = models.ForeignKey(Club, models.CASCADE, related_name="broncs")
    horse = models.OneToOneField(Horse, models.CASCADE, related_name="bronc")
    strength = models.PositiveSmallIntegerField()
    key = models.CharField(
        max_length=64, default=new_key, help_text="Its rides share it, and so one commitment."
    )
    revealed = models.BooleanField(default=False)
    price = models.PositiveBigIntegerField(
        "Asking price",
        default=0,
        blank=True,
        validators=[MaxValueValidator(HIGHEST_PRICE)],
        help_text="Play money.",
    )

    def __str__(self) -> str:
        return str(self.horse)


class AttemptQuerySet(models.QuerySet["Attempt"]):
    def ridden(self) -> "AttemptQuerySet":
        """Without those that were called off before the first turn."""
        return self.exclude(outcome="abandoned", turns=0)

    def require_ended(self) -> None:
        if under_way := self.filter(outcome="").first():
            raise Refused(f"{under_way.rider} is still on {under_way.bronc}. That ride must end first.")


class Attempt(models.Model):
    """A ride on one of a club's broncs."""

    game = models.OneToOneField(Game, models.PROTECT, related_name="attempt")
    bronc = models.ForeignKey(Bronc, models.PROTECT, related_name="attempts")
    rider = models.ForeignKey(Rider, models.PROTECT, related_name="attempts")
    origin = models.ForeignKey(Stable, models.PROTECT, related_name="+", help_text="Where the horse stood.")
    destination = models.ForeignKey(
        Stable, models.PROTECT, related_name="+", help_text="Where it goes if broken."
    )
    changed_hands = models.BooleanField(default=True, help_text="If it was broken, whether it went there.")
    brawn = models.PositiveSmallIntegerField(
        null=True, help_text="The rider's Strength, as the referee accepted it."
    )
    open_until = models.DateTimeField(
        null=True, help_text="Until then the rider may remount without the referee."
    )
    outcome = models.CharField(max_length=12, blank=True, help_text="Empty while the ride is on.")
    turns = models.PositiveSmallIntegerField(default=0)
    at = models.DateTimeField(auto_now_add=True)

    objects = AttemptQuerySet.as_manager()

    class Meta:
        ordering = ["-id"]
        constraints = [
            models.UniqueConstraint(
                fields=["bronc"], condition=models.Q(outcome=""), name="one_rider_at_a_time"
            ),
            models.UniqueConstraint(
                fields=["rider"], condition=models.Q(outcome=""), name="one_bronc_at_a_time"
            ),
        ]

    def __str__(self) -> str:
        return f"{self.rider} on {self.bronc}"

    @property
    def is_open(self) -> bool:
        return self.outcome not in ("abandoned", "void") and timezone.now() < (self.open_until or self.at)


class Condition(models.Model):
    """How hurt a rider is. A quick ride's rider has no record, and is known by the ride's key."""

    rider = models.OneToOneField(Rider, models.CASCADE, null=True, blank=True, related_name="condition")
    guest = models.CharField(max_length=32, blank=True)
    guest_strength = models.PositiveSmallIntegerField(default=GUEST_STRENGTH)
    lost = models.PositiveSmallIntegerField(default=0)
    out_for = models.PositiveSmallIntegerField(default=0)
    rested = models.PositiveSmallIntegerField(default=0)
    last_fall = models.JSONField(
        null=True, blank=True, help_text="A busting.services.health.Fall, so that it can be corrected."
    )

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["guest"], condition=models.Q(rider=None), name="one_guest_condition"
            )
        ]

    def __str__(self) -> str:
        out = f", knocked out for {self.out_for} min" if self.out_for else ""
        return f"Strength {max(self.strength - self.lost, 0)} of {self.strength}{out}"

    @property
    def strength(self) -> int:
        return (self.rider.brawn or 0) if self.rider else self.guest_strength

    @property
    def health(self) -> Health:
        return Health(self.lost, self.out_for, self.rested)

    @health.setter
    def health(self, health: Health) -> None:
        self.lost, self.out_for, self.rested = health


class TakenWound(models.Model):
    condition = models.ForeignKey(Condition, models.CASCADE, related_name="wounds")
    game = models.OneToOneField(Game, models.CASCADE, related_name="+")
    location = models.CharField(max_length=20)
    severity = models.CharField(max_length=10)
    minutes = models.PositiveSmallIntegerField()
    lost = models.PositiveSmallIntegerField()

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return f"{self.severity.capitalize()}, {self.location}"


class Incident(models.Model):
    """A piece of horseplay, as it stands on the horse's record."""

    horse = models.ForeignKey(Horse, models.CASCADE, related_name="incidents")
    what = models.CharField(max_length=300)
    roll = models.CharField(max_length=120, blank=True)
    at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return self.what


class LoadSheet(models.Model):
    horse = models.OneToOneField(Horse, models.CASCADE, related_name="load_sheet")
    load = models.JSONField(help_text="A busting.rules.horseplay.Load, less the horse's own burden.")

    def __str__(self) -> str:
        return f"The load of {self.horse}"
