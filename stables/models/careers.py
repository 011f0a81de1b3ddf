"""Career totals that a sheet gave, and the part of them that no result accounts for. See `stables.bookkeeping.careers`."""

from django.db import models

from stables.models.horses import Horse, Stable
from stables.models.imports import Batch
from stables.wording import wins_from


class Totals(models.Model):
    stable = models.ForeignKey(Stable, models.PROTECT, related_name="+", help_text="When they were imported.")
    starts = models.PositiveIntegerField(default=0)
    wins = models.PositiveIntegerField(default=0)
    places = models.PositiveIntegerField(default=0)
    shows = models.PositiveIntegerField(default=0)
    earnings = models.PositiveBigIntegerField(default=0)

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return wins_from(self.starts, self.wins)

    @property
    def counts(self) -> list[int]:
        return [self.starts, self.wins, self.places, self.shows, self.earnings]


class Career(Totals):
    """What one import says of a horse. The latest holds."""

    horse = models.ForeignKey(Horse, models.CASCADE, related_name="careers")
    batch = models.ForeignKey(Batch, models.CASCADE, related_name="careers")
    since = models.DateTimeField(help_text="When these same totals were first imported.")
    up_to = models.DateField(
        null=True, blank=True, help_text="They cover results up to this day, if it is later."
    )


class EarlierRecord(Totals):
    """Derived. A horse has one for its own record, and one for the all-time rankings, which wait for a host."""

    horse = models.ForeignKey(Horse, models.PROTECT, related_name="earlier_records", db_index=False)
    scope = models.CharField(max_length=60)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["horse", "scope"], name="one_earlier_record")]
