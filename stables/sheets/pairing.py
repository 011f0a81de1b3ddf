"""Pairs a sheet's starts with the club's results, a rule at a time."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from datetime import date, timedelta
from functools import lru_cache
from itertools import batched, islice, product
from typing import Any

from django.utils import timezone

from stables.models import Result
from stables.names import spelling
from stables.sheets.plan import Plan, Start

type Pairs = list[tuple[Start, Any]]
"""A start of the sheet, and the club's result that it is."""

FIELDS = (
    *("pk", "first_id", "batch_id", "horse_id", "stable_id", "rider_id", "run_at", "precision", "race_name"),
    *("position", "dead_heat", "out", "field_size", "earnings", "system", "race_class", "batch__created_at"),
)
HORSE, DAY, RACE, POSITION = range(4)
ANY = None
MOST_COMPARED = 200
_spelling = lru_cache(8192)(spelling)


class Pairing:
    """The starts and results that are not yet paired. Each result cancels one row, so two like rows are two starts."""

    def __init__(self, plan: Plan, starts: Sequence[Start], taken: set[int]) -> None:
        self.plan, self.starts, self.taken = plan, list(starts), taken
        self.results: dict[int, Any] = {}
        for ids in batched({start.horse.pk for start in starts if start.horse.pk}, 500):
            self.load(horse__in=ids)

    def load(self, **which: object) -> None:
        shared = lru_cache(1 << 14, typed=True)(lambda value: value)  # One copy of a date or a name will do.
        found = Result.objects.shown().filter(**which).reverse().values_list(*FIELDS, named=True)
        for result in found:
            if (result.first_id or result.pk) not in self.taken:
                self.results[result.pk] = result._make(map(shared, result))

    def facts(self, result: Any) -> tuple[Any, ...]:
        day = result.run_at.date() if result.precision else self.plan.club.day_of(result.run_at)
        return result.horse_id, (day, result.precision or "day"), _spelling(result.race_name), result.position

    def pair(
        self,
        *,
        but: int | None = None,
        days: int = 0,
        starts: Callable[[Start], object] = bool,
        results: Callable[[Any], object] = bool,
    ) -> Pairs:
        """Pair those that agree in horse, day, race and position, `but` for one of them."""

        def key(facts: Iterable[Hashable]) -> tuple[Hashable, ...]:
            return tuple(fact for at, fact in enumerate(facts) if at != but)

        waiting: defaultdict[Hashable, list[Any]] = defaultdict(list)
        for result in filter(results, self.results.values()):
            waiting[key(self.facts(result))].append(result)
        if not waiting:
            return []
        pairs, left = [], []
        for start in self.starts:
            line = start.line
            day = line.when.at.date()
            day += timedelta(days if date.min < day < date.max else 0)
            facts = (start.horse.pk, (day, line.when.precision), _spelling(line.race), line.finish.position)
            if starts(start) and (alike := waiting.get(key(facts))):
                # Of like results, the one with the same prize needs no correcting.
                near = islice(alike, MOST_COMPARED)
                result = next((one for one in near if one.earnings == (line.earnings or 0)), alike[0])
                alike.remove(result)
                pairs.append((start, self._take(result)))
            else:
                left.append(start)
        self.starts = left
        return pairs

    def _take(self, result: Any) -> Any:
        self.taken.add(self.results.pop(result.pk).first_id or result.pk)
        return result

    def _pair_each(self, candidates: Callable[[Start], Iterable[Any]]) -> Pairs:
        pairs, left = [], []
        for start in self.starts:
            if result := next((one for one in candidates(start) if one.pk in self.results), None):
                pairs.append((start, self._take(result)))
            else:
                left.append(start)
        self.starts = left
        return pairs

    def pair_revised(self) -> Pairs:
        """A row of an undone import, and the correction of it that has outlived it."""
        revised = {result.first_id: result for result in self.results.values() if result.first_id}
        return self._pair_each(lambda start: (revised[pk] for pk in start.once_was if pk in revised))

    def pair_loosely(self) -> Pairs:
        """Those with one finish, where one has less of the date or no race, or has its day and month swapped."""
        by_finish: defaultdict[Hashable, list[Any]] = defaultdict(list)
        for result in self.results.values():
            by_finish[result.horse_id, result.position].append(result)

        @lru_cache(1)  # A result is under eight keys, so those of one finish are indexed at a time.
        def waiting(finish: Hashable) -> dict[Hashable, list[Any]]:
            """With the first in line last."""
            index: dict[Hashable, list[Any]] = {}
            for result in reversed(by_finish.get(finish, ())):
                _, when, race, _ = self.facts(result)
                parts = known_parts(*when)
                dates = [("is", parts), *(("within", parts[:length]) for length in range(len(parts)))]
                for key in product(dates, (race, ANY)):
                    index.setdefault(key, []).append(result)
            return index

        def finish_of(start: Start) -> tuple[int | None, int | None]:
            return start.horse.pk, start.line.finish.position

        def candidates(start: Start) -> Iterator[Any]:
            line = start.line
            parts, race = known_parts(day := line.when.at.date(), line.when.precision), _spelling(line.race)
            dates = [("is", parts), ("within", parts), ("is", parts[:1] + parts[:0:-1])]
            dates += [("is", parts[:length]) for length in reversed(range(len(parts)))]
            for key in product(dates, (race, "") if race else [ANY]):
                alike = waiting(finish_of(start)).get(key, [])
                while alike and alike[-1].pk not in self.results:
                    alike.pop()
                # An undated result is no race that has been run since it was imported.
                if alike and not (
                    alike[-1].precision == "none" and alike[-1].batch__created_at.date() < day <= today
                ):
                    yield alike[-1]

        if not by_finish:
            return []
        today = self.plan.club.day_of(timezone.now())
        places = {id(start): at for at, start in enumerate(self.starts)}
        self.starts.sort(key=lambda start: [part or 0 for part in finish_of(start)])
        pairs = self._pair_each(candidates)
        self.starts.sort(key=lambda start: places[id(start)])
        return sorted(pairs, key=lambda pair: places[id(pair[0])])


def known_parts(day: date, precision: str) -> tuple[int, ...]:
    """As much of the year, month and day as is known."""
    return (day.year, day.month, day.day)[: ("none", "year", "month", "day").index(precision)]
