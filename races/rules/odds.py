"""Exact chances of winning, where they are cheap. A dead heat for first is a win for each."""

import math
from functools import cache, lru_cache, reduce

import numpy as np
from numpy.typing import NDArray

from races.rules import flat, race_day
from races.rules.field import RUN_OFF_PASSES

type Weights = NDArray[np.float64]

# A runner level with k others wins the run-off once in k + 1, which is the integral of x**k from 0 to 1.
# Ten Gauss-Legendre points give that exactly for up to 19 others.
_points, _weights = np.polynomial.legendre.leggauss(10)
TIES = {"dead-heat": (np.ones(1), np.ones(1)), "run-off": ((_points + 1) / 2, _weights / 2)}


def _die(faces: int) -> Weights:
    return np.full(faces, 1 / faces)


@cache
def _still_to_roll(calls: int) -> tuple[Weights, Weights]:
    """For the sums of these d10 from the lowest up, then as many that are out of reach: P(exactly), P(less)."""
    exactly = reduce(np.convolve, [_die(10)] * calls)
    exactly = np.concatenate([exactly, np.zeros(len(exactly))])
    return exactly, np.cumsum(exactly) - exactly


def race_day_chances(race: race_day.Race, now: race_day.Totals) -> tuple[float, ...]:
    if now.at_wire:
        return tuple(1 / len(now.leaders) if position == 1 else 0.0 for position in now.positions)
    best = now.scores[now.leaders[0] - 1]
    gaps = tuple([10_000 if why else best - total for total, why in zip(now.scores, now.out, strict=True)])
    return _race_day(gaps, len(race_day.CALLS) - now.round, race.options.ties)


@lru_cache(256)
def _race_day(gaps: tuple[int, ...], calls: int, ties: str) -> tuple[float, ...]:
    exactly, less = _still_to_roll(calls)
    reach = len(exactly) // 2
    # For each runner and each total that the leader could end on: what this runner would have to roll.
    needed = np.minimum(gaps, reach)[:, None] + np.arange(reach)
    level, points, weights = exactly[needed], *TIES[ties]
    beaten = less[needed] + points[:, None, None] * level
    # Dividing is safe: every total that a runner can make has some chance, so no factor is 0.
    others = beaten.prod(axis=1, keepdims=True) / beaten
    return tuple(np.minimum(weights @ (level * others).sum(axis=2), 1).tolist())


@lru_cache(256)
def _one_round(dice: tuple[tuple[int, int], ...], edge: int) -> Weights:
    """The chances that the first of two riders loses, ties and wins it."""
    first, second = (np.convolve(_die(one), _die(other)) for one, other in dice)
    margins = np.convolve(first, second[::-1])
    lead = np.arange(len(margins)) - (len(second) - 1) + edge
    return np.array([margins[lead < 0].sum(), margins[lead == 0].sum(), margins[lead > 0].sum()])


def match_chances(race: flat.Race, now: flat.Scores) -> tuple[float, ...] | None:
    """A match, or a lone survivor, with no further aids used. A larger field has no cheap answer."""
    riders, added, running = race.entries, flat.additions(race), now.running
    if len(riders) > 2 and len(running) > 1:
        return None
    jumps = [difficulty for difficulty in race.options.jumps[now.round :] if difficulty]
    clears = [0.0] * len(riders)
    for post in running:
        odds = {
            difficulty: flat.jump_chance(riders[post - 1], added[post - 1], difficulty)
            for difficulty in set(jumps)
        }
        clears[post - 1] = math.prod(odds[difficulty] for difficulty in jumps)
    if len(running) == 1:
        return tuple(clears)

    dice = tuple((rider.strength, rider.intelligence) for rider in riders)
    edge, left = added[0] - added[1], max(race.options.rounds - now.round, 0)
    edges, coming = [edge] * left, flat.with_nudges(now, added)
    if edges:
        edges[0] = coming[0] - coming[1]
        edges[-1] += now.aids_used[1] - now.aids_used[0]
    usual, swings = (
        _one_round(dice, edge),
        reduce(np.convolve, [_one_round(dice, own) for own in edges], np.ones(1)),
    )
    lead = np.arange(len(swings)) - left + now.scores[0] - now.scores[1]
    level = swings[lead == 0].sum()
    share = (1.0, 1.0)
    if race.options.ties == "run-off":
        unsettled = usual[1] ** (passes_left := RUN_OFF_PASSES - len(now.run_off[0]))
        passes = sum(usual[1] ** tied for tied in range(passes_left))
        share = (usual[2] * passes + unsettled, usual[0] * passes + unsettled)
    ahead = (swings[lead > 0].sum() + level * share[0], swings[lead < 0].sum() + level * share[1])
    return tuple(
        min(float(clears[own] * (1 - clears[1 - own] + clears[1 - own] * ahead[own])), 1.0) for own in (0, 1)
    )


@cache
def _within_after_run_off(level: int, places: int) -> float:
    """For one of so many who are level for first. Those whom it beats or ties with in a pass stay behind or level."""
    if level <= places:
        return 1
    others, settled = level - 1, 0.0
    for face in range(1, 11):
        above, below = (10 - face) / 10, (face - 1) / 10
        settled += sum(
            math.comb(others, count) * above**count * (1 - above) ** (others - count)
            for count in range(1, places)
        )
        settled += sum(
            math.comb(others, tied)
            * 0.1**tied
            * below ** (others - tied)
            * _within_after_run_off(tied + 1, places)
            for tied in range(others)
        )
    return settled / 10 / (1 - 0.1**others)  # If all roll alike, it is as it was.


def race_day_placings(race: race_day.Race, places: int) -> list[float]:
    """Before the start, each post's chance of a position from 1 to `places`. A dead heat counts in full."""
    exactly, less = _still_to_roll(len(race_day.CALLS))
    reach, bonuses = len(exactly) // 2, [racer.bonus for racer in race.entries]
    shares = [
        _within_after_run_off(level, places) if race.options.ties == "run-off" else 1
        for level in range(1, len(bonuses) + 1)
    ]
    chances = []
    for own, bonus in enumerate(bonuses):
        # For each total of its own: the chance that so many others are ahead, and that none is and so many are level.
        ahead, level = np.zeros((places, reach)), np.zeros((len(bonuses), reach))
        ahead[0] = level[0] = 1
        for other in bonuses[:own] + bonuses[own + 1 :]:
            needed = np.minimum(np.arange(reach) + bonus - other, reach)
            same, under = (np.where(needed < 0, 0, table[np.maximum(needed, 0)]) for table in (exactly, less))
            ahead = ahead * (same + under) + np.pad(ahead[:-1], ((1, 0), (0, 0))) * (1 - same - under)
            level = level * under + np.pad(level[:-1], ((1, 0), (0, 0))) * same
        chances.append(min(float(exactly[:reach] @ (ahead[1:].sum(axis=0) + np.array(shares) @ level)), 1))
    return chances
