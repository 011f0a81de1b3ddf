"""Championships, and races that take their field from other races. Points are never stored."""

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.urls import reverse

from clubs.models import Club
from dice.points import POINTS
from races.models.cards import Race
from stables.models import Horse, Stable


def usual_points() -> list[int]:
    return list(POINTS)


class Championship(models.Model):
    club = models.ForeignKey(Club, models.CASCADE, related_name="championships")
    name = models.CharField(max_length=80)
    points = models.JSONField(default=usual_points)
    best_of = models.PositiveSmallIntegerField(
        "Count only each horse's best races",
        null=True,
        blank=True,
        validators=[MinValueValidator(1), MaxValueValidator(100)],
        help_text="How many. Leave it empty to count them all.",
    )
    complete = models.BooleanField(
        "No more races will be added",
        default=False,
        help_text="The champion is then crowned as soon as the last of them has been run.",
    )

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("championship", args=[self.club.slug, self.pk])


class Leg(models.Model):
    """A race that counts toward a championship."""

    championship = models.ForeignKey(Championship, models.CASCADE, related_name="legs", db_index=False)
    race = models.ForeignKey(Race, models.CASCADE, related_name="legs")
    double = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["championship", "race"], name="counted_once")]

    def __str__(self) -> str:
        return f"{self.race} in {self.championship}"


class Title(models.Model):
    """A championship's winner. Derived: `races.services.standings` writes these afresh as results change."""

    club = models.ForeignKey(Club, models.CASCADE, related_name="+", db_index=False)
    championship = models.ForeignKey(Championship, models.CASCADE, related_name="titles")
    horse = models.ForeignKey(Horse, models.CASCADE, related_name="titles")
    stable = models.ForeignKey(Stable, models.CASCADE, related_name="titles")
    at = models.DateTimeField(help_text="When its last race finished.")

    class Meta:
        indexes = [models.Index(fields=["club", "at"], name="title_by_time")]

    def __str__(self) -> str:
        return f"{self.horse}, winner of {self.championship}"


class Qualifying(models.Model):
    """A race takes the first so many of each of some earlier races, or of a championship's standings."""

    race = models.OneToOneField(Race, models.CASCADE, related_name="qualifying")
    first = models.PositiveSmallIntegerField(validators=[MinValueValidator(1), MaxValueValidator(20)])
    heats = models.ManyToManyField(Race, related_name="feeds", blank=True)
    standings = models.ForeignKey(Championship, models.CASCADE, null=True, blank=True, related_name="feeds")

    def __str__(self) -> str:
        first = f"first {self.first}" if self.first > 1 else "winner"
        if self.standings:
            return f"the {first if self.first > 1 else 'leader'} of {self.standings}"
        *others, last = [str(heat) for heat in self.heats.order_by("card__post_time", "number")] or [
            "no race"
        ]
        return f"the {first} of {f'each of {", ".join(others)} and ' if others else ''}{last}"


class Qualifier(models.Model):
    """A horse that was entered because it qualified. If that entry is gone or scratched, it has withdrawn."""

    qualifying = models.ForeignKey(Qualifying, models.CASCADE, related_name="qualifiers")
    horse = models.ForeignKey(Horse, models.CASCADE, related_name="+")
    chosen = models.BooleanField(default=False, help_text="By the host, from those level at the cut.")

    def __str__(self) -> str:
        return f"{self.horse} qualified for {self.qualifying.race}"
