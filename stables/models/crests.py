from django.db import models

from clubs.models import Club
from stables.models.horses import Picture


class Crest(models.Model):
    """The picture that a club has uploaded. A club with none is shown by its initials."""

    club = models.OneToOneField(Club, models.CASCADE, primary_key=True, related_name="crest")
    picture = models.OneToOneField(Picture, models.CASCADE, related_name="+")

    def __str__(self) -> str:
        return f"Crest of {self.club}"
