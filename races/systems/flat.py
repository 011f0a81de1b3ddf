from typing import Any

from dice.errors import counted
from live.odds import per_cent
from live.public import View
from live.state import Prompt
from live.systems import Question
from races.forms.course import JumpsField
from races.rules.flat import FELL, RULES, Effort, Race, Scores, additions, handicaps, jump_chance, round_name
from races.rules.odds import match_chances
from races.systems.board import Lane, behind, board, chance, die, with_minus
from races.systems.discipline import Discipline, Options

FENCE = 0.45
"""How far through its round a jump stands."""


def place(race: Race, now: Scores, post: int) -> float:
    rounds, ridden = race.options.rounds, now.ridden[post - 1]
    if not ridden:
        return 0
    if now.out[post - 1] == FELL:
        return (ridden - 1 + FENCE + 0.25) / rounds
    # The field keeps within one round's stretch, so that all who have cleared a jump are seen beyond it.
    gap: float = max(max(now.scores[other - 1] for other in [post, *now.running]) - now.scores[post - 1], 0)
    gap = gap * (3 if len(race.entries) == 2 else 1) + (now.finished and now.positions[post - 1] != 1) / 2
    stretch = (1 - FENCE) * 0.8 / rounds if any(race.options.jumps) else min(0.3, ridden / rounds * 0.8)
    return ridden / rounds - stretch * gap / (gap + 5)


def flat_board(view: View) -> dict[str, Any]:
    race, now = view.setup, view.shown
    difficulty = race.options.jumps[now.round - 1] if 0 < now.round <= race.options.rounds else None

    def lane(post: int) -> Lane:
        pace, jump, gain = now.paces.get(post), now.jumps.get(post), now.gains.get(post)
        cleared = bool(jump and jump.total > difficulty)
        notes = (
            [f"aids {pace.aids}" if pace.aids > 0 else f"tires {-pace.aids}"] if pace and pace.aids else []
        )
        notes += [f"jump {jump.total} {'✓' if cleared else '✗'}"] if jump else []
        cells = [
            die(with_minus(pace.total)) if pace else "",
            now.scores[post - 1],
            behind(now, post) or "–",
            chance(view, post),
            " · ".join(notes),
        ]
        return Lane(place(race, now, post), cells, flash=f"+{gain}" if gain else "", leap=cleared)

    progress = round_name(race, now.round) + (
        f" of {race.options.rounds}" if now.round <= race.options.rounds else ""
    )
    progress += f", a jump of {difficulty}" if difficulty else ""
    unit = "Furlongs" if len(race.entries) == 2 else "Points"
    return board(
        view,
        progress=progress if now.round else "",
        columns=("Pace", unit, "Behind", "To win", "This round"),
        lane=lane,
    )


def marks(race: Race) -> list[dict[str, Any]]:
    rounds, jumps = race.options.rounds, race.options.jumps
    every = 1 if rounds <= 10 else 5
    poles = [
        {"x": number / rounds, "kind": "pole", "label": "" if any(jumps) else number}
        for number in range(every, rounds, every)
    ]
    return poles + [
        {"x": (at + FENCE) / rounds, "kind": "fence", "label": difficulty if rounds <= 15 else ""}
        for at, difficulty in enumerate(jumps)
        if difficulty
    ]


def next_step(view: View) -> str:
    number, options = view.standing.round + 1, view.setup.options
    if number > options.rounds:
        return "Roll the run-off"
    name = "the last round" if number == options.rounds else f"round {number}"
    return f"Roll {name}" + (" and the jump" if options.jumps[number - 1] else "")


