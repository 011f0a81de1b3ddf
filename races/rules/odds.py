"""Exact chances of winning, where they are cheap. A dead heat for first is a win for each."""

import math
from functools import cache, lru_cache, reduce

import numpy as np
from numpy.typing import NDArray

from races.rules import flat, race_day
from races.rules.field import RUN_OFF_PASSES

type Weights = NDArray[np.float64]

CACHED_NUMBERS = 16_000
NEGLIGIBLE = 1e-16
SLIMMEST = 1e-300
"""For a runner that can still win, though by less than the arithmetic keeps."""

_GAUSS = np.polynomial.legendre.leggauss(10)


def _die(faces: int) -> Weights:
    return np.full(faces, 1 / faces)


@cache
def _tie_break(ties: str, faces: int) -> tuple[Weights, Weights]:
    """Points x and their weights, whose sum of x**k is the chance of a win when level with k others."""
    if ties == "dead-heat":
        return np.ones(1), np.ones(1)
    # A run-off is won once in k + 1, which is the integral of x**k from 0 to 1. Ten Gauss-Legendre points give
    # that exactly for up to 19 others.
    points, weights = (_GAUSS[0] + 1) / 2, _GAUSS[1] / 2
    # With a small die it may last every pass, and be a dead heat. That adds this much, unless k is 0.
    shared = faces**-RUN_OFF_PASSES / 2
    if shared < NEGLIGIBLE:
        return points, weights
    return np.append(points, [NEGLIGIBLE, 1]), np.append(weights, [-shared, shared])


@lru_cache(256)
def _still_to_roll(calls: int, faces: int) -> tuple[Weights, Weights]:
    """For the sums of these dice from the lowest up, then as many that are out of reach: P(exactly), P(less)."""
    exactly = reduce(np.convolve, [_die(faces)] * calls)
    exactly = np.concatenate([exactly, np.zeros(len(exactly))])
    return exactly, np.cumsum(exactly) - exactly


def race_day_chances(race: race_day.Race, now: race_day.Totals) -> tuple[float, ...]:
    options, leaders = race.options, now.leaders
    if now.at_wire:
        passes = RUN_OFF_PASSES - len(now.run_off[leaders[0] - 1])
        chance = _within_after_run_off(len(leaders), 1, options.faces, passes)
        return tuple(chance if position == 1 else 0.0 for position in now.positions)
    best = now.scores[leaders[0] - 1]
    gaps = tuple([10_000 if why else best - total for total, why in zip(now.scores, now.out, strict=True)])
    return _race_day(gaps, len(options.calls) - now.round, options.faces, options.ties)


@lru_cache(256)
def _race_day(gaps: tuple[int, ...], calls: int, faces: int, ties: str) -> tuple[float, ...]:
    exactly, less = _still_to_roll(calls, faces)
    reach = len(exactly) // 2
    behind = np.minimum(gaps, reach)
    # For each runner and each total that the leader could end on: what this runner would have to roll.
    needed = behind[:, None] + _winning_totals(exactly, less, behind)
    level, under, chances = exactly[needed], less[needed], np.zeros(len(gaps))
    points, weights = _tie_break(ties, faces)
    # As many points at once as stay in the processor's cache.
    step = max(CACHED_NUMBERS // level.size, 1)
    for at in range(0, len(points), step):
        beaten = points[at : at + step, None, None] * level
        beaten += under
        everyone = beaten.prod(axis=1) * weights[at : at + step, None]
        # Dividing is safe: every total that a runner can make has some chance, so no factor is 0.
        chances += (np.divide(level, beaten, out=beaten) @ everyone[:, :, None]).sum(axis=(0, 2))
    return tuple(np.clip(chances, SLIMMEST * (behind < reach), 1).tolist())


def _winning_totals(exactly: Weights, less: Weights, behind: NDArray[np.int64]) -> NDArray[np.int64]:
    """Of the leader's totals, those that could win. In a long race most are all but sure to be beaten, or unmet."""
    reach = len(exactly) // 2
    if reach * len(behind) < CACHED_NUMBERS // 10:
        return np.arange(reach)
    tried = np.arange(0, reach, 16)
    lowest = tried[less[behind[:, None] + tried].prod(axis=0) < NEGLIGIBLE][-1]
    # The sums are symmetrical, so the top tail is as long as the bottom one.
    return np.arange(lowest, reach - np.searchsorted(less[1:reach], NEGLIGIBLE))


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


@lru_cache(256)
def _one_pass(level: int, faces: int) -> tuple[list[float], list[float]]:
    """For one of so many in a run-off: the chances that so many beat it, and that none does and so many tie with it."""
    others, below = level - 1, np.arange(faces)[:, None] / faces
    counts, above = np.arange(level), below[::-1]
    ways = np.array([math.comb(others, count) for count in range(level)])
    beaten = ways * above**counts * (1 - above) ** (others - counts)
    tied = ways * (1 / faces) ** counts * below ** (others - counts)
    return beaten.mean(axis=0).tolist(), tied.mean(axis=0).tolist()


@lru_cache(4096)
def _within_after_run_off(level: int, places: int, faces: int, passes: int = RUN_OFF_PASSES) -> float:
    """For one of so many who are level for first. Those whom it beats or ties with in a pass stay behind or level."""
    if level <= places or not passes:
        return 1.0
    beaten, tied = _one_pass(level, faces)
    return sum(beaten[1:places]) + sum(
        chance * _within_after_run_off(others + 1, places, faces, passes - 1)
        for others, chance in enumerate(tied)
    )


def race_day_placings(race: race_day.Race, places: int) -> list[float]:
    """Before the start, each post's chance of a position from 1 to `places`. A dead heat counts in full."""
    options, bonuses = race.options, [racer.bonus for racer in race.entries]
    exactly, less = _still_to_roll(len(options.calls), options.faces)
    reach = len(exactly) // 2
    totals = np.flatnonzero(exactly > NEGLIGIBLE)
    # What a run-off takes from the chance of one who is level for first with so many others.
    lost = [
        1 - _within_after_run_off(level, places, options.faces)
        for level in range(1, len(bonuses) + 1)
        if options.ties == "run-off"
    ]

    def chance(bonus: int) -> float:
        others = list(bonuses)
        others.remove(bonus)
        if sum(other - bonus >= reach for other in others) >= places:
            return 0
        # For each total of its own: the chance that so many others are ahead, and that none is and so many are level.
        ahead, level = np.zeros((places, len(totals))), np.zeros((len(lost), len(totals)))
        ahead[:1] = level[:1] = 1
        for met, other in enumerate(others, 1):
            # The last of `exactly` and the first of `less` are 0, which suits a total that the other must beat.
            needed = np.clip(totals + bonus - other, -1, reach)
            same, under = exactly[needed], less[np.maximum(needed, 0)]
            _count_one_more(ahead, same + under, 1 - same - under)
            _count_one_more(level[: met + 1], under, same)
        return float(np.clip(exactly[totals] @ (ahead.sum(axis=0) - np.array(lost) @ level), SLIMMEST, 1))

    chances = {bonus: chance(bonus) for bonus in set(bonuses)}
    return [chances[bonus] for bonus in bonuses]


def _count_one_more(counts: Weights, misses: Weights, hits: Weights) -> None:
    """Each row is the chance of that many hits so far."""
    moved = counts[:-1] * hits
    counts *= misses
    counts[1:] += moved
