"""Sires and dams. A parent that the club does not know becomes an ancestor: a horse that is only a name."""

from dice.errors import Refused
from dice.rules import clean_name
from stables.models import Horse
from stables.names import search_key, spelling
from stables.selectors import identity
from stables.selectors.pedigree import descends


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
