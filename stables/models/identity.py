"""What a horse, rider or stable has been. These rows name it by kind and id, and do not keep it from being deleted."""

from django.db import models

from clubs.models import Club


class Alias(models.Model):
    """A former name, another spelling, or an id that a sheet has used."""

    club = models.ForeignKey(Club, models.CASCADE, related_name="+")
    kind = models.CharField(max_length=6)
    subject_id = models.BigIntegerField()
    text = models.CharField(max_length=60)
    is_id = models.BooleanField(default=False)

    class Meta:
        verbose_name_plural = "aliases"
        constraints = [
            models.UniqueConstraint(fields=["kind", "subject_id", "text", "is_id"], name="one_alias")
        ]

    def __str__(self) -> str:
        return self.text


class Move(models.Model):
    """A horse or rider left a stable."""

    club = models.ForeignKey(Club, models.CASCADE, related_name="+")
    kind = models.CharField(max_length=6)
    subject_id = models.BigIntegerField()
    left_id = models.BigIntegerField(help_text="The stable.")
    at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"{self.kind} {self.subject_id} left stable {self.left_id}"
