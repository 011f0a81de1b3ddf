from django.db import models
from django.urls import reverse

from clubs.models import Club, User


class Batch(models.Model):
    """One import. What it writes is hidden until it is done."""

    class State(models.TextChoices):
        DRAFT = "draft"
        READING = "reading"
        WRITING = "writing"
        FAILED = "failed"
        DONE = "done"
        UNDONE = "undone"

    club = models.ForeignKey(Club, models.CASCADE, related_name="batches")
    stable = models.ForeignKey("stables.Stable", models.CASCADE, related_name="+")
    by = models.ForeignKey(User, models.SET_NULL, null=True, blank=True, related_name="+")
    operator = models.BooleanField(default=False, help_text="It came from the command line.")
    kind = models.CharField(max_length=10)
    name = models.CharField(max_length=200)
    choices = models.JSONField(default=dict, help_text="A stables.sheets.sheet.Choices.")

    state = models.CharField(max_length=10, choices=State, default=State.DRAFT, db_index=True)
    attempt = models.PositiveIntegerField(default=0, help_text="Rises whenever the work changes hands.")
    approved = models.BooleanField(default=False, help_text="Its results count in the rankings.")
    preview = models.JSONField(default=dict)
    progress = models.JSONField(default=dict)
    error = models.CharField(max_length=600, blank=True)
    changes = models.JSONField(
        default=dict,
        help_text="For each kind: id, fields before and fields after. Also the ids that it `added`.",
    )
    by_hand = models.BooleanField(
        default=False, help_text="It is one change made on a form, and had no file."
    )
    undone = models.JSONField(
        default=dict, help_text="What undoing it has `removed`, by kind, and `kept`, in words."
    )
    created_at = models.DateTimeField(auto_now_add=True)
    touched_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        verbose_name_plural = "batches"
        constraints = [
            models.UniqueConstraint(
                fields=["club"], condition=models.Q(state="writing"), name="one_import_at_a_time"
            )
        ]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("batch", args=[self.club.slug, self.pk])

    @property
    def at_work(self) -> bool:
        return self.state in (self.State.READING, self.State.WRITING, self.State.FAILED)

    def if_still_claimed(self) -> "models.QuerySet[Batch]":
        """This batch's row, unless its work has ended or been taken over since it was read."""
        return Batch.objects.filter(pk=self.pk, attempt=self.attempt, state=self.state)


class Upload(models.Model):
    """A batch's file, until it is imported. In the batch's own row, SQLite would read through it at every look."""

    batch = models.OneToOneField(Batch, models.CASCADE, primary_key=True)
    data = models.BinaryField()

    def __str__(self) -> str:
        return f"File of import {self.pk}"


class ImportedRow(models.Model):
    """What one row of an import stood for. While the import stands it vouches for that, and the row is known again."""

    batch = models.ForeignKey(Batch, models.CASCADE, related_name="rows")
    key = models.BigIntegerField(null=True, db_index=True, help_text="See stables.sheets.memory.")
    # Plain numbers, since the row outlives what it names.
    subject_id = models.BigIntegerField(help_text="The horse, or in a sheet of riders the rider.")
    stable_id = models.BigIntegerField(null=True)
    result_id = models.BigIntegerField(null=True, db_index=True)
    vague = models.BooleanField(default=False, help_text="It had no date, or only part of one and no race.")

    def __str__(self) -> str:
        return f"A row of import {self.batch_id}"
