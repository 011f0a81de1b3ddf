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
COATS = (*HORSE_COATS, "brown", "green", "red", "blue", "gold")
BEASTS = {
    "wolf": ("grey", "black", "white", "dun"),
    "dragon": ("green", "red", "blue", "gold"),
    "bird": ("black", "dun"),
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
    "wolf": "Four-legged beast (non-equine)",
    "dragon": "Dragon or reptile (non-equine)",
    "bird": "Bird (non-equine)",
}
EQUINE_SHAPES = ("horse", "unicorn", "pegasus")
_SPECIES = {
    "unicorn": "unicorn",
    "pegasus": "pegasus alicorn pegasi winged",
    "dragon": "dragon drake wyvern wyrm lizard raptor dinosaur serpent",
    "bird": "bird ostrich emu chocobo rhea moa cassowary griffin gryphon",
    "wolf": "wolf direwolf warg worg dog hound cat tiger lion panther bear boar elk deer stag goat ram camel fox",
    "horse": "horse equine pony mule donkey ass hinny zebra mustang thoroughbred arabian mare stallion gelding colt filly",
}


def shape_of(species: str) -> str | None:
    """How a species is drawn, and so whether it is equine. None where the name does not tell."""
    words = set(species.casefold().replace("-", " ").split()) or {"horse"}
    return next((shape for shape, names in _SPECIES.items() if words & set(names.split())), None)
