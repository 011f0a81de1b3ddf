"""What has happened: seasons, the lines of each horse's history, and the running totals of those lines."""

from django.contrib.humanize.templatetags.humanize import ordinal
from django.db import models
from django.db.models.functions import NullIf

from clubs.models import Club
from stables.limits import STANDARD_FLOOR
from stables.models.horses import Horse, Rider, Stable
from stables.models.imports import Batch
from stables.wording import cause_in_words, wins_from


class Season(models.Model):
    """A club's newest season is its current one."""

    club = models.ForeignKey(Club, models.CASCADE, related_name="seasons")
    name = models.CharField(max_length=60)
    carries_bonus = models.BooleanField(
        "Bonuses carry over", default=True, help_text="Otherwise every horse starts again on 0."
    )
    opened_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.name


class ResultQuerySet(models.QuerySet["Result"]):
    def shown(self) -> "ResultQuerySet":
        """The lines of a history, newest first. Voided ones are among them."""
        unpublished = Batch.objects.filter(pk=models.OuterRef("batch")).exclude(state=Batch.State.DONE)
        return self.filter(~models.Exists(unpublished), superseded=False).order_by("-run_at", "-id")

    def ranked(self) -> "ResultQuerySet":
        """The lines that make up the rankings."""
        waiting = Batch.objects.filter(pk=models.OuterRef("batch")).exclude(
            state=Batch.State.DONE, approved=True
        )
        return self.filter(~models.Exists(waiting), outranked=False, void_reason="")

    def standing(self) -> "ResultQuerySet":
        """The lines that make up a record."""
        return self.shown().filter(void_reason="")


class Result(models.Model):
    """One start by one horse, with the stable and rider of its day."""

    club = models.ForeignKey(Club, models.CASCADE, db_index=False)
    horse = models.ForeignKey(Horse, models.PROTECT, related_name="results", db_index=False)
    rider = models.ForeignKey(
        Rider, models.PROTECT, null=True, blank=True, related_name="results", db_index=False
    )
    stable = models.ForeignKey(Stable, models.PROTECT, related_name="results", db_index=False)
    season = models.ForeignKey(
        Season, models.PROTECT, null=True, blank=True, related_name="+", db_index=False
    )

    race_key = models.CharField(max_length=40, help_text="The same for all the runners in one race.")
    game_id = models.CharField(max_length=20, blank=True)
    race_name = models.CharField(max_length=200, blank=True)
    run_at = models.DateTimeField()
    precision = models.CharField(
        max_length=5, blank=True, help_text="For an imported date: day, month, year or none."
    )
    batch = models.ForeignKey(
        Batch,
        models.PROTECT,
        null=True,
        blank=True,
        related_name="results",
        db_index=False,
        help_text="Empty if it was run here.",
    )
    # The versions of an imported result: see stables.bookkeeping.imported.
    first_id = models.BigIntegerField(null=True, blank=True, help_text="For a later version, the first.")
    deleted = models.BooleanField(default=False, db_default=False)
    superseded = models.BooleanField(
        default=False, db_default=False, help_text="The history has another version."
    )
    outranked = models.BooleanField(
        default=False, db_default=False, help_text="The rankings have another version."
    )

    system = models.CharField(max_length=30, blank=True)
    race_class = models.CharField(max_length=10, blank=True)
    field_size = models.PositiveSmallIntegerField(null=True, blank=True)

    position = models.PositiveSmallIntegerField(null=True, blank=True)
    dead_heat = models.BooleanField(default=False)
    out = models.CharField(max_length=20, blank=True, help_text="Why it has no position.")
    earnings = models.BigIntegerField(default=0)
    void_reason = models.CharField(max_length=300, blank=True)

    bonus_change = models.SmallIntegerField(
        null=True, blank=True, help_text="Empty if the race did not count."
    )
    bonus_floor = models.SmallIntegerField(
        default=STANDARD_FLOOR, db_default=STANDARD_FLOOR, help_text="The club's, on the day."
    )
    bonus_ceiling = models.PositiveSmallIntegerField(
        null=True, blank=True, help_text="The club's, on the day."
    )
    bonus_before = models.IntegerField(
        null=True, blank=True, help_text="Derived: see stables.bookkeeping.bonuses."
    )
    bonus_after = models.IntegerField(
        null=True, blank=True, help_text="Derived: see stables.bookkeeping.bonuses."
    )

    objects = ResultQuerySet.as_manager()

    class Meta:
        indexes = [
            models.Index(fields=["horse", "run_at", "id"], name="result_of_horse"),
            models.Index(
                fields=["rider", "run_at", "id"],
                name="result_of_rider",
                condition=models.Q(rider__isnull=False),
            ),
            models.Index(fields=["stable", "run_at", "id"], name="result_of_stable"),
            models.Index(fields=["batch"], name="result_of_batch", condition=models.Q(batch__isnull=False)),
            models.Index(
                fields=["club", "first_id"], name="result_revised", condition=models.Q(first_id__isnull=False)
            ),
            models.Index(fields=["race_key"], name="result_of_race"),
            *(
                models.Index(
                    fields=[whose, "run_at", "id"],
                    name=f"stakes_won_by_{whose}",
                    condition=models.Q(race_class="stakes", position=1),
                )
                for whose in ("club", "stable")
            ),
        ]

    def __str__(self) -> str:
        return f"{self.race_name}: {self.position or self.out}"

    @property
    def bonus_held_at(self) -> str:
        """The limit, `lowest` or `highest`, that kept the bonus from moving as far as the finish earned."""
        if self.bonus_before is None or self.bonus_after is None:
            return ""
        due = self.bonus_before + (self.bonus_change or 0)
        return "" if due == self.bonus_after else "lowest" if due < self.bonus_after else "highest"

    @property
    def finish(self) -> str:
        if self.position:
            return f"{'=' * self.dead_heat}{ordinal(self.position)}"
        return (self.out if self.batch_id else cause_in_words(self.out)) or "out"


class Kind(models.TextChoices):
    HORSE = "horse"
    RIDER = "rider"
    STABLE = "stable"


# Each way of sorting a ranking has an index, so that a page reads only its own rows.
ORDERS = {
    "wins": ("wins", "places", "shows", "subject_id"),
    "starts": ("starts", "subject_id"),
    "earnings": ("earnings", "subject_id"),
    "rate": ("per_mille", "wins", "subject_id"),
}


class Tally(models.Model):
    """The totals of one horse, rider or stable within one scope. `stables.tallies` keeps them in step."""

    club = models.ForeignKey(Club, models.CASCADE, db_index=False)
    kind = models.CharField(max_length=6, choices=Kind)
    scope = models.CharField(max_length=60)
    subject_id = models.BigIntegerField()

    starts = models.IntegerField(default=0)
    wins = models.IntegerField(default=0)
    places = models.IntegerField(default=0)
    shows = models.IntegerField(default=0)
    earnings = models.BigIntegerField(default=0)
    per_mille = models.GeneratedField(
        expression=models.F("wins") * 1000 / NullIf("starts", 0),
        output_field=models.IntegerField(null=True),
        db_persist=True,
    )

    class Meta:
        constraints = [models.UniqueConstraint(fields=["kind", "subject_id", "scope"], name="one_tally")]
        indexes = [
            models.Index(fields=["club", "kind", "scope", *order], name=f"tally_by_{name}")
            for name, order in ORDERS.items()
        ]

    def __str__(self) -> str:
        return wins_from(self.starts, self.wins)

    @property
    def win_percent(self) -> int:
        return round(100 * self.wins / self.starts) if self.starts else 0
