import re
import secrets
from datetime import date, datetime
from zoneinfo import ZoneInfo

from django.contrib.auth.models import AbstractUser
from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator
from django.db import models
from django.urls import reverse

CREST_COLOURS = ("navy", "maroon", "purple", "forest", "brown", "black")


class User(AbstractUser):
    REQUIRED_FIELDS = []  # The server sends no mail, so it asks nobody for an address.


class Role(models.IntegerChoices):
    """Each may do all that the ones before it may."""

    OWNER = 1
    HOST = 2
    STEWARD = 3


def check_zone(name: str) -> None:
    try:
        ZoneInfo(name)
    except (KeyError, ValueError, OSError) as error:
        raise ValidationError("This server does not know that time zone.") from error


class Club(models.Model):
    name = models.CharField(max_length=80)
    slug = models.SlugField(max_length=100, unique=True, allow_unicode=True)
    description = models.TextField(max_length=600, blank=True, help_text="Shown on the club's home page.")
    public = models.BooleanField(
        "Anyone may see the club's race nights, horses and records",
        default=False,
        help_text="Otherwise only members can.",
    )
    systems = models.JSONField(
        default=list, help_text="The rule systems that the club plays. Empty means all."
    )
    bonus_ceiling = models.PositiveSmallIntegerField(
        "Highest Race Day bonus",
        null=True,
        blank=True,
        validators=[MaxValueValidator(999)],
        help_text="Leave empty for no ceiling.",
    )
    house_rules = models.JSONField(
        default=dict, blank=True, help_text="Where the club differs from the games as written."
    )
    time_zone = models.CharField(
        max_length=64,
        default="UTC",
        validators=[check_zone],
        help_text="Decides which day a race was run on.",
    )
    approves_entries = models.BooleanField(
        "A host approves every entry",
        default=False,
        help_text="Otherwise an entry waits only if its race reads stats that no host has accepted yet.",
    )
    currency = models.CharField(
        "Name of the play money", max_length=20, default="coins", help_text="Such as coins or gold."
    )
    closing = models.BooleanField(default=False, editable=False, help_text="It is being deleted.")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("club", args=[self.slug])

    @property
    def initials(self) -> str:
        """Up to three letters, for a crest."""
        words = re.findall(r"[^\W_][\w'’]*", self.name)
        main = [word for word in words if word.casefold() not in ("the", "of", "and", "a")] or words
        return "".join(word[0].upper()[0] for word in main[:3]) or self.name[:1]

    @property
    def colour(self) -> str:
        """The silk behind those initials. It goes by the club's id, so a new name keeps it."""
        return CREST_COLOURS[self.pk % len(CREST_COLOURS)]

    def day_of(self, moment: datetime) -> date:
        return moment.astimezone(ZoneInfo(self.time_zone)).date()

    def plays(self, system: str) -> bool:
        return not self.systems or system in self.systems


class Membership(models.Model):
    club = models.ForeignKey(Club, models.CASCADE, related_name="memberships")
    user = models.ForeignKey(User, models.CASCADE, related_name="memberships")
    role = models.PositiveSmallIntegerField(choices=Role, default=Role.OWNER)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["club", "user"], name="one_role_per_club")]

    def __str__(self) -> str:
        return f"{self.user} in {self.club}"


class Removal(models.Model):
    """A steward has removed a member. Only an invitation that was made since lets them back."""

    club = models.ForeignKey(Club, models.CASCADE, related_name="removals")
    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"{self.user} removed from {self.club}"


def new_token() -> str:
    return secrets.token_urlsafe(18)


class Invitation(models.Model):
    """A link that lets anyone who has it join, until it is withdrawn."""

    club = models.ForeignKey(Club, models.CASCADE, related_name="invitations")
    token = models.CharField(max_length=32, unique=True, default=new_token)
    role = models.PositiveSmallIntegerField(choices=Role, default=Role.OWNER)
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"Invitation to {self.club}"

    def get_absolute_url(self) -> str:
        # In the query, which no log of ours records.
        return f"{reverse('join')}?key={self.token}"


class PersonalToken(models.Model):
    """Lets a program use the API as its user. See `clubs.services.accounts`."""

    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    name = models.CharField(max_length=60)
    digest = models.CharField(max_length=64, unique=True, editable=False)
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.name
