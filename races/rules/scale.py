"""How much house rules stretch the gaps between runners, so that a gap can be judged as in the standard game."""

from math import sqrt

from dice.rules import AnySetup
from races.rules import flat, race_day

SMALLEST = 0.5
"""However small the die, one point is still the narrowest of margins."""


def scale_of(race: AnySetup) -> float:
    """1 in a standard game."""
    options = race.options
    if isinstance(options, race_day.Options):
        standard = _spread(len(race_day.CALLS), race_day.FACES)
        return max(_spread(len(options.calls), options.faces) / standard, SMALLEST)
    if isinstance(options, flat.Options) and len(race.entries) > 2:
        return max(options.points[0] / flat.POINTS[0], SMALLEST)
    return 1


def _spread(calls: int, faces: int) -> float:
    """The standard deviation of a total at the finish."""
    return sqrt(calls * (faces**2 - 1) / 12)
