"""The result chart, as racing papers print it: a row per runner and a column per call."""

from collections.abc import Sequence
from itertools import batched, zip_longest
from typing import Any, NamedTuple

from django.utils.text import capfirst

from live.engine.systems import AnyPublicGame, Runner
from live.models import Event
from live.selectors.history import Step, history
from races.rules.field import RaceStanding
from races.systems.board import finishing_order
from stables.wording import cause_in_words

CALLS_ACROSS = 10
"""As many as fit across a sheet of paper. A longer race goes on in further tables."""


class Cell(NamedTuple):
    position: int | None = None
    lead: int | None = None
    """Over the next runner. None for the last, and where a race has places and no distances."""
    level: bool = False
    out: str = ""
    """Why the runner went out, at the first call that it missed."""


class Row(NamedTuple):
    runner: Runner
    cells: Sequence[Cell]
    result: Cell
    score: int | None
    remark: str


def column(standing: RaceStanding, before: RaceStanding | None = None) -> dict[int, Cell]:
    running = [post for post in finishing_order(standing) if not standing.out[post - 1]]
    cells = {
        post: Cell(out="" if before and before.out[post - 1] else cause_in_words(why))
        for post, why in enumerate(standing.out, 1)
        if why
    }
    for post, behind in zip_longest(running, running[1:]):
        scores, position = standing.scores, standing.positions[post - 1]
        lead = scores[post - 1] - scores[behind - 1] if scores and behind else None
        cells[post] = Cell(position, lead, standing.positions.count(position) > 1)
    return cells


def chart(view: AnyPublicGame) -> dict[str, Any]:
    steps = [step for step in history(view) if step.standing and not step.undone and step.kind != Event.PART]
    calls = [step.standing for step in steps if step.kind == Event.ROUND]
    columns = [column(now, before) for before, now in zip([None, *calls], calls, strict=False)]
    now: RaceStanding = view.standing
    result, exits = column(now), _exits(view, steps)
    order = [*(post for post in finishing_order(now) if post not in exits), *reversed(exits)]

    def table(numbers: Sequence[int]) -> dict[str, Any]:
        rows = [
            Row(
                view.runners[post - 1],
                [columns[number - 1][post] for number in numbers],
                result[post],
                now.scores[post - 1] if now.scores else None,
                exits.get(post, ""),
            )
            for post in order
        ]
        return {"calls": [view.round_name(number) for number in numbers], "rows": rows}

    tables = [table(numbers) for numbers in list(batched(range(1, len(calls) + 1), CALLS_ACROSS)) or [()]]
    return {
        "tables": tables,
        "scored": now.scores is not None,
        "gone": [row for row in tables[0]["rows"] if row.remark],
        "footnotes": [_footnote(view, step) for step in steps if step.line],
        "run_at": steps[-1].at if steps else None,
    }


def _footnote(view: AnyPublicGame, step: Step) -> tuple[str, str]:
    call = view.round_name(step.round) if step.kind == Event.ROUND else ""
    # Late in a long race the announcer names the round too.
    return call, step.line.removeprefix(f"{capfirst(call)}: ")


def _exits(view: AnyPublicGame, steps: Sequence[Step]) -> dict[int, str]:
    """How and when each runner went out, earliest first."""
    exits: dict[int, str] = {}
    for step in steps:
        name = view.round_name(step.round) if step.round else ""
        when = name if step.kind == Event.ROUND else f"after {name}" if name else "before the start"
        for post, why in enumerate(step.standing.out, 1):
            if why:
                exits.setdefault(post, f"{cause_in_words(why)} ({when})")
    return exits
