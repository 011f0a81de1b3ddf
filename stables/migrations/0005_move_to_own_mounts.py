"""Moves horses that were drawn as a wolf or a dragon, for want of better, to their species' own mount."""

from typing import Any

from django.db import migrations

# A copy of the words in stables.looks, so that this does the same whatever is added there. The first match wins.
MOUNTS = {
    "wolf": "wolf direwolf warg worg dog hound fox",
    "cat": "cat tiger tigress lion lioness panther puma cougar",
    "ram": "ram goat sheep ewe",
    "camel": "camel dromedary llama",
    "boar": "boar pig hog warthog",
    "lizard": "lizard raptor velociraptor dinosaur",
}
MOVES = {"wolf": MOUNTS, "dragon": {"dragon": "dragon drake wyvern wyrm", "lizard": MOUNTS["lizard"]}}


def move(apps: Any, editor: Any) -> None:
    for old, mounts in MOVES.items():
        horses = apps.get_model("stables", "Horse").objects.filter(shape=old)
        for species in set(horses.values_list("species", flat=True)):
            words = set(species.casefold().replace("-", " ").split())
            new = next((shape for shape, names in mounts.items() if words & set(names.split())), old)
            if new != old:
                horses.filter(species=species).update(shape=new)


class Migration(migrations.Migration):
    dependencies = [("stables", "0004_more_mounts")]

    operations = [migrations.RunPython(move, migrations.RunPython.noop)]
