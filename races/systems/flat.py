import random
from collections.abc import Mapping, Sequence
from typing import Any

from django.contrib.humanize.templatetags.humanize import apnumber

from dice.asks import Choice, Pick
from dice.errors import counted
from dice.rules import Stored
from live.engine.state import Prompt
from live.engine.systems import Context, PublicGame, Question
from live.odds.chances import per_cent
from races.rules.flat import (
    POINTS,
    RULES,
    Effort,
    Options,
    Race,
    Rider,
    Scores,
    additions,
    handicaps,
    jump_chance,
)
from races.rules.scale import scale_of
from races.systems.base import RacingSystem
from races.systems.board import Lane, Stretch, behind, lengths_behind, with_minus
from races.systems.course_fields import JumpsField
from races.systems.differences import instead, listed
from races.systems.house_fields import PointsField

type PublicRace = PublicGame[Options, Rider, Scores]

LENGTHS_A_POINT = 0.3
LENGTHS_A_FURLONG = 0.6


def jump_in_round(race: Race, number: int) -> int:
    """Its difficulty, or 0 if that round has none."""
    return (race.options.jumps[number - 1] or 0) if 0 < number <= race.options.rounds else 0


def _one_aid(rider: Rider) -> str:
    return "Crop or spurs" if rider.crop and rider.spurs else "Crop" if rider.crop else "Spurs"


def _points_told(points: Sequence[int]) -> str:
    if len(points) == 1:
        return f"The best scores {points[0]}"
    return f"The best {apnumber(len(points))} score {listed(points[:-1])} and {points[-1]}"


