"""Reads of a club's imports."""

from dice.errors import counted
from stables.models import Batch


def removed(batch: Batch) -> str:
    """What undoing it took away, in words."""
    nouns = {"total": ("horse’s totals", "horses’ totals")}
    gone = batch.undone.get("removed", {})
    kinds = [kind for kind in ("result", "total", "horse", "rider", "stable") if kind in gone]
    return ", ".join(counted(gone[kind], *nouns.get(kind, (kind,))) for kind in kinds) or "nothing"
