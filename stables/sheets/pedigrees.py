"""Horses' parents as they will be after an import, so that none is made its own ancestor."""

from collections.abc import Iterable
from itertools import batched
from typing import Any

from dice.rules import name_key
from stables.models import Horse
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
            if not (name and horse.stable) or (present and name_key(present.name) == name_key(name)):
                continue
            found = self.plan.horses.nearest(name, horse.stable, other_than=horse)
            if len(found) > 1:
                self.plan.sheet.note(
                    number, side, f"several horses are called “{name}”, so the {side} is left unset"
                )
            elif (found and self._descends(found[0], horse)) or (
                not found and name_key(name) == name_key(horse.name)
            ):
                self.plan.sheet.problem(number, side, f"{horse.name} cannot be its own ancestor")
            elif horse.kept:
                parent = found[0] if found else self.plan.horses.add(name, horse.stable)
                parent.ancestor = parent.ancestor or not found
                self.parents[horse][side] = values[f"{side}_id"] = parent

    def _load(self, horses: Iterable[Subject]) -> None:
        unread = [horse for horse in horses if horse not in self.parents]
        self.parents |= {horse: {} for horse in unread}
        stored = {horse.pk: horse for horse in unread if horse.pk}
        for ids in batched(stored, 500):
            for side in PARENTS:
                bred = Horse.objects.filter(pk__in=ids).exclude(**{side: None})
                for pk, parent_pk, name in bred.values_list("pk", side, f"{side}__name"):
                    for parent in self.plan.horses.called(name):
                        if parent.pk == parent_pk:
                            self.parents[stored[pk]][side] = parent

    def _descends(self, horse: Subject, ancestor: Subject) -> bool:
        seen, generation = set(), {horse}
        while generation and ancestor not in generation:
            seen |= generation
            self._load(generation)
            generation = {parent for one in generation for parent in self.parents[one].values()} - seen
        return bool(generation)
