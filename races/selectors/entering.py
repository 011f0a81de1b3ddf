"""What a member could enter on a card, and what a horse could be entered in."""

from typing import Any, NamedTuple

from django.db.models import Count, Q

from races.models import Card, Entry, Race
from races.selectors import fields, homes
from races.systems import RACING_SYSTEMS
from stables.models import Horse, Rider

MOST_HORSES = 25
MOST_RACES = 30


class Opening(NamedTuple):
    race: Race
    entered: list[Entry]
    candidates: list[tuple[Horse, Rider | None]]
    """Each fit horse, with the first of its stable's riders who is free and fit."""
    closed: str | None
    """Why it takes no more entries from owners."""


def open_races(card: Card) -> list[Race]:
    """Those that take entries and have a stall left."""
    races = (
        card.races.filter(game=None, qualifying=None)
        .exclude(heat="drawn")
        .annotate(taken=Count("entries", filter=Q(entries__scratched=False)))
    )
    return [
        race
        for race in (races.order_by("number") if card.entries_open else ())
        if race.taken < RACING_SYSTEMS[race.system].field_size(race.options)[1]
    ]


def openings(card: Card, owner_id: int) -> list[Opening]:
    """For each race that is still to run."""
    theirs = {"club": card.club_id, "stable__owner": owner_id, "retired": False}
    unhealed = Count("injuries", filter=Q(injuries__healed_at=None))
    ids = (
        Horse.objects.filter(**theirs, ancestor=False)
        .order_by("name_key")
        .values_list("pk", flat=True)[:MOST_HORSES]
    )
    horses: list[Any] = list(
        Horse.objects.filter(pk__in=list(ids))
        .select_related("stable")
        .annotate(hurt=unhealed)
        .order_by("name_key")
    )
    riders = list(Rider.objects.filter(**theirs).order_by("name_key")[:MOST_HORSES])
    entries = list(
        Entry.objects.filter(race__card=card, race__game=None, horse__stable__owner=owner_id).select_related(
            "horse", "rider", "race"
        )
    )
    taking = {race.pk for race in open_races(card)}

    def opening(race: Race) -> Opening:
        entered = [entry for entry in entries if entry.race_id == race.pk]
        riding = {entry.rider_id for entry in entered if not entry.scratched}
        candidates = []
        for horse in horses if race.pk in taking else ():
            free: list[Rider | None] = [
                one for one in riders if one.stable_id == horse.stable_id and one.pk not in riding
            ]
            options = free if RACING_SYSTEMS[race.system].rider_figures else [None]
            fit = [
                one
                for one in options
                if not fields.objection(race, Entry(horse=horse, rider=one), horse.hurt)
            ]
            if fit and all(entry.horse_id != horse.pk for entry in entered):
                candidates.append((horse, fit[0]))
        full = "It is full." if card.entries_open and race.pk not in taking else None
        return Opening(race, entered, candidates, fields.closed_to_owners(race) or full)

    return [opening(race) for race in card.races.filter(game=None).select_related("qualifying")]


class HorseOpening(NamedTuple):
    race: Race
    entry: Entry | None
    riders: list[Rider]
    """Those who could ride it, in a race that needs one."""
    objection: str | None


def openings_for(horse: Horse, injuries: int) -> list[HorseOpening]:
    """The club's next races, soonest first, each with the horse's entry or whatever stands in the way of one."""
    nights = homes.tonight_or_later(Q(club=horse.club_id)).values("pk")
    races = list(
        Race.objects.filter(card__in=nights, game=None)
        .select_related("card", "club", "qualifying")
        .order_by("card__post_time", "card", "number")[:MOST_RACES]
    )
    entries = list(Entry.objects.filter(race__in=races).select_related("rider"))
    riders = list(
        Rider.objects.filter(stable=horse.stable_id, retired=False).order_by("name_key")[:MOST_HORSES]
    )

    def opening(race: Race) -> HorseOpening:
        system, field = RACING_SYSTEMS[race.system], [entry for entry in entries if entry.race_id == race.pk]
        if own := next((entry for entry in field if entry.horse_id == horse.pk), None):
            own.horse, own.race = horse, race
            return HorseOpening(race, own, [], None)
        riding = [entry.rider_id for entry in field if not entry.scratched]
        if closed := fields.closed_to_owners(race):
            return HorseOpening(race, None, [], closed)
        if not race.card.entries_open:
            return HorseOpening(race, None, [], "Entries are closed.")
        if len(riding) >= system.field_size(race.options)[1]:
            return HorseOpening(race, None, [], "This race is full.")
        free: list[Rider | None] = [one for one in riders if system.rider_figures and one.pk not in riding]
        if system.rider_figures and riders and not free:
            return HorseOpening(race, None, [], "Every rider in the stable is already riding in this race.")
        causes = {
            one: fields.objection(race, Entry(horse=horse, rider=one), injuries) for one in free or [None]
        }
        fit = [one for one, cause in causes.items() if one and not cause]
        return HorseOpening(race, None, fit, next(iter(causes.values())) if all(causes.values()) else None)

    return [opening(race) for race in races]
