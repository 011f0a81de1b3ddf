"""A championship's standings, who goes through to a final, and balanced heats."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from fractions import Fraction
from itertools import groupby
from typing import NamedTuple

from dice.points import points_shown

MOST_RUNNERS = 20
MOST_HEATS = 20


class Run(NamedTuple):
    leg: int
    """Which of the championship's races, counted from 0."""
    horse: int
    stable: int
    position: int | None
    points: Fraction


class Standing(NamedTuple):
    rank: int
    subject: int
    points: Fraction
    runs: Sequence[Run]
    counted: Sequence[Run]

    @property
    def shown(self) -> str:
        return points_shown(self.points)

    @property
    def wins(self) -> int:
        return sum(run.position == 1 for run in self.runs)


def best(runs: Iterable[Run], most: int | None) -> list[Run]:
    return sorted(runs, key=lambda run: -run.points)[:most]


def standings(runs: Sequence[Run], best_of: int | None, of: str = "horse") -> list[Standing]:
    """Of horses, or of stables: a horse's points go to the stable that it ran for."""
    dropped = {
        (run.leg, run.horse)
        for own in (_by(runs, "horse").values() if best_of else ())
        for run in best(own, None)[best_of:]
    }
    rows = []
    for subject, own in _by(runs, of).items():
        kept, finishes = (
            [run for run in own if (run.leg, run.horse) not in dropped],
            Counter(run.position for run in own),
        )
        points = sum((run.points for run in kept if run.points), Fraction())
        merit = (points, *(finishes[place] for place in range(1, MOST_RUNNERS + 1)))
        rows.append((merit, (subject, points, own, kept)))
    rows.sort(key=lambda row: row[0], reverse=True)
    ranks: dict[object, int] = {}
    return [Standing(ranks.setdefault(merit, place), *row) for place, (merit, row) in enumerate(rows, 1)]


def _by(runs: Iterable[Run], key: str) -> Mapping[int, list[Run]]:
    found = defaultdict(list)
    for run in runs:
        found[getattr(run, key)].append(run)
    return found


class Tie(NamedTuple):
    source: int
    horses: Sequence[int]
    places: int


class Cut(NamedTuple):
    through: Sequence[int]
    ties: Sequence[Tie]
    """Those that the host must still settle."""


def cut(
    orders: Sequence[Sequence[tuple[int, int]] | None],
    first: int,
    *,
    room: int,
    withdrawn: Collection[int] = (),
    chosen: Collection[int] = (),
    entered: Collection[int] = (),
) -> Cut:
    """Who goes through from each order, which is of ranks and horses, or None while it is still to come.

    `entered` are in the race by a host's own hand, and take room whether or not they qualify.
    """
    through: list[int] = []
    ties: list[Tie] = []
    for source, order in enumerate(orders):
        places = first
        for _, level in groupby(order or (), key=lambda row: row[0]):
            horses = [horse for _, horse in level if horse not in withdrawn and horse not in through]
            if places > 0 and len(horses) > places:
                picked = [horse for horse in horses if horse in chosen or horse in entered]
                through += picked
                if len(picked) < places:
                    ties.append(
                        Tie(source, [one for one in horses if one not in picked], places - len(picked))
                    )
            elif places > 0:
                through += horses
            places -= len(horses)
    level_at_cut = list(dict.fromkeys(horse for tie in ties for horse in tie.horses if horse not in through))
    kept_for_later = first * orders.count(None)
    if len({*through, *entered, *level_at_cut}) + kept_for_later <= room:
        return Cut(through + level_at_cut, ())
    return Cut(through, ties)


def balanced[Entrant](best_first: Sequence[Entrant], heats: int) -> list[list[Entrant]]:
    """Dealt to and fro, so that the heat with the best horse gets the worst of the next deal."""
    fields: list[list[Entrant]] = [[] for _ in range(heats)]
    for at, entrant in enumerate(best_first):
        deal, seat = divmod(at, heats)
        fields[-1 - seat if deal % 2 else seat].append(entrant)
    return fields


def stablemates_apart(
    fields: Sequence[Sequence[int]], stables: Sequence[int], most: Mapping[int, int]
) -> list[list[int]]:
    """Swaps horses of the nearest merit, until no heat has more from a stable than its `most`, if that can be.

    A horse is its place in the order of merit, which is also its place in `stables`.
    """
    heats = [list(field) for field in fields]

    def room(heat: Sequence[int], horse: int) -> int:
        return most[stables[horse]] - sum(stables[other] == stables[horse] for other in heat)

    for heat in heats:
        for at, horse in enumerate(heat):
            if room(heat, horse) < 0:
                with_room = (other for other in heats if room(other, horse) > 0)
                swaps = [(one, other) for other in with_room for one in other if room(heat, one) > 0]
                if swaps:
                    heat[at], other = min(swaps, key=lambda swap: abs(swap[0] - horse))
                    other[other.index(heat[at])] = horse
    return heats
