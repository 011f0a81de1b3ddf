from live import frames
from live.hub import hub
from live.public import view_of
from live.table import Table


def changed(table: Table) -> None:
    """Render a committed change once, and hand it to the hub."""
    if hub.running:
        hub.post(table.game.id, frames.snapshot(view_of(table)))
