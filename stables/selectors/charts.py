"""The points of the small charts on a record page."""

from collections.abc import Sequence
from typing import Any

from django.contrib.humanize.templatetags.humanize import ordinal

from stables.models import Result

WIDTH, HEIGHT, LEFT, RIGHT, EDGE = 360, 110, 34, 10, 12
RECENT = 30


def _plot(values: Sequence[float], low: float, high: float) -> list[tuple[float, float]]:
    across = (WIDTH - LEFT - RIGHT) / max(len(values), 1)
    return [
        (round(LEFT + across * (at + 0.5), 1), _height(value, low, high)) for at, value in enumerate(values)
    ]


def _height(value: float, low: float, high: float) -> float:
    return round(EDGE + (HEIGHT - 2 * EDGE) * (high - value) / ((high - low) or 1), 1)


def _chart(
    title: str, values: Sequence[int], ticks: dict[int, str], words: Sequence[str], best: Sequence[bool]
) -> dict[str, Any]:
    low, high = min(ticks), max(ticks)
    points = _plot(values, low, high)
    return {
        "title": title,
        "summary": ", ".join(words),
        "path": " ".join(f"{x},{y}" for x, y in points),
        "dots": [(*point, word, won) for point, word, won in zip(points, words, best, strict=True)],
        "ticks": [(_height(value, low, high), label) for value, label in ticks.items()],
    }


def charts(newest_first: Sequence[Result], *, with_bonus: bool) -> list[dict[str, Any]]:
    lines = newest_first[::-1]
    drawn = []
    if len(lines) > 1:
        worst = max(4, *(line.position or 0 for line in lines))
        out = worst + max(1, worst // 4)
        ticks = {-1: "1st", -worst: str(ordinal(worst))} | (
            {} if all(line.position for line in lines) else {-out: "out"}
        )
        words = [str(line.position or "out") for line in lines]
        places = [-(line.position or out) for line in lines]
        drawn.append(
            _chart("Finishing position", places, ticks, words, [line.position == 1 for line in lines])
        )
    moved = [line for line in lines if line.bonus_after is not None] if with_bonus else []
    if moved:
        values = [moved[0].bonus_before or 0, *(line.bonus_after or 0 for line in moved)]
        ticks = {value: f"{value:+}" for value in (min(*values, 0), max(*values, 1))}
        drawn.append(
            _chart("Race Day bonus", values, ticks, [f"{value:+}" for value in values], [False] * len(values))
        )
    return drawn
