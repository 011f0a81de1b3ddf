from typing import Any

from django.db import migrations
from django.db.models import OuterRef, Subquery


def give_running_races_their_ceiling(apps: Any, schema_editor: Any) -> None:
    """They would have taken it at their finish."""
    using = schema_editor.connection.alias
    ceiling = apps.get_model("clubs", "Club").objects.filter(pk=OuterRef("club_id")).values("bonus_ceiling")
    running = (
        apps.get_model("races", "Race").objects.using(using).filter(game__isnull=False, finished_at=None)
    )
    running.update(bonus_ceiling=Subquery(ceiling))


class Migration(migrations.Migration):
    dependencies = [("races", "0005_house_rules")]

    operations = [migrations.RunPython(give_running_races_their_ceiling, migrations.RunPython.noop)]
