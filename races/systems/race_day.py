import random
from collections.abc import Mapping

from dice.errors import counted
from dice.rules import Stored
from live.engine.state import Prompt
from live.engine.systems import PublicGame
from races import models
from races.rules.race_day import (
    CALLS,
    CLASS_NAMES,
    FACES,
    FIELDS,
    RULES,
    SMALLEST_COUNTING_FIELD,
    Options,
    Race,
    Racer,
    Totals,
    usual_calls,
)
from races.rules.scale import scale_of
from races.systems.base import RacingSystem
from races.systems.board import Lane, Stretch, behind, lengths_behind, with_minus
from races.systems.differences import instead
from races.systems.house_fields import CallsField

type PublicRace = PublicGame[Options, Racer, Totals]

STEPS = {
    "out of the gate": "the break from the gate",
    "first turn": "the first turn",
    "straightaway": "the straightaway",
    "final turn": "the final turn",
    "homestretch": "the homestretch",
    "at the wire": "to the wire",
}
"""What the host rolls, at each call of the standard game."""
MOST_LETTERS = 26
"""Of a call's name, where it has one line: on a pole, on the big button and above the track."""
MOST_EARLIER = 8


def _shortened(name: str) -> str:
    return name if len(name) <= MOST_LETTERS else f"{name[: MOST_LETTERS - 1].rstrip()}…"


LENGTHS_A_POINT = 0.2


def last_roll(now: Totals, post: int) -> int | None:
    """The die that this post got in the round just run."""
    rolls = now.rolls[post - 1] + now.run_off[post - 1]
    return rolls[-1] if rolls and len(rolls) == now.round else None


class RaceDay(RacingSystem[Options, Racer, Totals]):
    rules = RULES
    blurb = "Roll a d10 six times, and the highest total wins. All you need is a name."
    horse_figures = {"bonus": "bonus"}
    classes = CLASS_NAMES
    has_bonus = True
    option_fields = {"calls": CallsField}
    house_options = ("faces", "calls")

    def lane(self, view: PublicRace, post: int) -> Lane:
        now, at = view.shown, post - 1
        roll, bonus = (
            None if view.landing else last_roll(now, post),
            view.setup.entries[at].bonus,
        )
        earlier = [f"{bonus:+}".replace("-", "−")] if bonus else []
        rolls = (now.rolls[at] + now.run_off[at])[: -1 if roll else None]
        earlier += ["…"] * (len(rolls) > MOST_EARLIER) + list(map(str, rolls[-MOST_EARLIER:]))
        earlier += [f"nudge {with_minus(f'{given:+}')}"] if (given := now.nudged_by(post)) else []
        die = str(roll or "")
        flash = f"+{die}" if die and now.round <= len(view.setup.options.calls) else die
        return Lane(
            lengths_behind(now, post, LENGTHS_A_POINT / scale_of(view.setup)),
            die,
            with_minus(now.scores[at]),
            behind(now, post),
            " ".join(earlier),
            flash,
        )

    def headings(self, race: Race) -> tuple[str, str, str, str]:
        return "Roll", "Total", "Behind", "Earlier"

    def progress(self, view: PublicRace) -> str:
        number, calls, name = view.shown.round, len(view.setup.options.calls), super().progress(view)
        if name == f"call {number}":
            return f"{name} of {calls}"
        return _shortened(name) + (f", {number} of {calls}" if 0 < number <= calls else "")

    def stretch(self, view: PublicRace) -> Stretch:
        calls = view.setup.options.calls
        number = min(view.shown.round, len(calls))
        return Stretch(number / len(calls), _shortened(calls[number - 1]) if number > 1 else "")

    def conditions(self, options: Stored) -> list[str]:
        return [] if options["class"] == "open" else [CLASS_NAMES[options["class"]]]

    def differences(self, options: Options) -> list[str]:
        calls = options.calls
        return [
            *instead("{}", f"a d{options.faces}", f"a d{FACES}"),
            *instead(f"{{}} call{'s' * (len(calls) > 1)}", len(calls), len(CALLS)),
            *([] if calls == usual_calls(len(calls)) else ["its own names for the calls"]),
        ]

    def next_step(self, view: PublicRace) -> str:
        if view.standing.at_wire:
            return "Roll the run-off"
        name = view.round_name(view.standing.round + 1)
        return f"Roll {STEPS.get(name) or _shortened(name)}"

    def stakes(self, view: PublicRace, prompt: Prompt) -> str:
        now = view.standing
        if now.at_wire:
            return "A run-off: the highest roll wins the race."
        left = len(view.setup.options.calls) - now.round - 1
        then = f"{counted(left, 'roll')} will follow." if left else "This is the last roll."
        return f"The die adds to your total of {with_minus(now.scores[prompt.post - 1])}, and the highest total wins. {then}"

    def workings(self, race: Race, now: Totals, post: int) -> list[str]:
        roll, total = last_roll(now, post), now.scores[post - 1]
        if roll is None:
            return []
        die = f"{roll} (d{race.options.faces})"
        if now.round > len(race.options.calls):
            return [f"{die}; the total stays {with_minus(total)}"]
        nudges, since = (now.nudges_before(number, post) for number in (now.round, now.round + 1))
        total -= sum(nudge.amount for nudge in since)
        before = total - roll - sum(nudge.amount for nudge in nudges)
        terms = "".join(f" {'+' if nudge.amount > 0 else '−'} nudge {abs(nudge.amount)}" for nudge in nudges)
        sums = (
            f"{'bonus ' if now.round == 1 else ''}{with_minus(before)}{terms} + {die} = {with_minus(total)}"
        )
        return [*map(str, nudges), sums, *map(str, since)]

    def exact_chances(self, race: Race, now: Totals) -> tuple[float, ...]:
        from races.rules.odds import race_day_chances  # NumPy is slow to load.

        return race_day_chances(race, now)

    def exact_placings(self, race: Race, places: int) -> list[float]:
        from races.rules.odds import race_day_placings  # NumPy is slow to load.

        return race_day_placings(race, places)

    def roll_up(self, lot: random.Random) -> Stored:
        return {"bonus": lot.randint(-3, 4)}

    def rival_edge(self, race: Race, usual: Mapping[str, float]) -> dict[str, float]:
        return {"bonus": 3 * scale_of(race)}

    def race_class(self, options: Stored) -> str:
        return str(options["class"])

    def field_size(self, options: Stored) -> tuple[int, int]:
        return FIELDS[options["class"]]

    def counts(self, race: models.Race, starters: int) -> bool:
        return race.options["class"] != "open" or (race.counts and starters >= SMALLEST_COUNTING_FIELD)
