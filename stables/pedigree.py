"""Sires and dams. A parent that the club does not know becomes an ancestor: a horse that is only a name."""

from collections.abc import Iterable

from dice.errors import Refused
from dice.rules import clean_name
from stables import identity
from stables.models import Horse
from stables.names import search_key, spelling

GENERATIONS = 3


def set_parent(horse: Horse, side: str, name: str) -> None:
    """Make the horse of that name its `sire` or `dam`. The caller saves."""
    present: Horse | None = getattr(horse, side)
    if not name.strip():
        setattr(horse, side, None)
    elif not (present and spelling(present.name) == spelling(name)):
        parent = _find(horse, side, name)
        if descends(parent, horse):
            raise Refused(f"{horse} cannot be its own ancestor.", field=side)
        setattr(horse, side, parent)


def awaited(horse: Horse, name: str, parents: Iterable[str]) -> Horse | None:
    """The name in a pedigree that a new horse is. One that is among its own ancestors is only named after it."""
    named = [one for one in identity.called(Horse, horse.club_id, name) if one.ancestor]
    named = [one for one in named if one.stable_id == horse.stable_id] or named
    if len(named) != 1 or spelling(named[0].name) != spelling(name):
        return None
    older = (one for parent in parents if parent for one in identity.called(Horse, horse.club_id, parent))
    return None if any(descends(one, named[0]) for one in older) else named[0]


def _find(horse: Horse, side: str, name: str) -> Horse:
    namesakes = identity.called(Horse, horse.club_id, name)
    if len(namesakes) > 1:
        others = [other for other in namesakes if other != horse]
        namesakes = [other for other in others if other.stable_id == horse.stable_id] or others
    if len(namesakes) > 1:
        raise Refused(
            f"{len(namesakes)} horses are called “{name}”. Rename one so that they can be told apart.",
            field=side,
        )
    if namesakes:
        return namesakes[0]
    try:
        name = clean_name(name)
    except ValueError as error:
        raise Refused(f"The {side}'s name {error}.", field=side) from error
    return Horse.objects.create(
        club_id=horse.club_id,
        stable_id=horse.stable_id,
        name=name,
        name_key=search_key(name),
        ancestor=True,
        shape=horse.shape,
    )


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
