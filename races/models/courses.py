from django.db import models


class Course(models.Model):
    """A course of jumps, or a track's table, that a host has kept for later."""

    keeper = models.CharField(max_length=30, help_text="A user, or a guest's session.")
    system = models.CharField(max_length=30)
    name = models.CharField(max_length=80)
    options = models.JSONField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["keeper", "system", "name"], name="one_course_per_name")
        ]

    def __str__(self) -> str:
        return self.name
