"""A club's cards, races, entries and results."""

from typing import Any, Literal

from django.db import transaction
from django.db.models import Q
from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from ninja import Query, Router, Status

from api.access import MEMBER, READER, actor_of, club_of, referred
from api.games import state_of
from api.schemas import clubs
from api.schemas.clubs import Page
from api.schemas.common import Paging, reads, writes
from api.schemas.games import State
from api.schemas.programme import CardChanges, NewCard, NewRace, RaceChanges
from dice.errors import Refused
from races.models import Card, Entry, Race
from races.selectors import cards
from races.services import automatic_cards, entries, programme, running
from stables.models import Result
from stables.selectors import records

router = Router(tags=["cards"], auth=READER)

RACE = "/{slug}/races/{int:id}"
ENTRY = RACE + "/entries/{int:entry_id}"


def _race(request: HttpRequest, slug: str, pk: int) -> Race:
    return get_object_or_404(cards.races(), club=club_of(request, slug), pk=pk)


def _entry(race: Race, pk: int) -> Entry:
    return get_object_or_404(race.entries.select_related("horse", "rider"), pk=pk)


def _refuse_empty_start(card: Card) -> None:
    """After a save, which this undoes."""
    if card.automatic and cards.would_start_empty(card, card.post_time):
        raise Refused(
            "post_time: That time has passed, so the card would try to run itself at once, with no runners. "
            "Give a later one, or set `automatic` when its races are ready."
        )


@router.get("/{slug}/cards", response=reads(Page[clubs.Card]))
def list_cards(
    request: HttpRequest, slug: str, paging: Query[Paging], upcoming: bool = False
) -> dict[str, Any]:
    """Latest first. With `upcoming`, those with racing to come, soonest first."""
    club = club_of(request, slug)
    if upcoming:
        return paging.of(cards.upcoming(Q(club=club)).order_by("post_time", "pk"))
    return paging.of(club.cards.order_by("-post_time", "-pk"))


@router.get("/{slug}/cards/{int:id}", response=reads(clubs.Card))
def read_card(request: HttpRequest, slug: str, id: int) -> Any:
    return get_object_or_404(club_of(request, slug).cards, pk=id)


@router.post("/{slug}/cards", response=writes(clubs.Card, 201), auth=MEMBER)
def add_card(request: HttpRequest, slug: str, body: NewCard) -> Status[Any]:
    """Schedule a race night. It has no races until you add them."""
    club = club_of(request, slug)
    values = {"time_zone": club.time_zone} | body.model_dump(exclude_unset=True)
    with transaction.atomic():
        card = programme.save_card(actor=actor_of(request), club=club, values=values)
        _refuse_empty_start(card)
    return Status(201, card)


@router.patch("/{slug}/cards/{int:id}", response=writes(clubs.Card), auth=MEMBER)
def change_card(request: HttpRequest, slug: str, id: int, body: CardChanges) -> Card:
    card, values = read_card(request, slug, id), body.model_dump(exclude_unset=True)
    with transaction.atomic():
        saved = automatic_cards.edit(actor=actor_of(request), card=card, values=values)
        _refuse_empty_start(saved)
    saved.refresh_from_db()
    return saved


@router.delete("/{slug}/cards/{int:id}", response=writes(None, 204), auth=MEMBER)
def delete_card(request: HttpRequest, slug: str, id: int) -> Status[None]:
    """With its races and their entries, unless one of them has started."""
    programme.delete_card(actor=actor_of(request), card=read_card(request, slug, id))
    return Status(204, None)


@router.post("/{slug}/cards/{int:id}/races", response=writes(clubs.Race, 201), auth=MEMBER)
def add_race(request: HttpRequest, slug: str, id: int, body: NewRace) -> Status[Any]:
    """Add a race to the end of a card."""
    card, values = read_card(request, slug, id), body.model_dump(exclude_unset=True)
    race = Race(club=card.club, card=card, system=body.system)
    return Status(201, programme.save_race(actor=actor_of(request), race=race, values=values))


@router.get("/{slug}/cards/{int:id}/races", response=reads(Page[clubs.Race]))
def list_programme(request: HttpRequest, slug: str, id: int, paging: Query[Paging]) -> dict[str, Any]:
    """A card's races, in running order."""
    return paging.of(cards.races().filter(card=read_card(request, slug, id)))


