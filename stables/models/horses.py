"""Stables, and the horses and riders that live in them."""

from typing import Any, ClassVar, Self

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.urls import reverse

from clubs.models import Club, User
from stables import looks
from stables.limits import HIGHEST_BONUS, LOWEST_BONUS

NAME_LENGTH = 60
BONUS_RANGE = [MinValueValidator(LOWEST_BONUS), MaxValueValidator(HIGHEST_BONUS)]


def _choices(names: tuple[str, ...]) -> list[tuple[str, str]]:
    return [(name, name.replace("-", " ").capitalize()) for name in names]


def _figure(label: str, least: int, most: int, default: int | None = None) -> Any:
    """A figure with no default may be left empty until a race needs it."""
    limits = [MinValueValidator(least), MaxValueValidator(most)]
    unset: dict[str, Any] = {"null": True} if default is None else {"default": default}
    return models.PositiveSmallIntegerField(
        label, blank=True, validators=limits, help_text=f"{least} to {most}", **unset
    )


class Published[Row: models.Model](models.Manager[Row]):
    """Leaves out the rows of an import that is still being written."""

    def get_queryset(self) -> models.QuerySet[Row]:
        return super().get_queryset().filter(hidden=False)


class Named(models.Model):
    """Something in a club with a name, a page and a record."""

    kind: ClassVar[str]

    club = models.ForeignKey(Club, models.CASCADE, db_index=False)
    name = models.CharField(max_length=NAME_LENGTH)
    name_key = models.TextField(editable=False, help_text="See stables.names.search_key.")
    batch = models.ForeignKey(
        "stables.Batch",
        models.SET_NULL,
        null=True,
        blank=True,
        related_name="+",
        help_text="The import whose undoing would remove it. Any edit by hand clears this.",
    )
    hidden = models.BooleanField(default=False)

    objects: ClassVar[Published[Self]] = Published()

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("subject", args=[self.club.slug, self.kind, self.pk])


class Stable(Named):
    kind = "stable"

    owner = models.ForeignKey(
        User,
        models.SET_NULL,
        null=True,
        blank=True,
        related_name="stables",
        help_text="A stable with no owner is kept by the hosts.",
    )
    house = models.BooleanField(default=False, help_text="Its horses fill short fields.")
    corral = models.BooleanField(default=False, help_text="It holds the club's unbroken horses.")
    silk = models.CharField("Jacket", max_length=10, choices=_choices(looks.COLOURS), default="royal")
    pattern = models.CharField(max_length=10, choices=_choices(looks.PATTERNS), default="hoops")
    trim = models.CharField("Pattern colour", max_length=10, choices=_choices(looks.COLOURS), default="white")
    cap = models.CharField(max_length=10, choices=_choices(looks.COLOURS), default="white")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["club", "name"], name="one_stable_per_name")]
        indexes = [models.Index(fields=["club", "name_key"], name="stable_by_name")]

    @property
    def silks(self) -> dict[str, str]:
        return {"silk": self.silk, "pattern": self.pattern, "trim": self.trim, "cap": self.cap}


class Picture(models.Model):
    """Kept in the database, so that every process serves it and every backup holds it."""

    webp = models.BinaryField()

    def __str__(self) -> str:
        return f"Picture {self.pk}"


class HorseOrRider(Named):
    """What horses and riders have in common."""

    FIGURES: ClassVar[dict[str, tuple[str, ...]]]
    """The fields that each rule system uses."""
    HORSEPLAY: ClassVar[tuple[str, ...]]
    """Those that horseplay uses, which any club may roll."""

    stable = models.ForeignKey(Stable, models.PROTECT, related_name="%(class)ss", db_index=False)
    offered_to = models.ForeignKey(
        Stable, models.SET_NULL, null=True, blank=True, related_name="offered_%(class)ss"
    )
    retired = models.BooleanField(default=False)
    picture = models.OneToOneField(Picture, models.SET_NULL, null=True, blank=True, related_name="+")
    notes = models.TextField(blank=True, max_length=4000)
    ref = models.CharField(
        max_length=NAME_LENGTH, blank=True, help_text="Its id in the sheet that it came from."
    )
    healings = models.PositiveIntegerField(default=0, help_text="Injuries healed so far.")

    class Meta:
        abstract = True
        indexes = [
            models.Index(fields=["club", "name_key", "hidden"], name="%(class)s_by_name"),
            models.Index(fields=["stable", "retired", "name_key"], name="%(class)s_in_stable"),
        ]

    @property
    def silks(self) -> dict[str, str]:
        return self.stable.silks

    def figures(self) -> dict[str, Any]:
        """All that a host vouches for in accepting an entry."""
        names = [name for group in self.FIGURES.values() for name in group]
        return {name: getattr(self, name) for name in [*names, "healings", "stable_id"]}

    def figures_shown(self) -> list[tuple[str, Any]]:
        blank = type(self)()
        names = [
            name
            for system, group in self.FIGURES.items()
            for name in group
            if self.club.plays(system)
            or (name in self.HORSEPLAY and getattr(self, name) != getattr(blank, name))
        ]
        return [(str(self._meta.get_field(name).verbose_name), getattr(self, name)) for name in names]  # type: ignore[union-attr]


