"""Championships, made through the real services."""

from clubs.access import Actor
from races.selectors.championships import Table
from races.services import amending, qualifying
from races.services.championships import save_championship
from tests.support.clubs import fresh


def championship(guild, races=(), *, double=(), of=None, **values):
    """A new one, or changes to the one that `of` names."""
    return save_championship(
        actor=Actor(guild.host),
        club=guild.club,
        championship=of,
        values=values if of else {"name": "Winter Crown", **values},
        legs={**dict.fromkeys(races, False), **dict.fromkeys(double, True)},
    )


def standings(series, of="horse"):
    return [(row.standing.rank, row.subject, row.standing.shown) for row in Table(fresh(series)).rows(of)]


def champions(series):
    return {title.horse for title in series.titles.all()}


def feed(guild, final, heats=(), *, first=2, **source):
    qualifying.take_field(actor=Actor(guild.host), race=final, first=first, heats=heats, **source)
    return final


def field(race):
    return {entry.horse for entry in race.entries.filter(scratched=False)}


def amend(guild, race, post, behind=None, reason="It cut the corner."):
    return amending.amend(
        actor=Actor(guild.steward), race=fresh(race), post=post, behind=behind, reason=reason
    )


def take_back(guild, race, amendment):
    amending.take_back(actor=Actor(guild.steward), race=fresh(race), amendment_id=amendment.pk)
