"""How a racer can be drawn. Each name is a class or shape in the artwork."""

import random
from typing import Any

COLOURS = (
    *("white", "black", "grey", "red", "maroon", "pink", "orange", "yellow", "gold", "beige"),
    *("brown", "lime", "emerald", "forest", "sky", "royal", "navy", "mauve", "purple"),
)
PATTERNS = (
    *("plain", "hoops", "stripes", "sash", "cross", "chevron"),
    *("halves", "quarters", "spots", "diamond", "star", "sleeves"),
)
HORSE_COATS = ("bay", "dark-bay", "chestnut", "black", "grey", "white", "palomino", "dun", "roan", "pinto")
COATS = (*HORSE_COATS, "brown", "green", "red", "blue", "gold", "orange", "tawny", "cream")
BEASTS = {
    "wolf": ("grey", "black", "white", "dun"),
    "dragon": ("green", "red", "blue", "gold"),
    "bird": ("black", "dun"),
    "cat": ("orange", "tawny", "black", "white"),
    "ram": ("cream", "white", "black", "brown"),
    "camel": ("tawny", "dun", "brown", "white"),
    "boar": ("brown", "black", "grey", "roan"),
    "lizard": ("green", "red", "blue", "gold"),
}

_DARK = ("black", "red", "maroon", "royal", "navy", "purple")
_LIGHT = ("white", "pink", "orange", "yellow", "gold", "sky", "mauve")


def random_silks(lot: random.Random) -> dict[str, str]:
    """One dark colour and one light, so that the pattern shows."""
    silk, trim = lot.sample([lot.choice(_DARK), lot.choice(_LIGHT)], 2)
    return {"silk": silk, "trim": trim, "cap": lot.choice([silk, trim]), "pattern": lot.choice(PATTERNS)}


def look_for(name: str, *, equine: bool = True, shape: str = "") -> dict[str, Any]:
    """A look for a runner that has only a name. The same name always gets the same one."""
    lot = random.Random(name)
    silks = random_silks(lot)
    shape = shape or ("horse" if equine else lot.choice(list(BEASTS)))
    return {"shape": shape, "coat": lot.choice(BEASTS.get(shape, HORSE_COATS)), **silks}


SHAPES = {
    "horse": "Horse or other equine",
    "unicorn": "Unicorn (equine)",
    "pegasus": "Winged horse (equine)",
    "wolf": "Wolf (non-equine)",
    "dragon": "Dragon (non-equine)",
    "bird": "Bird (non-equine)",
    "cat": "Big cat (non-equine)",
    "ram": "Ram (non-equine)",
    "camel": "Camel (non-equine)",
    "boar": "Boar (non-equine)",
    "lizard": "Running lizard (non-equine)",
}
EQUINE_SHAPES = ("horse", "unicorn", "pegasus")
# Only species that the drawing looks like. The owner is asked about any other.
_SPECIES = {
    "unicorn": "unicorn",
    "pegasus": "pegasus alicorn pegasi winged",
    "dragon": "dragon drake wyvern wyrm",
    "bird": "bird ostrich emu chocobo rhea moa cassowary",
    "wolf": "wolf direwolf warg worg dog hound fox",
    "cat": "cat tiger tigress lion lioness panther puma cougar",
    "ram": "ram goat sheep ewe",
    "camel": "camel dromedary llama",
    "boar": "boar pig hog warthog",
    "lizard": "lizard raptor velociraptor dinosaur",
    "horse": "horse equine pony mule donkey ass hinny zebra mustang thoroughbred arabian mare stallion gelding colt filly",
}
_USUAL_COATS = {"orange": "tiger tigress", "tawny": "lion lioness puma cougar", "black": "panther"}


def shape_of(species: str) -> str | None:
    """How a species is drawn, and so whether it is equine. None where the name does not tell."""
    return _first_named(_SPECIES, species) if _words(species) else "horse"


def coats_of(shape: str, species: str) -> tuple[str, ...]:
    """The coats that suit a racer whose owner chose none. A big cat's coat is what tells its species."""
    if shape == "cat" and (coat := _first_named(_USUAL_COATS, species)):
        return (coat,)
    return BEASTS.get(shape, HORSE_COATS)


def _first_named(table: dict[str, str], species: str) -> str | None:
    words = _words(species)
    return next((key for key, names in table.items() if words & set(names.split())), None)


def _words(species: str) -> set[str]:
    return set(species.casefold().replace("-", " ").split())
