from django.db import migrations, models


def field(*, default: bool) -> "models.BooleanField[bool, bool]":
    return models.BooleanField(
        default=default,
        help_text="Otherwise an entry waits only if its race reads stats that no host has accepted yet.",
        verbose_name="A host approves every entry",
    )


class Migration(migrations.Migration):
    dependencies = [("clubs", "0002_time_zone_and_removals")]

    operations = [
        migrations.AddField("club", "approves_entries", field(default=True)),  # For the clubs that exist.
        migrations.AlterField("club", "approves_entries", field(default=False)),
    ]
