"""The lines of a championship's chart: each leading horse's points after each race."""

from collections.abc import Sequence
from fractions import Fraction
from math import ceil
from typing import Any

from dice.points import points_shown
from races.rules.championship import best
from races.selectors.championships import Row, Table

LEFT, RIGHT, TOP, BOTTOM = 30, 330, 10, 170
LINES = 6
LABEL_GAP = 13


def chart(table: Table, leaders: Sequence[Row]) -> dict[str, Any] | None:
    legs, best_of = table.scored, table.championship.best_of
    if not (leaders and leaders[0].standing.points):
        return None
    most = 2 * ceil(leaders[0].standing.points / 2)
    across = [round(LEFT + (RIGHT - LEFT) * step / len(legs), 1) for step in range(len(legs) + 1)]

    def height(points: Fraction | int) -> float:
        return round(float(BOTTOM - (BOTTOM - TOP) * points / most), 1)

    lines, label_at = [], -float(LABEL_GAP)
    for standing, horse in leaders[:LINES]:
        totals = [
            sum(
                (run.points for run in best((run for run in standing.runs if run.leg <= leg), best_of)),
                Fraction(),
            )
            for leg in [-1, *legs]
        ]
        label_at = max(height(totals[-1]), label_at + LABEL_GAP)
        lines.append(
            {
                "horse": horse,
                "path": " ".join(f"{x},{height(total)}" for x, total in zip(across, totals, strict=True)),
                "label_at": label_at,
                "summary": ", ".join(map(points_shown, totals[1:])),
            }
        )
    every = ceil(len(legs) / 12)
    return {
        "lines": lines,
        "height": max(BOTTOM + 22, label_at + LABEL_GAP),
        "ticks": [(height(points), points) for points in (0, most // 2, most)],
        "races": [(x, leg + 1) for x, leg in zip(across[1:], legs, strict=True)][::-1][::every],
    }
