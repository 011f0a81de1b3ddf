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


class Placings(NamedTuple):
    """The races that have been played out from the start."""

    counts: Counter[tuple[int, int | None]]
    """By an entry's index and its position."""
    games: int = 0
    seconds: float = 0
    """Of processor time."""

    def chances(self, starters: int, places: int) -> list[float]:
        """Each post's chance of finishing in the first so many."""
        return [
            sum(self.counts[at, position] for position in range(1, places + 1)) / self.games
            for at in range(starters)
        ]


def more_placings_stored(
    found: Placings, module: str, options: Stored, entries: Sequence[Stored], seconds: float, most_games: int
) -> Placings:
    """For another process: with more races, until it has `most_games` or so much more processor time has gone."""
    rules: AnyRules = resolve_name(f"{module}:RULES")
    setup, lot, began = rules.setup(options, entries), random.Random(), time.process_time()
    start, games, counts = rules.start(setup), found.games, found.counts.copy()
    while True:
        counts.update(enumerate(play_out(rules, setup, start, lot).positions))
        games += 1
        if (spent := time.process_time() - began) >= seconds or games >= most_games:
            return Placings(counts, games, found.seconds + spent)
