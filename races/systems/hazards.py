"""Which example of its row a hazard is, and how it is drawn. No die is spent on that."""

import random
import re
from typing import NamedTuple

from races.rules.hazard import Hazard, Race

EXAMPLES = {
    "terrain": ("A bog", "A ford", "Deep sand", "A steep climb"),
    "animal": ("Wolves", "A herd across the track", "A snake"),
    "barrier": ("A fallen tree", "A ditch", "Low branches", "A passing train", "A narrow bridge"),
    "weather": ("Hail", "A dust storm", "Blazing heat"),
}
"""For a row of that kind that has none of its own."""

DRAWINGS = {
    "bridge": "bridge",
    "train": "train locomotive railway railroad",
    "wolves": "wolf wolves warg coyote dog hound predator jackal",
    "herd": "herd cattle cow sheep bison buffalo stampede flock",
    "snake": "snake rattlesnake rattler serpent viper adder",
    "branches": "branch branches bough vine",
    "tree": "tree log trunk",
    "ditch": "ditch trench gully ravine pit chasm",
    "hail": "hail hailstorm rain snow sleet blizzard thunderstorm",
    "dust": "dust sandstorm whirlwind tornado wind",
    "heat": "heat sun heatwave",
    "bog": "bog mud swamp marsh mire",
    "ford": "ford river stream creek water flood",
    "sand": "sand dune quicksand",
    "hill": "hill climb slope scree",
}
"""Each file in static/art/hazards/, and the words that call for it. Anything else is a warning `sign`."""


class Met(NamedTuple):
    words: str
    drawing: str


def examples_of(row: Hazard) -> tuple[str, ...]:
    return tuple(row.examples) or EXAMPLES.get(row.kind.casefold(), (row.kind,))


def drawing_of(words: str) -> str:
    said = {form for word in re.findall(r"\w+", words.casefold()) for form in (word, word.removesuffix("s"))}
    return next((drawing for drawing, names in DRAWINGS.items() if said & set(names.split())), "sign")


def met(race: Race, row: int, post: int, reached: int) -> Met:
    """It goes by what is known before the save, so a rider is asked about the same hazard that everyone then sees."""
    words = random.Random(f"{race.name(post)} {row} {reached}").choice(
        examples_of(race.options.track[row - 1])
    )
    return Met(words[0].upper() + words[1:], drawing_of(words))
