from typing import Any

from django.db import migrations, models


def fill(apps: Any, editor: Any) -> None:
    """A club's zone is that of its latest card."""
    cards = apps.get_model("races", "Card").objects
    cards.filter(models.Q(automatic=True) | ~models.Q(stalled="")).update(copies_automatic=True)
    zones = dict(cards.order_by("post_time", "pk").values_list("club", "time_zone"))
    for club, zone in zones.items():
        apps.get_model("clubs", "Club").objects.filter(pk=club).update(time_zone=zone)


class Migration(migrations.Migration):
    dependencies = [
        ("clubs", "0002_time_zone_and_removals"),
        ("races", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="card",
            name="copies_automatic",
            field=models.BooleanField(
                default=False,
                help_text="It was set to run itself, though it may since have ended, stalled or been paused.",
            ),
        ),
        migrations.RunPython(fill, migrations.RunPython.noop),
    ]
