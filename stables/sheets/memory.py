"""What the same row meant in an earlier import."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable
from datetime import date
from functools import lru_cache
from itertools import batched
from typing import NamedTuple

from stables.models import Batch, ImportedRow
from stables.names import spelling

_spelling = lru_cache(8192)(spelling)


class Remembered(NamedTuple):
    key: int
    subject_id: int
    stable_id: int | None
    result_id: int | None
    batch_id: int
    stands: bool
    """Its import has not been undone."""


def row_key(target_id: int, *cells: object) -> int:
    """The same for the same cells imported to the same stable. Stored keys depend on this never changing."""
    text = "\t".join([str(target_id), *(str(cell or "") for cell in cells)])
    return int.from_bytes(hashlib.blake2b(text.encode(errors="replace"), digest_size=8).digest(), signed=True)


def result_key(target_id: int, horse: str, day: date, race: str, rider: str, *figures: object) -> int:
    """`figures` are the precision, position, dead heat, reason for being out, field, earnings, system and class."""
    return row_key(target_id, _spelling(horse), day, _spelling(race), _spelling(rider), *figures)


def recall(target_id: int, keys: Iterable[int]) -> dict[int, list[Remembered]]:
    """The newest import's rows first."""
    earlier = Batch.objects.filter(stable=target_id, state__in=[Batch.State.DONE, Batch.State.UNDONE])
    stands = {pk: state == Batch.State.DONE for pk, state in earlier.values_list("pk", "state")}
    found = defaultdict(list)
    for some in batched(set(keys) if stands else (), 900):
        rows = ImportedRow.objects.filter(key__in=some).order_by("-batch", "pk")
        for key, subject, stable, result, batch in rows.values_list(
            "key", "subject_id", "stable_id", "result_id", "batch"
        ):
            if key is not None and batch in stands:
                found[key].append(Remembered(key, subject, stable, result, batch, stands[batch]))
    return dict(found)
