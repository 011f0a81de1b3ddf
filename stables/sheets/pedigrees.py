"""Horses' parents as they will be after an import, so that none is made its own ancestor."""

from collections.abc import Iterable
from itertools import batched
from typing import Any

from stables.models import Horse
from stables.names import spelling
from stables.sheets.plan import Plan
from stables.sheets.roster import Subject

PARENTS = ("sire", "dam")


class Pedigrees:
    def __init__(self, plan: Plan, horses: Iterable[Subject]) -> None:
        self.plan = plan
        self.parents: dict[Subject, dict[str, Subject]] = {}
        self._load(horses)

    def link(self, number: int, horse: Subject, values: dict[str, Any]) -> None:
        """Turn the parents' names among a row's values into horses."""
        for side in PARENTS:
            name, present = values.pop(side, None), self.parents[horse].get(side)
            if not (name and horse.stable) or (present and present.is_called(name)):
                continue
            found = self.plan.horses.nearest(name, horse.stable, other_than=horse)
            if len(found) > 1:
                self.plan.sheet.note(
                    number, side, f"several horses are called “{name}”, so the {side} is left unset"
                )
            elif (found and self._descends(found[0], horse)) or (
                not found and spelling(name) == spelling(horse.name)
            ):
                self.plan.sheet.problem(number, side, f"{horse.name} cannot be its own ancestor")
            elif horse.kept:
                parent = found[0] if found else self.plan.horses.add(name, horse.stable)
                parent.ancestor = parent.ancestor or not found
                if parent is not present:
                    self.parents[horse][side] = values[f"{side}_id"] = parent
        if "sire_id" in values or "dam_id" in values:
            sire, dam = map(self.parents[horse].get, PARENTS)
            if sire and sire is dam:
                self.plan.sheet.problem(number, "dam", f"{sire.name} cannot be both the sire and the dam")
                values.pop("dam_id" if "dam_id" in values else "sire_id")

    def _load(self, horses: Iterable[Subject]) -> None:
        unread = [horse for horse in horses if horse not in self.parents]
        self.parents |= {horse: {} for horse in unread}
        stored = {horse.pk: horse for horse in unread if horse.pk}
        for ids in batched(stored, 500):
            for side in PARENTS:
                bred = Horse.objects.filter(pk__in=ids).exclude(**{side: None})
                for pk, parent_pk in bred.values_list("pk", side):
                    if parent := self.plan.horses.get(parent_pk):
                        self.parents[stored[pk]][side] = parent

    def _descends(self, horse: Subject, ancestor: Subject) -> bool:
        seen, generation = set(), {horse}
        while generation and ancestor not in generation:
            seen |= generation
            self._load(generation)
            generation = {parent for one in generation for parent in self.parents[one].values()} - seen
        return bool(generation)
