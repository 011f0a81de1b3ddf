"""Race cards: a meeting, its races, and their entries."""

import hashlib
import json
from typing import Any

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.urls import reverse

from clubs.models import Club
from live.models import Game, Room
from races.rules.house import Rewards, rewards_in
from stables.models import Horse, Rider, Season, Stable


class Card(models.Model):
    club = models.ForeignKey(Club, models.CASCADE, related_name="cards", db_index=False)
    room = models.OneToOneField(Room, models.PROTECT, related_name="card")
    name = models.CharField(max_length=80)
    post_time = models.DateTimeField()
    time_zone = models.CharField(
        max_length=64, default="UTC", help_text="The host's, so that a copy keeps its hour."
    )
    entries_open = models.BooleanField("Entries are open", default=True)

    automatic = models.BooleanField("The race night runs itself from its start time", default=False)
    copies_automatic = models.BooleanField(
        default=False,
        help_text="It was set to run itself, though it may since have ended, stalled or been paused.",
    )
    round_seconds = models.PositiveIntegerField(
        "Seconds to a round", default=8, validators=[MinValueValidator(1), MaxValueValidator(86400)]
    )
    gap_seconds = models.PositiveIntegerField(
        "Seconds between races", default=30, validators=[MinValueValidator(1), MaxValueValidator(86400)]
    )
    stalled = models.CharField(max_length=400, blank=True, help_text="Why it stopped running itself.")

    class Meta:
        indexes = [
            models.Index(fields=["club", "post_time"], name="card_by_time"),
            models.Index(
                fields=["post_time"], condition=models.Q(automatic=True), name="card_running_itself"
            ),
        ]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("card", args=[self.club.slug, self.pk])

    @property
    def follow_url(self) -> str:
        return reverse("room", args=[self.room_id])

    def next_race(self) -> "Race | None":
        return self.races.filter(game=None).first()


class Race(models.Model):
    GRADES = [("G1", "Grade 1"), ("G2", "Grade 2"), ("G3", "Grade 3"), ("L", "Listed")]

    club = models.ForeignKey(Club, models.CASCADE, related_name="races", db_index=False)
    card = models.ForeignKey(Card, models.CASCADE, related_name="races")
    number = models.PositiveSmallIntegerField()
    name = models.CharField(
        max_length=80, blank=True, help_text="Races of the same name share a list of past winners."
    )
    name_key = models.TextField(blank=True)
    grade = models.CharField(max_length=2, choices=GRADES, blank=True)
    heat = models.CharField(
        max_length=5,
        blank=True,
        choices=[("drawn", "Its runners were drawn"), ("open", "Owners may enter")],
        help_text="If it was made as a heat. A horse runs in only one of a final's.",
    )
    purse = models.PositiveBigIntegerField(
        default=0,
        blank=True,
        validators=[MaxValueValidator(10**12)],
        help_text="Play money, shared among the first places.",
    )
    system = models.CharField(max_length=30)
    options = models.JSONField(default=dict, blank=True)
    sealed = models.BooleanField(default=True)
    counts = models.BooleanField(
        "An open race of five or more moves the bonus",
        default=True,
        help_text="Equine, non-equine and stakes races always do.",
    )

    game = models.OneToOneField(Game, models.PROTECT, null=True, blank=True, related_name="race")
    abandoned = models.ManyToManyField(
        Game, related_name="+", blank=True, help_text="Earlier starts, which stay on show."
    )
    counted = models.BooleanField(default=False, help_text="Whether it counts, as settled at the start.")
    started_under = models.JSONField(
        default=dict, blank=True, help_text="The club's rules for the bonus and the purse, at the start."
    )
    bonus_ceiling = models.PositiveSmallIntegerField(null=True, blank=True)
    # Set at the first finish and kept, so that a corrected race holds its place in each horse's history.
    finished_at = models.DateTimeField(null=True, blank=True)
    season = models.ForeignKey(
        Season, models.PROTECT, null=True, blank=True, related_name="+", db_index=False
    )

    class Meta:
        ordering = ["number"]
        indexes = [
            models.Index(fields=["club", "finished_at"], name="race_by_finish"),
            models.Index(fields=["club", "name_key", "finished_at"], name="race_by_name"),
        ]

    def __str__(self) -> str:
        return self.name or f"Race {self.number}"

    def get_absolute_url(self) -> str:
        return reverse("race", args=[self.club.slug, self.pk])

    @property
    def rewards(self) -> Rewards:
        return rewards_in(self.started_under if self.game_id else self.club.house_rules)

    @property
    def status(self) -> str:
        """`upcoming`, `live`, `finished`, `abandoned` or `void`."""
        if self.game is None:
            return "upcoming"
        return "void" if self.game.void_reason else self.game.status if self.game.over else "live"


class Entry(models.Model):
    race = models.ForeignKey(Race, models.CASCADE, related_name="entries", db_index=False)
    horse = models.ForeignKey(Horse, models.PROTECT, related_name="entries")
    rider = models.ForeignKey(Rider, models.PROTECT, null=True, blank=True, related_name="entries")
    stable = models.ForeignKey(
        Stable, models.PROTECT, null=True, blank=True, related_name="+", help_text="At the start."
    )
    approved = models.JSONField(null=True, blank=True, help_text="The figures that the host accepted.")
    scratched = models.BooleanField(default=False)
    post = models.PositiveSmallIntegerField(null=True, blank=True)
    modifier = models.SmallIntegerField(
        default=0, validators=[MinValueValidator(-999), MaxValueValidator(999)]
    )

    class Meta:
        verbose_name_plural = "entries"
        ordering = ["scratched", models.F("post").asc(nulls_last=True), "id"]
        constraints = [models.UniqueConstraint(fields=["race", "horse"], name="entered_once")]

    def __str__(self) -> str:
        return f"{self.horse} in {self.race}"

    @property
    def figures(self) -> dict[str, Any]:
        return {"horse": self.horse.figures(), "rider": self.rider.figures() if self.rider else {}}

    @property
    def fingerprint(self) -> str:
        """Goes with a host's acceptance, so that it covers only the figures that the host saw."""
        return hashlib.sha256(json.dumps(self.figures, sort_keys=True).encode()).hexdigest()[:12]

    @property
    def status(self) -> str:
        """`requested`, `accepted`, `changed` (since it was accepted) or `scratched`."""
        if self.scratched:
            return "scratched"
        if self.approved is None:
            return "requested"
        figures = self.figures
        unchanged = all(accepted.items() <= figures[who].items() for who, accepted in self.approved.items())
        return "accepted" if unchanged else "changed"

    @property
    def changes(self) -> list[str]:
        """What differs from the figures that were accepted."""
        words = {"healings": "an injury healed", "stable_id": "a new stable", "equine": "a new species"}
        return [
            words.get(name) or f"{who}’s {name.replace('_', ' ')} {was} → {now}"
            for who, figures in self.figures.items()
            for name, now in figures.items()
            if self.approved and (was := self.approved[who].get(name, now)) != now
        ]