class Flat(RacingSystem[Options, Rider, Scores]):
    rules = RULES
    blurb = "Your character’s stats set the pace, with fences if you want them."
    seated = True
    typical = {"str": 10, "int": 10, "agi": 10, "horsemanship": 1}
    player_stats = ("str", "int", "agi", "horsemanship", "level", "crop", "spurs")
    sample = {"jumps": [None, 5, None, 10], "aids": True}
    option_fields = {"jumps": JumpsField, "points": PointsField}
    house_options = ("points",)
    course, course_noun = ("rounds", "jumps"), "course"
    rider_figures = {"str": "strength", "int": "intelligence", "agi": "agility"} | {
        name: name for name in ("horsemanship", "level", "crop", "spurs")
    }
    classes = {"flat": "on the flat", "jumps": "over jumps"}

    def lane(self, view: PublicRace, post: int) -> Lane:
        race, now = view.setup, view.shown
        pace, jump, gain = now.paces.get(post), now.jumps.get(post), now.gains.get(post)
        cleared = bool(jump and jump.total > jump_in_round(race, now.round))
        notes = (
            [f"urged +{pace.aids}" if pace.aids > 0 else f"tires {-pace.aids}"] if pace and pace.aids else []
        )
        notes += [f"jump {jump.total} {'✓' if cleared else '✗'}"] if jump else []
        coming = sum(nudge.amount for nudge in now.nudges_before(now.round + 1, post))
        notes += [f"next pace {with_minus(f'{coming:+}')}"] if coming else []
        die, flash = with_minus(pace.total) if pace else "", f"+{gain}" if gain else ""
        return Lane(
            lengths_behind(
                now, post, LENGTHS_A_FURLONG if len(race.entries) == 2 else LENGTHS_A_POINT / scale_of(race)
            ),
            die,
            now.scores[post - 1],
            behind(now, post),
            " · ".join(notes),
            flash,
        )

    def headings(self, race: Race) -> tuple[str, str, str, str]:
        return "Pace", "Furlongs" if len(race.entries) == 2 else "Points", "Behind", "This round"

    def progress(self, view: PublicRace) -> str:
        number, rounds = view.shown.round, view.setup.options.rounds
        jump = jump_in_round(view.setup, number)
        count = f" of {rounds}" if 0 < number <= rounds else ""
        return super().progress(view) + count + (f", a jump of {jump}" if jump else "")

    def stretch(self, view: PublicRace) -> Stretch:
        number, rounds = view.shown.round, view.setup.options.rounds
        left = f"{counted(rounds - number, 'round')} to go" if 0 < number < rounds else ""
        return Stretch(min(number / rounds, 1), left, jump_in_round(view.setup, number))

    def marks(self, race: Race) -> list[float]:
        return [
            (at + 0.5) / race.options.rounds for at, difficulty in enumerate(race.options.jumps) if difficulty
        ]

    def conditions(self, options: Stored) -> list[str]:
        jumps = sum(map(bool, options["jumps"]))
        parts = [
            counted(options["rounds"], "round"),
            jumps and counted(jumps, "jump"),
            options["aids"] and "crop and spurs",
            options["handicap"] and "handicap",
        ]
        return [part for part in parts if part]

    def differences(self, options: Options) -> list[str]:
        return instead("points of {}", listed(options.points), listed(POINTS))

    def next_step(self, view: PublicRace) -> str:
        number, options = view.standing.round + 1, view.setup.options
        if number > options.rounds:
            return "Roll the run-off"
        name = "the last round" if number == options.rounds else f"round {number}"
        return f"Roll {name}" + (" and the jump" if options.jumps[number - 1] else "")

    def workings(self, race: Race, now: Scores, post: int) -> list[str]:
        rider = race.entries[post - 1]

        def sum_of(effort: Effort, first: int, second: int, nudge: int = 0) -> str:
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
                "nudge": nudge,
            }
            added = "".join(
                f" {'+' if value > 0 else '−'} {name} {abs(value)}" for name, value in terms.items() if value
            )
            return (
                f"{effort.first} (d{first}) + {effort.second} (d{second}){added} = {with_minus(effort.total)}"
            )

        nudges = now.nudges_before(now.round, post)
        lines = [*map(str, nudges)]
        if pace := now.paces.get(post):
            gain = now.gains.get(post)
            scored = (
                f", for {counted(gain, 'furlong' if len(race.entries) == 2 else 'point')}" if gain else ""
            )
            nudged = sum(nudge.amount for nudge in nudges)
            lines.append(f"Pace: {sum_of(pace, rider.strength, rider.intelligence, nudged)}{scored}")
        if jump := now.jumps.get(post):
            difficulty = jump_in_round(race, now.round)
            verdict = "clears" if jump.total > difficulty else "does not clear"
            lines.append(
                f"Jump: {sum_of(jump, rider.intelligence, rider.agility)}, which {verdict} {difficulty}"
            )
        return lines

    def question(self, view: PublicRace, prompt: Prompt) -> Question:
        rider, used = view.setup.entries[prompt.post - 1], view.standing.aids_used[prompt.post - 1]
        options: dict[Any, tuple[str, str]] = {
            0: ("Just ride", f"No crop or spurs. The last round’s tiring stays at {used}.")
        }
        for count, label in list({1: _one_aid(rider), 2: "Crop and spurs"}.items())[
            : len(prompt.options) - 1
        ]:
            options[count] = (
                label,
                f"+{count} pace now, and the last round’s tiring becomes {used + count}.",
            )
        return Question(f"crop or spurs in round {view.standing.round + 1}?", options)

    def stakes(self, view: PublicRace, prompt: Prompt) -> str:
        race, now, at = view.setup, view.standing, prompt.post - 1
        if now.at_wire:
            return "A run-off: the best pace wins the race."
        if prompt.purpose.startswith("pace"):
            prize = (
                "The faster runner gains a furlong"
                if len(race.entries) == 2
                else _points_told(race.options.points)
            )
            return f"Your pace: the two dice are added, and higher is faster. {prize}."
        difficulty, added = jump_in_round(race, now.round + 1), additions(race)[at]
        chance = per_cent(jump_chance(race.entries[at], added, difficulty))
        needed = max(difficulty + 1 - added, 2)
        return f"A jump of {difficulty}! You need {needed} or more from the two dice ({chance}), or you fall."

    def choice_told(self, entry: Rider, purpose: str, pick: Pick) -> str:
        return ("to just ride", _one_aid(entry).lower(), "crop and spurs")[int(pick)]

    def exact_chances(self, race: Race, now: Scores) -> tuple[float, ...] | None:
        from races.rules.odds import match_chances  # NumPy is slow to load.

        return match_chances(race, now)

    def roll_up(self, lot: random.Random) -> Stored:
        return {
            **{stat: lot.randint(8, 18) for stat in ("str", "int", "agi")},
            "horsemanship": lot.randint(1, 4),
            "level": lot.randint(1, 6),
            "crop": lot.random() < 0.6,
            "spurs": lot.random() < 0.4,
        }

    def rival_edge(self, race: Race, usual: Mapping[str, float]) -> dict[str, float]:
        return {stat: max(usual[stat] * 0.15, 1) for stat in ("str", "int", "agi")}

    def rival_choice(self, race: Race, now: Scores, choice: Choice, *, bold: bool) -> Pick:
        """A bold rider uses every aid. A careful one uses one, and only when behind."""
        return choice.options[-1] if bold else int(choice.post not in now.leaders)

    def advice(self, race: Race) -> Context:
        jumps = [
            (number, difficulty) for number, difficulty in enumerate(race.options.jumps, 1) if difficulty
        ]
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

    def race_class(self, options: Stored) -> str:
        return "jumps" if any(options["jumps"]) else "flat"
