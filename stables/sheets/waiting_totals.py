"""What an import's results will add to the running totals, once it is published."""

import pickle
from collections.abc import Iterable
from typing import IO

from stables import tallies
from stables.bookkeeping.totals import post_totals
from stables.models import Result

MOST_IN_MEMORY = 100_000


class WaitingTotals:
    """A result can touch twenty totals of its own, so those that outgrow memory wait in a file."""

    def __init__(self, overflow: IO[bytes]) -> None:
        self._overflow, self._parts, self._changes = overflow, 0, tallies.no_changes()

    def add(self, results: Iterable[Result], *, rankings: bool) -> None:
        tallies.changes_for(results, +1, rankings=rankings, into=self._changes)
        if len(self._changes) > MOST_IN_MEMORY:
            pickle.dump(dict(self._changes), self._overflow)
            self._parts += 1
            self._changes.clear()

    def post(self) -> None:
        post_totals(self._changes)
        self._changes.clear()
        self._overflow.seek(0)
        for _ in range(self._parts):
            post_totals(pickle.load(self._overflow))
