"""A bar on the terminal, and nothing when the command's errors go anywhere else."""

import sys
from collections.abc import Callable, Iterable, Iterator

from tqdm import tqdm

from homestretch.backup.archive import Batch


class Progress:
    def __init__(self, doing: str, total: Callable[[], int]) -> None:
        shown = sys.stderr.isatty()
        self.bar = tqdm(
            desc=doing,
            total=total() if shown else None,
            unit=" rows",
            unit_scale=True,
            leave=False,
            disable=not shown,
        )

    def counting(self, batches: Iterable[Batch]) -> Iterator[Batch]:
        for batch in batches:
            yield batch
            self.bar.update(len(batch))

    def now(self, doing: str) -> None:
        self.bar.set_description_str(doing)

    def close(self) -> None:
        self.bar.close()
