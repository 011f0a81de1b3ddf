"""A club's cards, races, entries and results."""

from typing import Any, Literal

from django.db.models import Q
from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from ninja import Query, Router, Status

from dice.errors import Refused
from homestretch.clubapi import schemas
from homestretch.clubapi.calls import MEMBER, READER, Paging, caller, club_of, reads, referred, writes
from homestretch.clubapi.schemas import Page
from live.api import State, state_of
from races.cards import entries, running, selectors
from races.models import Entry, Race
from stables import selectors as records
from stables.models import Result

router = Router(tags=["cards"], auth=READER)

RACE = "/{slug}/races/{int:id}"
ENTRY = RACE + "/entries/{int:entry_id}"


def _race(request: HttpRequest, slug: str, pk: int) -> Race:
    return get_object_or_404(selectors.races(), club=club_of(request, slug), pk=pk)


def _entry(race: Race, pk: int) -> Entry:
    return get_object_or_404(race.entries.select_related("horse", "rider"), pk=pk)


@router.get("/{slug}/cards", response=reads(Page[schemas.Card]))
def list_cards(
    request: HttpRequest, slug: str, paging: Query[Paging], upcoming: bool = False
) -> dict[str, Any]:
    """Latest first. With `upcoming`, those with racing to come, soonest first."""
    club = club_of(request, slug)
    if upcoming:
        return paging.of(selectors.upcoming(Q(club=club)).order_by("post_time", "pk"))
    return paging.of(club.cards.order_by("-post_time", "-pk"))


@router.get("/{slug}/cards/{int:id}", response=reads(schemas.Card))
def read_card(request: HttpRequest, slug: str, id: int) -> Any:
    return get_object_or_404(club_of(request, slug).cards, pk=id)


@router.get("/{slug}/cards/{int:id}/races", response=reads(Page[schemas.Race]))
def list_programme(request: HttpRequest, slug: str, id: int, paging: Query[Paging]) -> dict[str, Any]:
    """A card's races, in running order."""
    return paging.of(selectors.races().filter(card=read_card(request, slug, id)))


@router.get("/{slug}/races", response=reads(Page[schemas.Race]))
def list_races(
    request: HttpRequest, slug: str, paging: Query[Paging], status: Literal["finished", "live"] = "finished"
) -> dict[str, Any]:
    """The races that have finished, void ones too, or those that are running. Newest first."""
    club = club_of(request, slug)
    return paging.of(selectors.live(Q(club=club)) if status == "live" else selectors.finished(club))


@router.get(RACE, response=reads(schemas.Race))
def read_race(request: HttpRequest, slug: str, id: int) -> Race:
    return _race(request, slug, id)


@router.get(RACE + "/results", response=reads(Page[schemas.Result]))
def list_results(request: HttpRequest, slug: str, id: int, paging: Query[Paging]) -> dict[str, Any]:
    """In finishing order. There are none until the race has finished."""
    game_id = _race(request, slug, id).game_id
    return paging.of(records.finish_of(game_id) if game_id else Result.objects.none())


@router.get(RACE + "/entries", response=reads(Page[schemas.Entry]))
def list_entries(request: HttpRequest, slug: str, id: int, paging: Query[Paging]) -> dict[str, Any]:
    return paging.of(_race(request, slug, id).entries.select_related("horse", "rider"))


@router.post(RACE + "/entries", response=writes(schemas.Entry, 201), auth=MEMBER)
def enter(request: HttpRequest, slug: str, id: int, body: schemas.NewEntry) -> Status[Any]:
    """An owner's entry awaits a host. A host's is accepted at once."""
    race = _race(request, slug, id)
    horse = referred(records.subjects(race.club, "horse"), body.horse, "horse")
    rider = referred(records.subjects(race.club, "rider"), body.rider, "rider") if body.rider else None
    entry = entries.enter(by=caller(request), race=race, horse=horse, rider=rider)
    return Status(201, _entry(race, entry.pk))


@router.post(ENTRY + "/withdraw", response=writes(None, 204), auth=MEMBER)
def withdraw(request: HttpRequest, slug: str, id: int, entry_id: int) -> Status[None]:
    entries.withdraw(by=caller(request), entry=_entry(_race(request, slug, id), entry_id))
    return Status(204, None)


@router.post(ENTRY + "/accept", response=writes(schemas.Entry), auth=MEMBER)
def accept(request: HttpRequest, slug: str, id: int, entry_id: int, body: schemas.Acceptance) -> Entry:
    """Accept the figures that you read, named by their fingerprint."""
    race = _race(request, slug, id)
    entries.accept(by=caller(request), race=race, seen={entry_id: body.fingerprint})
    if (entry := _entry(race, entry_id)).scratched:
        raise Refused(f"{entry.horse} has been scratched. Enter it again to let it run.")
    return entry


@router.post(ENTRY + "/scratch", response=writes(schemas.Entry), auth=MEMBER)
def scratch(request: HttpRequest, slug: str, id: int, entry_id: int) -> Entry:
    race = _race(request, slug, id)
    entries.scratch(by=caller(request), entry=_entry(race, entry_id))
    return _entry(race, entry_id)


@router.post(RACE + "/start", response=writes(State), auth=MEMBER)
def start(request: HttpRequest, slug: str, id: int) -> Status[Any]:
    """Send the accepted runners off. Play the game with the calls under /races and the same token."""
    return state_of(running.start(by=caller(request), race=_race(request, slug, id)))
