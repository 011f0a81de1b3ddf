"""Reads of sires and dams."""

from collections.abc import Iterable

from stables.models import Horse
from stables.names import spelling
from stables.selectors import identity

GENERATIONS = 3


def awaited(horse: Horse, name: str, parents: Iterable[str]) -> Horse | None:
    """The name in a pedigree that a new horse is. One that is among its own ancestors is only named after it."""
    named = [one for one in identity.called(Horse, horse.club_id, name) if one.ancestor]
    named = [one for one in named if one.stable_id == horse.stable_id] or named
    if len(named) != 1 or spelling(named[0].name) != spelling(name):
        return None
    older = (one for parent in parents if parent for one in identity.called(Horse, horse.club_id, parent))
    return None if any(descends(one, named[0]) for one in older) else named[0]


def descends(horse: Horse, ancestor: Horse) -> bool:
    seen: set[int] = set()
    generation = {horse.pk}
    while generation and ancestor.pk not in generation:
        seen |= generation
        parents = Horse.objects.filter(pk__in=generation).values_list("sire", "dam")
        generation = {parent for pair in parents for parent in pair if parent} - seen
    return bool(generation)


def generations(horse: Horse) -> list[list[Horse | None]]:
    """Parents, grandparents and great-grandparents, each sire before its dam. Empty if none is known."""
    rows: list[list[Horse | None]] = []
    row: list[Horse | None] = [horse]
    for _ in range(GENERATIONS if horse.sire_id or horse.dam_id else 0):
        ids = [
            child and parent
            for child in row
            for parent in ((child.sire_id, child.dam_id) if child else (None, None))
        ]
        known = Horse.objects.only("name", "sire", "dam").in_bulk([pk for pk in ids if pk])
        rows.append(row := [known.get(pk) for pk in ids])
    return rows
