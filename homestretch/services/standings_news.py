"""Tells a club's Discord channel how a championship stands."""

from typing import Any

from chat.bulletins import Bulletin
from chat.services import outbox
from races.selectors.championships import Table

ROWS_TOLD = 10


def tell(*, table: Table, **_: Any) -> None:
    championship = table.championship
    if not (table.runs and outbox.listens(championship.club_id)):
        return
    rows = table.rows(part=slice(ROWS_TOLD))
    lines = [f"{standing.rank}. {horse} ({horse.stable}): {standing.shown}" for standing, horse in rows]
    if champions := [str(horse) for standing, horse in rows if standing in table.champions]:
        call = f"{' and '.join(champions)} {'are the champions' if champions[1:] else 'is the champion'}!"
        bulletin = Bulletin(f"{championship} · final standings", call, lines)
    else:
        bulletin = Bulletin(f"{championship} · the standings", f"{table.progress}.", lines)
    outbox.queue(championship.club_id, bulletin, outbox.link_to(championship.get_absolute_url()))
