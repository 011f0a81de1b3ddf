"""What championships and trophies add to the pages of a club, a horse, a race and a room."""

from typing import Any

from django import template

from clubs.models import Club
from races.models import Amendment, Card
from races.selectors import championships, honours
from stables.models import Horse, Stable

register = template.Library()

TROPHIES_SHOWN = 12


@register.inclusion_tag("races/standings.html#home")
def club_standings(club: Club) -> dict[str, Any]:
    table = championships.Table(featured) if (featured := championships.featured(club)) else None
    rows = table.rows(part=slice(5)) if table else ()
    return {"club": club, "table": table, "rows": rows, "titles": championships.reigning(club)}


@register.inclusion_tag("races/standings.html#room")
def card_standings(card: Card) -> dict[str, Any]:
    last = card.races.exclude(game=None).values_list("game", flat=True).last()
    table = championships.Table(found) if (found := championships.on_card(card)) else None
    return {
        "amendments": Amendment.objects.in_force(last or ""),
        "table": table,
        "rows": table.rows(part=slice(6)) if table else (),
    }


@register.inclusion_tag("races/trophies.html#cabinet")
def trophies(subject: Horse | Stable) -> dict[str, Any]:
    found = honours.cabinet(subject, TROPHIES_SHOWN + 1)
    return {"subject": subject, "trophies": found[:TROPHIES_SHOWN], "more": len(found) > TROPHIES_SHOWN}
