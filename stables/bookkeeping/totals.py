"""Running totals, changed in the same transaction as the results, so that no page has to count."""

from itertools import batched

from django.db import connection

from stables.models import Kind, Tally
from stables.tallies import COUNTS, Changes


def post_totals(changes: Changes) -> None:
    """Add to the totals. The ORM's upsert can only overwrite, and this must add, so it is SQL that both databases speak."""
    table = Tally._meta.db_table
    sums = ", ".join(f"{name} = {table}.{name} + excluded.{name}" for name in COUNTS)
    with connection.cursor() as cursor:
        cursor.executemany(
            f"INSERT INTO {table} (club_id, kind, subject_id, scope, {', '.join(COUNTS)}) "
            f"VALUES ({', '.join(['%s'] * (4 + len(COUNTS)))}) ON CONFLICT (kind, subject_id, scope) DO UPDATE SET {sums}",
            [(*key, *counts) for key, counts in sorted(changes.items()) if any(counts)],
        )
    for kind in Kind:
        reduced = {key[2] for key, counts in changes.items() if key[1] == kind and min(counts) < 0}
        for ids in batched(reduced, 500):
            Tally.objects.filter(kind=kind, subject_id__in=ids, starts=0, earnings=0).delete()