@router.get("/{slug}/races", response=reads(Page[clubs.Race]))
def list_races(
    request: HttpRequest, slug: str, paging: Query[Paging], status: Literal["finished", "live"] = "finished"
) -> dict[str, Any]:
    """The races that have finished, void ones too, or those that are running. Newest first."""
    club = club_of(request, slug)
    return paging.of(cards.live(Q(club=club)) if status == "live" else cards.finished(club))


@router.get(RACE, response=reads(clubs.Race))
def read_race(request: HttpRequest, slug: str, id: int) -> Race:
    return _race(request, slug, id)


@router.patch(RACE, response=writes(clubs.Race), auth=MEMBER)
def change_race(request: HttpRequest, slug: str, id: int, body: RaceChanges) -> Race:
    """Until it starts."""
    race, values = _race(request, slug, id), body.model_dump(exclude_unset=True)
    if "options" in values:
        values["options"] = race.options | body.options
    return programme.save_race(actor=actor_of(request), race=race, values=values)


@router.delete(RACE, response=writes(None, 204), auth=MEMBER)
def delete_race(request: HttpRequest, slug: str, id: int) -> Status[None]:
    """With its entries, until it starts. The races after it move up."""
    programme.delete_race(actor=actor_of(request), race=_race(request, slug, id))
    return Status(204, None)


@router.get(RACE + "/results", response=reads(Page[clubs.Result]))
def list_results(request: HttpRequest, slug: str, id: int, paging: Query[Paging]) -> dict[str, Any]:
    """In finishing order. There are none until the race has finished."""
    game_id = _race(request, slug, id).game_id
    return paging.of(records.finish_of(game_id) if game_id else Result.objects.none())


@router.get(RACE + "/entries", response=reads(Page[clubs.Entry]))
def list_entries(request: HttpRequest, slug: str, id: int, paging: Query[Paging]) -> dict[str, Any]:
    return paging.of(_race(request, slug, id).entries.select_related("horse", "rider"))


@router.post(RACE + "/entries", response=writes(clubs.Entry, 201), auth=MEMBER)
def enter(request: HttpRequest, slug: str, id: int, body: clubs.NewEntry) -> Status[Any]:
    """A host's entry is accepted at once. An owner's may have to wait for a host: see its `status`."""
    race = _race(request, slug, id)
    horse = referred(records.subjects(race.club, "horse"), body.horse, "horse")
    rider = referred(records.subjects(race.club, "rider"), body.rider, "rider") if body.rider else None
    entry = entries.enter(actor=actor_of(request), race=race, horse=horse, rider=rider)
    return Status(201, _entry(race, entry.pk))


@router.post(ENTRY + "/withdraw", response=writes(None, 204), auth=MEMBER)
def withdraw(request: HttpRequest, slug: str, id: int, entry_id: int) -> Status[None]:
    entries.withdraw(actor=actor_of(request), entry=_entry(_race(request, slug, id), entry_id))
    return Status(204, None)


@router.post(ENTRY + "/accept", response=writes(clubs.Entry), auth=MEMBER)
def accept(request: HttpRequest, slug: str, id: int, entry_id: int, body: clubs.Acceptance) -> Entry:
    """Accept the figures that you read, named by their fingerprint."""
    race = _race(request, slug, id)
    entries.accept(actor=actor_of(request), race=race, seen={entry_id: body.fingerprint})
    if (entry := _entry(race, entry_id)).scratched:
        raise Refused(f"{entry.horse} has been scratched. Enter it again to let it run.")
    return entry


@router.post(ENTRY + "/scratch", response=writes(clubs.Entry), auth=MEMBER)
def scratch(request: HttpRequest, slug: str, id: int, entry_id: int) -> Entry:
    race = _race(request, slug, id)
    entries.scratch(actor=actor_of(request), entry=_entry(race, entry_id))
    return _entry(race, entry_id)


@router.post(RACE + "/start", response=writes(State), auth=MEMBER)
def start(request: HttpRequest, slug: str, id: int) -> Status[Any]:
    """Send the accepted runners off. Play the game with the calls under /races and the same token."""
    return state_of(running.start(actor=actor_of(request), race=_race(request, slug, id)))