class Horse(HorseOrRider):
    """Any racer, whatever its species."""

    kind = "horse"
    FIGURES = {"hazard": ("body", "agility", "control", "threat", "injury_slots", "burden")}
    HORSEPLAY = FIGURES["hazard"]

    species = models.CharField(max_length=40, blank=True, help_text="Leave empty for a horse.")
    shape = models.CharField(
        "Kind",
        max_length=10,
        choices=list(looks.SHAPES.items()),
        blank=True,
        help_text="Decides its class and drawing.",
    )
    races_as_picture = models.BooleanField(
        "Race as its picture", default=False, help_text="Anyone who has a race's link then sees the picture."
    )
    sex = models.CharField(
        max_length=10,
        blank=True,
        choices=_choices(("mare", "stallion", "gelding", "filly", "colt", "female", "male")),
    )
    coat = models.CharField(max_length=10, blank=True, choices=_choices(looks.COATS))
    birth_year = models.SmallIntegerField(
        null=True, blank=True, validators=[MinValueValidator(-9999), MaxValueValidator(9999)]
    )
    sire = models.ForeignKey("self", models.PROTECT, null=True, blank=True, related_name="sired")
    dam = models.ForeignKey("self", models.PROTECT, null=True, blank=True, related_name="foaled")
    ancestor = models.BooleanField("Only a name in pedigrees", default=False)

    body = _figure("BODY", 1, 20)
    agility = _figure("AGILITY", 1, 20)
    control = _figure("CONTROL", 1, 20)
    threat = _figure("Threat", 0, 20)
    injury_slots = _figure("Injury slots", 1, 20, default=3)
    burden = _figure("Burden", 1, 999, default=25)

    opening_bonus = models.IntegerField(default=0, validators=BONUS_RANGE)
    opening_season = models.ForeignKey(
        "stables.Season", models.PROTECT, null=True, blank=True, related_name="+", db_index=False
    )
    later_openings = models.JSONField(
        default=dict,
        blank=True,
        help_text="By the id of a season in which bonuses started again: this horse's.",
    )
    asked_bonus = models.IntegerField(
        null=True, blank=True, validators=BONUS_RANGE, help_text="An opening bonus that awaits a host."
    )
    bonus = models.IntegerField(default=0, help_text="Derived: see stables.bookkeeping.bonuses.")

    unbroken = models.BooleanField(default=False)
    hauling = models.BooleanField(default=False)
    fled = models.BooleanField(default=False)

    class Meta(HorseOrRider.Meta):
        indexes = [
            *HorseOrRider.Meta.indexes,
            models.Index(fields=["club", "bonus", "id"], name="horse_by_bonus"),
            models.Index(
                fields=["club"], condition=models.Q(asked_bonus__isnull=False), name="horse_asking_bonus"
            ),
        ]

    @property
    def equine(self) -> bool:
        return (self.shape or "horse") in looks.EQUINE_SHAPES

    @property
    def look(self) -> dict[str, str]:
        shape = self.shape or "horse"
        coats = looks.coats_of(shape, self.species)
        return {"shape": shape, "coat": self.coat or coats[(self.pk or 0) % len(coats)], **self.stable.silks}

    @property
    def fresh_start_id(self) -> int | None:
        """The latest season in which bonuses started again, if that was after this horse's opening bonus."""
        fresh = self.club.seasons.filter(carries_bonus=False, pk__gt=self.opening_season_id or 0).last()
        return fresh.pk if fresh else None

    @property
    def present_opening(self) -> int:
        """The opening bonus that its present bonus stems from."""
        fresh = self.fresh_start_id if self.pk else None
        return int(self.later_openings.get(str(fresh), 0)) if fresh else self.opening_bonus

    def figures(self) -> dict[str, Any]:
        return super().figures() | {"equine": self.equine}

    def unfit(self, injuries: int) -> str | None:
        """Why the horse cannot race, if it cannot."""
        causes = {
            "is only a name in pedigrees": self.ancestor,
            "is retired": self.retired,
            "is unbroken": self.unbroken,
            "is hauling": self.hauling,
            "has fled, and must be fetched": self.fled,
            "has every injury slot filled": injuries >= self.injury_slots,
        }
        return next((cause for cause, holds in causes.items() if holds), None)


class Rider(HorseOrRider):
    kind = "rider"
    FIGURES = {
        "flat": ("strength", "intelligence", "agility", "horsemanship", "level", "crop", "spurs"),
        "hazard": ("control",),
        "busting": ("riding", "brawn"),
    }
    HORSEPLAY = ("control",)

    strength = _figure("STR", 1, 999)
    intelligence = _figure("INT", 1, 999)
    agility = _figure("AGI", 1, 999)
    horsemanship = _figure("Horsemanship", 0, 999, default=0)
    level = _figure("Level", 1, 999, default=1)
    crop = models.BooleanField("Owns a crop", default=False)
    spurs = models.BooleanField("Owns spurs", default=False)
    control = _figure("CONTROL", 1, 20)
    riding = _figure("Riding skill", 1, 20)
    brawn = _figure("Strength, for bronc busting", 1, 99)


class Injury(models.Model):
    """Stays on a horse's or rider's record. A horse's fills a slot until it is healed."""

    horse = models.ForeignKey(Horse, models.CASCADE, null=True, blank=True, related_name="injuries")
    rider = models.ForeignKey(Rider, models.CASCADE, null=True, blank=True, related_name="injuries")
    severity = models.CharField(max_length=10, choices=_choices(("lesser", "moderate")))
    cause = models.CharField(max_length=200)
    game_id = models.CharField(max_length=20, blank=True, db_index=True)
    at = models.DateTimeField(auto_now_add=True)
    healed_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        verbose_name_plural = "injuries"
        constraints = [
            models.CheckConstraint(
                condition=models.Q(horse__isnull=True) ^ models.Q(rider__isnull=True), name="one_is_hurt"
            )
        ]

    def __str__(self) -> str:
        return f"{self.severity.capitalize()} injury ({self.cause})"
