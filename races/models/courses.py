from django.db import models


class Course(models.Model):
    """Options that a host has kept for later: a course of jumps, a track's table, or a set of house rules."""

    class Kind(models.TextChoices):
        COURSE = "course"
        RULES = "rules"

    keeper = models.CharField(max_length=30, help_text="A user, or a guest's session.")
    system = models.CharField(max_length=30)
    kind = models.CharField(max_length=6, choices=Kind, default=Kind.COURSE)
    name = models.CharField(max_length=80)
    options = models.JSONField()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["keeper", "system", "kind", "name"], name="one_of_a_kind_per_name"
            )
        ]

    def __str__(self) -> str:
        return self.name
