"""A rival is a runner with no player. Its figures are set against the field's."""

from collections.abc import Callable, Mapping, Sequence
from statistics import fmean

from dice.rules import Entry, Stored
from live.forms import limits

DIFFICULTIES = {"easy": -1, "even": 0, "hard": +1}
TEMPERAMENTS = ("careful", "bold")


def rival_figures(
    model: type[Entry],
    field: Sequence[Stored],
    edge_of: Callable[[Mapping[str, float]], Mapping[str, float]],
    difficulty: str,
) -> Stored:
    """The field's average for each number, give or take the system's edge, and any gear that someone has."""
    fields = {info.alias or name: info for name, info in model.model_fields.items()}
    usual = {
        key: fmean(entry[key] for entry in field) for key, info in fields.items() if info.annotation is int
    }
    edge, figures = edge_of(usual), {}
    for key, average in usual.items():
        least, most = limits(fields[key])
        value = round(average + DIFFICULTIES[difficulty] * edge.get(key, 0))
        value = value if most is None else min(value, most)
        figures[key] = value if least is None else max(value, least)
    figures.pop("injuries", None)  # It comes fresh.
    gear = {
        key: any(entry[key] for entry in field) for key, info in fields.items() if info.annotation is bool
    }
    return figures | gear
