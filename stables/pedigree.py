"""Sires and dams. A parent that the club does not know becomes an ancestor: a horse that is only a name."""

from dice.errors import Refused
from dice.rules import clean_name, name_key
from stables.models import Horse

GENERATIONS = 3


def set_parent(horse: Horse, side: str, name: str) -> None:
    """Make the horse of that name its `sire` or `dam`. The caller saves."""
    present: Horse | None = getattr(horse, side)
    if not name.strip():
        setattr(horse, side, None)
    elif not (present and present.name_key == name_key(name)):
        parent = _find(horse, side, name)
        if descends(parent, horse):
            raise Refused(f"{horse} cannot be its own ancestor.", field=side)
        setattr(horse, side, parent)


def _find(horse: Horse, side: str, name: str) -> Horse:
    key = name_key(name)
    namesakes = list(Horse.objects.filter(club_id=horse.club_id, name_key=key))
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
        name_key=key,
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
