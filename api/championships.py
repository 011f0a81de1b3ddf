"""A club's championships, and races that take their field from others."""

from typing import Any, Literal

from django.db.models import QuerySet
from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from ninja import Query, Router, Status

from api.access import MEMBER, READER, actor_of, club_of, referred
from api.schemas import championships as schemas
from api.schemas import clubs
from api.schemas.clubs import Page
from api.schemas.common import Paging, reads, writes
from clubs.models import Club
from races.models import Championship, Race
from races.selectors import cards, championships
from races.selectors.qualifying import field_for
from races.services import heats, qualifying
from races.services.championships import delete_championship, save_championship
from stables.selectors import records

router = Router(tags=["championships"], auth=READER)

ALL = "/{slug}/championships"
ONE = ALL + "/{int:id}"
LEG = ONE + "/races/{int:race_id}"
QUALIFYING = "/{slug}/races/{int:id}/qualifying"


def _all(club: Club) -> QuerySet[Championship]:
    return championships.of_club(club).prefetch_related("legs", "titles__horse")


def _race(club: Club, pk: int) -> Race:
    return get_object_or_404(cards.races(), club=club, pk=pk)


def _save(request: HttpRequest, club: Club, **changes: Any) -> Championship:
    return _all(club).get(pk=save_championship(actor=actor_of(request), club=club, **changes).pk)


@router.get(ALL, response=reads(Page[schemas.Championship]))
def list_championships(request: HttpRequest, slug: str, paging: Query[Paging]) -> dict[str, Any]:
    """Newest first."""
    return paging.of(_all(club_of(request, slug)))


@router.post(ALL, response=writes(schemas.Championship, 201), auth=MEMBER)
def add_championship(request: HttpRequest, slug: str, body: schemas.NewChampionship) -> Status[Any]:
    return Status(201, _save(request, club_of(request, slug), values=body.model_dump()))


@router.get(ONE, response=reads(schemas.Championship))
def read_championship(request: HttpRequest, slug: str, id: int) -> Championship:
    return get_object_or_404(_all(club_of(request, slug)), pk=id)


@router.patch(ONE, response=writes(schemas.Championship), auth=MEMBER)
def change_championship(request: HttpRequest, slug: str, id: int, body: schemas.ChampionshipChanges) -> Any:
    stored = read_championship(request, slug, id)
    return _save(request, stored.club, championship=stored, values=body.model_dump(exclude_unset=True))


@router.delete(ONE, response=writes(None, 204), auth=MEMBER)
def remove_championship(request: HttpRequest, slug: str, id: int) -> Status[None]:
    """Its races stay. Once it has a champion, only a steward may."""
    delete_championship(actor=actor_of(request), championship=read_championship(request, slug, id))
    return Status(204, None)


@router.get(ONE + "/standings", response=reads(Page[schemas.Standing]))
def list_standings(
    request: HttpRequest, slug: str, id: int, paging: Query[Paging], of: Literal["horse", "stable"] = "horse"
) -> dict[str, Any]:
    table = championships.Table(read_championship(request, slug, id))
    rows = table.rows(of, slice(paging.offset, paging.offset + paging.size + 1))
    items = [
        {"id": one.pk, "name": one.name, "starts": len(standing.runs), "wins": standing.wins}
        | {"rank": standing.rank, "points": float(standing.points)}
        for standing, one in rows
    ]
    return paging.first_of(items)


@router.put(LEG, response=writes(schemas.Championship), auth=MEMBER)
def count_race(request: HttpRequest, slug: str, id: int, race_id: int, body: schemas.Worth) -> Any:
    """Make a race count toward the championship, whether or not it has been run."""
    stored = read_championship(request, slug, id)
    legs = {_race(stored.club, race_id): body.double}
    return _save(request, stored.club, championship=stored, values={}, legs=legs)


@router.delete(LEG, response=writes(schemas.Championship), auth=MEMBER)
def drop_race(request: HttpRequest, slug: str, id: int, race_id: int) -> Any:
    stored = read_championship(request, slug, id)
    return _save(
        request, stored.club, championship=stored, values={}, legs={_race(stored.club, race_id): None}
    )


@router.post(ONE + "/heats", response=writes(clubs.Race, 201), auth=MEMBER)
def add_heats(request: HttpRequest, slug: str, id: int, body: schemas.Heats) -> Status[Any]:
    """Make balanced heats, and a final that counts double. Gives the final."""
    club = (stored := read_championship(request, slug, id)).club
    final = heats.add_heats(
        actor=actor_of(request),
        championship=stored,
        horses=[referred(records.subjects(club, "horse"), pk, "horse") for pk in body.horses],
        system=body.final.system,
        heats=body.heats,
        first=body.first,
        card=referred(club.cards.all(), body.card, "card"),
        final_card=referred(club.cards.all(), body.final_card or body.card, "card"),
        values=body.final.model_dump(exclude_unset=True, exclude={"system"}),
    )
    return Status(201, final)


@router.get(QUALIFYING, response=reads(schemas.Qualifying))
def read_qualifying(request: HttpRequest, slug: str, id: int) -> dict[str, Any]:
    """What must happen before the race's field is known. Both lists are empty once it is."""
    race = _race(club_of(request, slug), id)
    if race.game_id or not (field := field_for(race)):
        return {"awaited": [], "ties": []}
    return {
        "awaited": [{"id": heat.pk, "name": str(heat)} for heat in field.awaited],
        "ties": [choice._asdict() for choice in field.choices],
    }


@router.put(QUALIFYING, response=writes(schemas.Qualifying), auth=MEMBER)
def take_field(request: HttpRequest, slug: str, id: int, body: schemas.Source) -> dict[str, Any]:
    """Fill a race from the first so many of each of some earlier races, or of a championship's standings."""
    club = club_of(request, slug)
    qualifying.take_field(
        actor=actor_of(request),
        race=_race(club, id),
        first=body.first,
        heats=[referred(club.races.all(), pk, "race") for pk in body.races],
        standings=referred(club.championships.all(), body.standings, "championship")
        if body.standings
        else None,
    )
    return read_qualifying(request, slug, id)