def workings(race: Race, now: Scores, post: int) -> list[str]:
    rider = race.entries[post - 1]

    def sum_of(effort: Effort, first: int, second: int) -> str:
        aid = (
            "tiring"
            if effort.aids < 0
            else "crop and spurs"
            if effort.aids == 2
            else "crop"
            if rider.crop
            else "spurs"
        )
        terms = {
            "horsemanship": rider.horsemanship,
            "handicap": handicaps(race)[post - 1],
            "modifier": rider.modifier,
            aid: effort.aids,
        }
        added = "".join(
            f" {'+' if value > 0 else '−'} {name} {abs(value)}" for name, value in terms.items() if value
        )
        return f"d{first} {effort.first} + d{second} {effort.second}{added} = {with_minus(effort.total)}"

    lines = []
    if pace := now.paces.get(post):
        gain = now.gains.get(post)
        scored = f", for {counted(gain, 'furlong' if len(race.entries) == 2 else 'point')}" if gain else ""
        lines.append(f"Pace: {sum_of(pace, rider.strength, rider.intelligence)}{scored}")
    if jump := now.jumps.get(post):
        difficulty = race.options.jumps[now.round - 1] or 0
        verdict = "clears" if jump.total > difficulty else "does not clear"
        lines.append(f"Jump: {sum_of(jump, rider.intelligence, rider.agility)}, which {verdict} {difficulty}")
    return lines


def question(view: View, prompt: Prompt) -> Question:
    rider, used = view.setup.entries[prompt.post - 1], view.standing.aids_used[prompt.post - 1]
    one = "Crop or spurs" if rider.crop and rider.spurs else "Crop" if rider.crop else "Spurs"
    options: dict[Any, tuple[str, str]] = {
        0: ("Hands and heels", f"No aids. The last round’s tiring stays at {used}.")
    }
    for count, label in list({1: one, 2: "Crop and spurs"}.items())[: len(prompt.options) - 1]:
        options[count] = (label, f"+{count} pace now, and the last round’s tiring becomes {used + count}.")
    return Question(f"any aids in round {view.standing.round + 1}?", options)


def advice(race: Race) -> dict[str, Any]:
    jumps = [(number, difficulty) for number, difficulty in enumerate(race.options.jumps, 1) if difficulty]
    if not jumps:
        return {}
    chances = [
        {
            difficulty: jump_chance(rider, added, difficulty)
            for difficulty in {difficulty for _, difficulty in jumps}
        }
        for rider, added in zip(race.entries, additions(race), strict=True)
    ]
    return {
        "warnings": [
            f"Nobody can clear the jump of {difficulty} in round {number}."
            for number, difficulty in jumps
            if not any(own[difficulty] for own in chances)
        ],
        "chances": {
            "headings": [f"R{number}: {difficulty}" for number, difficulty in jumps],
            "rows": [
                (rider.name, [per_cent(own[difficulty]) for _, difficulty in jumps])
                for rider, own in zip(race.entries, chances, strict=True)
            ],
        },
    }


def conditions(options: Options) -> list[str]:
    jumps = sum(map(bool, options["jumps"]))
    parts = [
        counted(options["rounds"], "round"),
        jumps and counted(jumps, "jump"),
        options["aids"] and "aids",
        options["handicap"] and "handicap",
    ]
    return [part for part in parts if part]


DISCIPLINE = Discipline(
    rules=RULES,
    board=flat_board,
    marks=marks,
    next_step=next_step,
    workings=workings,
    chances=match_chances,
    question=question,
    seated=True,
    conditions=conditions,
    typical={"str": 10, "int": 10, "agi": 10, "horsemanship": 1},
    sample={"jumps": [None, 5, None, 10], "aids": True},
    roll_up=lambda lot: {
        **{stat: lot.randint(8, 18) for stat in ("str", "int", "agi")},
        "horsemanship": lot.randint(1, 4),
        "level": lot.randint(1, 6),
        "crop": lot.random() < 0.6,
        "spurs": lot.random() < 0.4,
    },
    option_fields={"jumps": JumpsField},
    course=("rounds", "jumps"),
    course_noun="course",
    advice=advice,
    rider_figures={"str": "strength", "int": "intelligence", "agi": "agility"}
    | {name: name for name in ("horsemanship", "level", "crop", "spurs")},
    classes={"flat": "on the flat", "jumps": "over jumps"},
    race_class=lambda options: "jumps" if any(options["jumps"]) else "flat",
)
