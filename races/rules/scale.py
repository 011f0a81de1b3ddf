"""How much house rules stretch the gaps between runners, so that a gap can be judged as in the standard game."""

from math import sqrt

from dice.rules import AnySetup
from races.rules import flat, race_day


def scale_of(race: AnySetup) -> float:
    """1 in a standard game. In Race Day it follows the spread of the totals at the finish."""
    options = race.options
    if isinstance(options, race_day.Options):
        return sqrt(
            len(options.calls) * (options.faces**2 - 1) / (len(race_day.CALLS) * (race_day.FACES**2 - 1))
        )
    if isinstance(options, flat.Options) and len(race.entries) > 2:
        return max(options.points[0], 1) / flat.POINTS[0]
    return 1
