import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    """The live app made these tables."""

    initial = True

    dependencies = [
        ("live", "0003_seats"),
    ]

    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.CreateModel(
                    name="Webhook",
                    fields=[
                        (
                            "club",
                            models.OneToOneField(
                                on_delete=django.db.models.deletion.CASCADE,
                                primary_key=True,
                                related_name="webhook",
                                serialize=False,
                                to="clubs.club",
                            ),
                        ),
                        ("discord_id", models.CharField(max_length=20)),
                        (
                            "token",
                            models.CharField(
                                help_text="Secret: it lets anyone post in the channel.", max_length=200
                            ),
                        ),
                        (
                            "due_at",
                            models.DateTimeField(
                                default=django.utils.timezone.now,
                                help_text="The end of a lease, or of a wait.",
                            ),
                        ),
                        ("lease", models.CharField(blank=True, max_length=16)),
                        ("failures", models.PositiveIntegerField(default=0, help_text="In a row.")),
                        (
                            "trouble",
                            models.CharField(
                                blank=True, help_text="Why the last try failed, if it did.", max_length=200
                            ),
                        ),
                        (
                            "stopped",
                            models.BooleanField(
                                default=False, help_text="Discord disowned it, so it is never tried again."
                            ),
                        ),
                    ],
                    options={
                        "db_table": "live_webhook",
                    },
                ),
                migrations.CreateModel(
                    name="Message",
                    fields=[
                        (
                            "id",
                            models.BigAutoField(
                                auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                            ),
                        ),
                        ("subject", models.TextField(help_text="What the steward sees of it.")),
                        ("text", models.TextField()),
                        (
                            "state",
                            models.CharField(
                                choices=[("waiting", "Waiting"), ("sent", "Sent"), ("failed", "Failed")],
                                default="waiting",
                                max_length=7,
                            ),
                        ),
                        (
                            "trouble",
                            models.CharField(
                                blank=True,
                                help_text="Why a try failed, even if a later one worked.",
                                max_length=200,
                            ),
                        ),
                        ("created_at", models.DateTimeField(auto_now_add=True)),
                        (
                            "club",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.CASCADE,
                                related_name="outbox",
                                to="clubs.club",
                            ),
                        ),
                    ],
                    options={
                        "db_table": "live_message",
                        "ordering": ["id"],
                        "indexes": [
                            models.Index(
                                condition=models.Q(("state", "waiting")),
                                fields=["club", "id"],
                                name="message_waiting",
                            )
                        ],
                    },
                ),
            ]
        )
    ]
