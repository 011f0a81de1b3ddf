"""Estimates chances by playing a game out many times through its real rules, with dice that owe nothing to its seed."""

import random
import time
from collections import Counter
from collections.abc import Sequence
from math import sqrt
from pkgutil import resolve_name
from typing import Any, NamedTuple

from dice.asks import Choose, Roll
from dice.rules import AnyRules, AnySetup, Stored

MARGIN = 0.02
"""The aim: each chance within this of the truth, 19 times in 20."""
FEWEST_GAMES = 50
BATCH = 5


class Sample(NamedTuple):
    """The games that have been played out from one standing."""

    wins: Sequence[int]
    games: int = 0
    seconds: float = 0
    """Of processor time."""

    @property
    def chances(self) -> list[float]:
        return [won / self.games for won in self.wins]

    @property
    def margin(self) -> float:
        # Two wins and two losses are added, so that a chance near 0 or 1 is not taken for a sure one.
        games = self.games + 4
        return 1.96 * sqrt(max((won + 2) * (games - won - 2) for won in self.wins) / games**3)


def play_out(rules: AnyRules, setup: AnySetup, standing: Any, lot: random.Random) -> Any:
    """The end of one game in which every choice takes its default."""
    draw = lot.random
    while not standing.finished:
        send = rules.play_round(setup, standing).send
        answers: Any = None
        try:
            while True:
                ask = send(answers)
                if type(ask) is Roll:
                    dice = ask[0]
                    answers = (
                        (int(draw() * dice[0][0]) + 1,)
                        if len(dice) == 1
                        else [int(draw() * die[0]) + 1 for die in dice]
                    )
                else:
                    answers = [choice.default for choice in ask[0]] if type(ask) is Choose else ()
        except StopIteration as end:
            standing = end.value
    return standing


def enlarged(
    sample: Sample,
    rules: AnyRules,
    setup: AnySetup,
    standing: Any,
    *,
    seconds: float,
    lot: random.Random | None = None,
) -> Sample:
    """With more games, until its margin is met or so much more processor time has gone."""
    lot, start, before, wins = lot or random.Random(), time.process_time(), sample.seconds, list(sample.wins)
    while True:
        for _ in range(BATCH):
            for post in rules.winners(play_out(rules, setup, standing, lot)):
                wins[post - 1] += 1
        spent = time.process_time() - start
        sample = Sample(wins, sample.games + BATCH, before + spent)
        if spent >= seconds or sample.margin <= MARGIN:
            return sample


def estimate(
    rules: AnyRules, setup: AnySetup, standing: Any, *, seconds: float, lot: random.Random | None = None
) -> tuple[list[float], float]:
    """Each post's chance of winning, and the margin of error reached in the processor time allowed."""
    sample = enlarged(Sample([0] * len(setup.entries)), rules, setup, standing, seconds=seconds, lot=lot)
    return sample.chances, sample.margin


def enlarged_stored(
    sample: Sample, module: str, options: Stored, entries: Sequence[Stored], standing: Stored, seconds: float
) -> Sample:
    """For another process, which is sent plain data and the module that holds the `RULES`."""
    rules: AnyRules = resolve_name(f"{module}:RULES")
    return enlarged(sample, rules, rules.setup(options, entries), rules.load(standing), seconds=seconds)


def placings_stored(
    module: str, options: Stored, entries: Sequence[Stored], seconds: float, most_games: int
) -> list[list[float]]:
    """For a race, in another process: each post's chance of being first, in the first two, and in the first three."""
    rules: AnyRules = resolve_name(f"{module}:RULES")
    setup, lot, deadline = rules.setup(options, entries), random.Random(), time.process_time() + seconds
    start, games, counts = rules.start(setup), 0, Counter[tuple[int, int | None]]()
    while games < FEWEST_GAMES or (games < most_games and time.process_time() < deadline):
        counts.update(enumerate(play_out(rules, setup, start, lot).positions))
        games += 1
    return [
        [sum(counts[at, position] for position in range(1, places + 1)) / games for at in range(len(entries))]
        for places in (1, 2, 3)
    ]
