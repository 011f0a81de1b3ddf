from typing import Any

from live.public import View
from races.rules.odds import race_day_chances
from races.rules.race_day import (
    CALLS,
    CLASS_NAMES,
    FIELDS,
    RULES,
    SMALLEST_COUNTING_FIELD,
    Race,
    Totals,
    bonus_change,
    round_name,
)
from races.systems.board import Lane, behind, board, chance, die, with_minus
from races.systems.discipline import Discipline

STEPS = (
    "Roll the break from the gate",
    "Roll the first turn",
    "Roll the straightaway",
    "Roll the final turn",
    "Roll the homestretch",
    "Roll to the wire",
)
POINT = 0.017
"""One point as a share of the track. Nine of them are less than a call, so no runner ever moves backwards."""


def last_roll(now: Totals, post: int) -> int | None:
    """The die that this post got in the round just run."""
    rolls = now.rolls[post - 1] + now.run_off[post - 1]
    return rolls[-1] if rolls and len(rolls) == now.round else None


def place(now: Totals, post: int) -> float:
    calls = len(now.rolls[post - 1])
    if not calls:
        return 0
    # Runners that are out keep the place that they had against the field at their last call.
    opening = [total - sum(rolls) for total, rolls in zip(now.scores, now.rolls, strict=True)]
    totals = [
        bonus + sum(rolls[:calls])
        for bonus, rolls in zip(opening, now.rolls, strict=True)
        if len(rolls) >= calls
    ]
    gap = max(totals) - now.scores[post - 1]
    beaten_in_run_off = now.finished and not gap and now.positions[post - 1] != 1
    return max(calls / len(CALLS) - POINT * (gap + beaten_in_run_off / 2), calls / 200)


def race_board(view: View) -> dict[str, Any]:
    now: Totals = view.shown

    def lane(post: int) -> Lane:
        roll, at = last_roll(now, post), post - 1
        bonus = view.setup.entries[at].bonus
        earlier = [f"{bonus:+}".replace("-", "−")] if bonus else []
        earlier += map(str, (now.rolls[at] + now.run_off[at])[: -1 if roll else None][-8:])
        cells = [
            die(roll) if roll else "",
            with_minus(now.scores[at]),
            behind(now, post) or "–",
            chance(view, post),
            " ".join(earlier),
        ]
        return Lane(
            place(now, post), cells, flash=f"+{roll}" if roll and now.round <= len(CALLS) else str(roll or "")
        )

    count = f", {now.round} of {len(CALLS)}" if now.round <= len(CALLS) else ""
    progress = round_name(view.setup, now.round) + count if now.round else ""
    return board(view, progress=progress, columns=("Roll", "Total", "Behind", "To win", "Earlier"), lane=lane)


def workings(race: Race, now: Totals, post: int) -> list[str]:
    roll, total = last_roll(now, post), now.scores[post - 1]
    if roll is None:
        return []
    if now.round > len(CALLS):
        return [f"d10 {roll}; the total stays {with_minus(total)}"]
    return [
        f"{'bonus ' if now.round == 1 else ''}{with_minus(total - roll)} + d10 {roll} = {with_minus(total)}"
    ]


DISCIPLINE = Discipline(
    rules=RULES,
    board=race_board,
    marks=lambda race: [
        {"x": number / len(CALLS), "kind": "pole", "label": call} for number, call in enumerate(CALLS[:-1], 1)
    ],
    next_step=lambda view: "Roll the run-off" if view.standing.at_wire else STEPS[view.standing.round],
    workings=workings,
    chances=race_day_chances,
    conditions=lambda options: [] if options["class"] == "open" else [CLASS_NAMES[options["class"]]],
    roll_up=lambda lot: {"bonus": lot.randint(-3, 4)},
    horse_figures={"bonus": "bonus"},
    classes=CLASS_NAMES,
    race_class=lambda options: options["class"],
    field_size=lambda options: FIELDS[options["class"]],
    counts=lambda race, starters: (
        race.options["class"] != "open" or (race.counts and starters >= SMALLEST_COUNTING_FIELD)
    ),
    bonus_change=bonus_change,
)
