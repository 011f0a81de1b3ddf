from django.db import models
from django.utils import timezone

from clubs.models import Club
from live.models import Room


class Webhook(models.Model):
    """A club's Discord channel. Whoever holds the lease on this row sends the club's messages."""

    club = models.OneToOneField(Club, models.CASCADE, primary_key=True, related_name="webhook")
    discord_id = models.CharField(max_length=20)
    token = models.CharField(max_length=200, help_text="Secret: it lets anyone post in the channel.")
    due_at = models.DateTimeField(default=timezone.now, help_text="The end of a lease, or of a wait.")
    lease = models.CharField(max_length=16, blank=True)
    failures = models.PositiveIntegerField(default=0, help_text="In a row.")
    trouble = models.CharField(max_length=200, blank=True, help_text="Why the last try failed, if it did.")
    stopped = models.BooleanField(default=False, help_text="Discord disowned it, so it is never tried again.")

    class Meta:
        db_table = "live_webhook"

    def __str__(self) -> str:
        return f"webhook ending {self.discord_id[-4:]}"


class Reminder(models.Model):
    """Something that has been put in the outbox about a race night, so that it is put there once."""

    class Kind(models.TextChoices):
        ENTRIES = "entries"
        START = "start"

    room = models.ForeignKey(Room, models.CASCADE, related_name="+", db_index=False)
    kind = models.CharField(max_length=7, choices=Kind)
    starts_at = models.DateTimeField(help_text="The start time that it gives. It is not sent after that.")

    class Meta:
        db_table = "live_reminder"
        constraints = [models.UniqueConstraint(fields=["room", "kind", "starts_at"], name="reminded_once")]

    def __str__(self) -> str:
        return f"{self.kind} reminder for {self.room_id}"


class Message(models.Model):
    """A row of the outbox. It belongs to the club, so that removing a webhook can never fail a round."""

    class State(models.TextChoices):
        WAITING = "waiting"
        SENT = "sent"
        FAILED = "failed"

    club = models.ForeignKey(Club, models.CASCADE, related_name="outbox")
    subject = models.TextField(help_text="What the steward sees of it.")
    text = models.TextField()
    state = models.CharField(max_length=7, choices=State, default=State.WAITING)
    trouble = models.CharField(
        max_length=200, blank=True, help_text="Why a try failed, even if a later one worked."
    )
    reminder = models.ForeignKey(Reminder, models.CASCADE, null=True, blank=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        db_table = "live_message"
        ordering = ["id"]
        indexes = [
            models.Index(fields=["club", "id"], condition=models.Q(state="waiting"), name="message_waiting")
        ]

    def __str__(self) -> str:
        return self.subject
