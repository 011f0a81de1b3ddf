"""Putting on a card and its races."""

from collections.abc import Mapping
from datetime import timedelta
from typing import Any
from zoneinfo import ZoneInfo

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from clubs.access import Actor, lock, require
from clubs.models import Club, Role
from dice.errors import Refused
from dice.rules import name_key, parse
from live.models import Room
from live.services import rooms
from races.models import Card, Championship, Qualifying, Race
from races.rules.house import only
from races.services import qualifying, standings
from races.services.unstarted import not_started
from races.systems import RACING_SYSTEMS

MOST_RACES = 30
CONDITIONS = ("number", "name", "name_key", "grade", "purse", "system", "options", "sealed", "counts")


@transaction.atomic
def save_card(*, actor: Actor, club: Club, card: Card | None = None, values: Mapping[str, Any]) -> Card:
    require(actor, club.pk, Role.HOST)
    lock(club.pk)
    card = club.cards.get(pk=card.pk) if card else Card(club=club, room=rooms.open_room(club=club))
    rooms.changed(card.room_id)
    if values.get("automatic", card.automatic) != card.automatic:
        card.copies_automatic = values["automatic"]
    for name, value in values.items():
        setattr(card, name, value)
    card.full_clean()
    card.save()
    qualifying.require_heats_first(card)
    return card


@transaction.atomic
def copy_card(*, actor: Actor, card: Card) -> Card:
    """The same races with no entries, on the next same weekday and hour that is still to come."""
    post_time = card.post_time.astimezone(ZoneInfo(card.time_zone))
    post_time += timedelta(weeks=max((timezone.now() - post_time).days // 7, 1))
    while post_time <= timezone.now():  # By the wall clock, on which a week is not always 168 hours.
        post_time += timedelta(weeks=1)
    copy = save_card(
        actor=actor,
        club=card.club,
        values={
            "name": card.name,
            "post_time": post_time,
            "time_zone": card.time_zone,
            "automatic": card.automatic or card.copies_automatic,
            "round_seconds": card.round_seconds,
            "gap_seconds": card.gap_seconds,
        },
    )
    Room.objects.filter(pk=copy.room_id).update(
        betting_seconds=card.room.betting_seconds, scenery=card.room.scenery
    )
    Race.objects.bulk_create(
        Race(club=card.club, card=copy, **race | {"heat": race["heat"] and "open"})
        for race in card.races.values(*CONDITIONS, "heat")
    )
    copies = {race.number: race for race in copy.races.all()}
    for final in Qualifying.objects.filter(race__card=card, standings=None):
        if all(heat.card_id == card.pk for heat in final.heats.all()):
            heats = [copies[heat.number] for heat in final.heats.all()]
            Qualifying.objects.create(race=copies[final.race.number], first=final.first).heats.set(heats)
    return copy


@transaction.atomic
def delete_card(*, actor: Actor, card: Card) -> None:
    require(actor, card.club_id, Role.HOST)
    for race in card.races.all():
        delete_race(actor=actor, race=race)
    card.delete()
    card.room.delete()


@transaction.atomic
def save_race(*, actor: Actor, race: Race, values: Mapping[str, Any]) -> Race:
    """Change a race's conditions, or add an unsaved one to the end of its card.

    A new race takes the club's house rules for any options that it does not name.
    """
    require(actor, race.club_id, Role.HOST)
    house_rules = {}
    if race.pk:
        race = not_started(race)
    else:
        club = lock(race.club_id)
        house_rules = club.house_rules
        if not club.plays(race.system):
            raise Refused(
                f"{race.club} does not play that system. A steward can add it in the club's settings."
            )
        rooms.changed(race.card.room_id)
        race.number = race.card.races.count() + 1
        if race.number > MOST_RACES:
            raise Refused(f"A race night has at most {MOST_RACES} races.")
    for name, value in values.items():
        setattr(race, name, value)
    system = RACING_SYSTEMS[race.system]
    options = parse(system.rules.options, only(system.house_options, house_rules) | race.options, "Options")
    race.options, race.name_key, race.purse = (
        options.model_dump(mode="json"),
        name_key(race.name),
        race.purse or 0,
    )
    if system.race_class(race.options) == "stakes" and not race.name:
        raise Refused("A stakes race needs a name, under which its winners are remembered.", field="name")
    race.full_clean()
    race.save()
    standings.refill_all(Q(pk=race.pk))  # It may now have room for a tie.
    return race


@transaction.atomic
def delete_race(*, actor: Actor, race: Race) -> None:
    require(actor, race.club_id, Role.HOST)
    race = not_started(race)
    if race.abandoned.exists():
        raise Refused(f"{race} was started and abandoned, which stays on show.")
    fed = list(race.feeds.values_list("race", flat=True))
    counted_toward = list(Championship.objects.filter(legs__race=race))
    race.delete()
    standings.refill_all(Q(pk__in=fed))
    Qualifying.objects.filter(race__in=fed, heats=None).delete()
    for championship in counted_toward:
        standings.settle_short_of_a_race(championship)
    _renumber(list(race.card.races.all()))


@transaction.atomic
def move_race_up(*, actor: Actor, race: Race) -> None:
    require(actor, race.club_id, Role.HOST)
    race = not_started(race)
    races = list(race.card.races.all())
    at = races.index(race)
    if at == 0 or races[at - 1].game_id:
        raise Refused(f"{race} is already the first race still to run.")
    races[at - 1 : at + 1] = races[at], races[at - 1]
    _renumber(races)
    qualifying.require_heats_first(race.card)


def _renumber(races: list[Race]) -> None:
    for number, race in enumerate(races, 1):
        race.number = number
    Race.objects.bulk_update(races, ["number"])
