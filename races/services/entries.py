"""Making up a race's field: entering, accepting, scratching, posts and house horses."""

from collections.abc import Mapping, Sequence
from itertools import count

from django.db import transaction
from django.db.models import QuerySet

from clubs.access import OPERATOR, Actor, lock, require, role_of
from clubs.models import Role
from dice.errors import Refused
from races.models import Card, Entry, Race
from races.names import LOT, horse_names, rider_name
from races.selectors import cards
from races.selectors.fields import (
    accepted_without_a_host,
    closed_to_owners,
    field_of,
    lacks_rider,
    objection,
    runners,
)
from races.services.qualifying import refill
from races.services.unstarted import not_started
from races.systems import RACING_SYSTEMS
from stables import access
from stables.models import Horse, Rider, Stable
from stables.names import search_key
from stables.services import stables
from stables.services.horses import save_horse, save_rider

HOUSE = {"name": "The Rivals", "silk": "grey", "pattern": "sash", "trim": "gold", "cap": "gold"}


@transaction.atomic
def enter(*, actor: Actor, race: Race, horse: Horse, rider: Rider | None = None) -> Entry:
    """An owner's entry may have to wait for a host. A host may enter any horse, and it is accepted at once.

    A horse that is in the race with no rider is given this one.
    """
    lock(race.club_id)
    horse = Horse.objects.get(pk=horse.pk, club=race.club)
    rider = rider and Rider.objects.get(pk=rider.pk)
    hosting = role_of(actor, race.club_id) >= Role.HOST
    if not hosting:
        access.require_keeper(actor, horse.stable)
    race = not_started(race)
    entry = race.entries.filter(horse=horse).first() or Entry(race=race)
    if not (entry.pk and rider and lacks_rider(race, entry)):
        _require_place(race, entry, horse, hosting=hosting)
    if rider and rider.stable_id != horse.stable_id and not (hosting and rider.club_id == race.club_id):
        raise Refused(f"{rider} does not ride for {horse.stable}.")
    if rider and race.entries.filter(rider=rider, scratched=False).exists():
        raise Refused(f"{rider} already has a ride in {race}.")
    entry.horse, entry.rider, entry.scratched, entry.approved = horse, rider, False, None
    if cause := objection(race, entry, horse.injuries.filter(healed_at=None).count()):
        raise Refused(cause)
    if not (hosting or race.club.approves_entries):
        entry.approved = accepted_without_a_host(race, entry)
    entry.save()
    if hosting:
        refill(race)  # One that comes back takes its place again.
        accept(actor=actor, race=race, seen={entry.pk: entry.fingerprint})
    return entry


def _in_its_heats(race: Race) -> QuerySet[Entry]:
    """If the race is a heat, the entries in all the heats of its final."""
    entries = Entry.objects.filter(race__feeds__heats=race, scratched=False).exclude(race__heat="")
    return entries if race.heat else entries.none()


def _require_place(race: Race, entry: Entry, horse: Horse, *, hosting: bool) -> None:
    if not (hosting or race.card.entries_open):
        raise Refused("Entries for this race night are closed.")
    if not hosting and (cause := closed_to_owners(race)):
        raise Refused(cause)
    if entry.pk and not (entry.scratched and hosting):
        raise Refused(f"{horse} {'was removed from' if entry.scratched else 'is already entered in'} {race}.")
    if other := _in_its_heats(race).filter(horse=horse).first():
        raise Refused(f"{horse} is in {other.race}, and a horse runs in one heat.")
    # An owner's entry holds a stall while it awaits the host, so of two who want the last, one is told at once.
    stalls = RACING_SYSTEMS[race.system].field_size(race.options)[1]
    if not hosting and race.entries.filter(scratched=False).count() >= stalls:
        raise Refused(f"{race} is full: it takes {stalls} runners, and entries that await approval count.")


@transaction.atomic
def withdraw(*, actor: Actor, entry: Entry) -> None:
    lock(entry.race.club_id)
    if not (hosting := role_of(actor, entry.race.club_id) >= Role.HOST):
        access.require_keeper(actor, entry.horse.stable)
    race = not_started(entry.race)
    if not hosting:
        if not race.card.entries_open:
            raise Refused("Entries are closed. Ask a host to remove the horse.")
        if race.entries.filter(pk=entry.pk, scratched=True).exists():
            raise Refused(f"{entry.horse} has been removed.")
    entry.delete()
    refill(race)


@transaction.atomic
def accept(*, actor: Actor, race: Race, seen: Mapping[int, str]) -> None:
    """Accept entries, given by id with the fingerprint of the figures that the host saw."""
    require(actor, race.club_id, Role.HOST)
    race = not_started(race)
    entries = field_of(race)
    for entry in entries:
        if entry.pk in seen and not entry.scratched:
            if entry.fingerprint != seen[entry.pk]:
                raise Refused(f"The stats of {entry.horse} have changed since you saw them. Look again.")
            entry.approved = entry.figures
            entry.save(update_fields=["approved"])
    most = RACING_SYSTEMS[race.system].field_size(race.options)[1]
    if len(runners(entries)) > most:
        raise Refused(
            f"{race} has room for {most}, and that would make {len(runners(entries))}. Remove one first."
        )


@transaction.atomic
def accept_on_card(*, actor: Actor, card: Card, seen: Mapping[int, str]) -> None:
    """Accept entries in any of a card's races: all of them, or none."""
    require(actor, card.club_id, Role.HOST)
    theirs = Entry.objects.filter(race__card=card).values_list("pk", "race")
    for race in card.races.filter(pk__in={race_id for pk, race_id in theirs if pk in seen}):
        accept(actor=actor, race=race, seen=seen)


@transaction.atomic
def scratch(*, actor: Actor, entry: Entry) -> None:
    require(actor, entry.race.club_id, Role.HOST)
    race = not_started(entry.race)
    race.entries.filter(pk=entry.pk).update(scratched=True, post=None)
    refill(race)


def in_post_order(entries: Sequence[Entry]) -> list[Entry]:
    """Those with posts keep their order and, as nearly as may be, their numbers. The rest are drawn by lot."""
    drawn = [entry for entry in entries if entry.post is None]
    LOT.shuffle(drawn)
    taken = {entry.post for entry in entries}
    for entry, post in zip(drawn, (post for post in count(1) if post not in taken), strict=False):
        entry.post = post
    ordered = sorted(entries, key=lambda entry: entry.post or 0)
    for post, entry in enumerate(ordered, 1):
        entry.post = post
    return ordered


@transaction.atomic
def draw_posts(*, actor: Actor, race: Race) -> None:
    require(actor, race.club_id, Role.HOST)
    field = runners(field_of(not_started(race)))
    for entry in field:
        entry.post = None
    Entry.objects.bulk_update(in_post_order(field), ["post"])


@transaction.atomic
def set_posts(
    *, actor: Actor, race: Race, posts: Mapping[int, int | None], modifiers: Mapping[int, int]
) -> None:
    """Set posts and modifiers by hand, each given by its entry's id."""
    require(actor, race.club_id, Role.HOST)
    field = runners(field_of(not_started(race)))
    for entry in field:
        entry.post, entry.modifier = posts.get(entry.pk, entry.post), modifiers.get(entry.pk, entry.modifier)
        entry.clean_fields(exclude=["race", "horse", "rider", "stable"])
    numbers = [entry.post for entry in field if entry.post is not None]
    for post in numbers:
        if numbers.count(post) > 1 or not 1 <= post <= len(field):
            raise Refused(f"Lane {post} cannot be used: each of 1 to {len(field)} goes to one runner.")
    Entry.objects.bulk_update(field, ["post", "modifier"])


@transaction.atomic
def fill(*, actor: Actor, race: Race) -> None:
    """Bring a short field up to its least size with house horses, or add one to a field that has room."""
    require(actor, race.club_id, Role.HOST)
    race = not_started(race)
    system, entries = RACING_SYSTEMS[race.system], field_of(race)
    house = stables.club_stable(race.club, "house", HOUSE)
    equine = system.race_class(race.options) != "ne"
    busy = Entry.objects.filter(race__club=race.club, race__game__status="open").values("horse")
    horses = list(
        house.horses.exclude(entries__race=race)
        .exclude(pk__in=busy)
        .exclude(pk__in=_in_its_heats(race).values("horse"))
        .exclude(injuries__healed_at=None, injuries__isnull=False)[:100]
    )
    riders = list(house.riders.filter(retired=False).exclude(entries__race=race)[:40])
    LOT.shuffle(horses)
    horses = [horse for horse in horses if horse.equine == equine and not horse.unfit(0)]
    for _ in range(max(system.field_size(race.options)[0] - len(runners(entries)), 1)):
        horse = horses.pop() if horses else _house_horse(house, equine=equine)
        rider = (riders.pop() if riders else _house_rider(house)) if system.rider_figures else None
        enter(actor=actor, race=race, horse=horse, rider=rider)


@transaction.atomic
def fill_card(*, actor: Actor, card: Card) -> None:
    require(actor, card.club_id, Role.HOST)
    lock(card.club_id)
    for race in cards.short_fields(cards.programme(card)):
        fill(actor=actor, race=race)


def _rolled_up(part: str) -> dict[str, object]:
    """Random values for every figure that some system reads from a horse, or from a rider."""
    return {
        name: rolled[key]
        for system in RACING_SYSTEMS.values()
        for rolled in [system.roll_up(LOT)]
        for key, name in getattr(system, part).items()
        if key in rolled and key != "bonus"
    }


def _house_horse(house: Stable, *, equine: bool) -> Horse:
    names = horse_names(LOT, 20)
    taken = set(
        Horse.objects.filter(club=house.club, name_key__in=map(search_key, names)).values_list(
            "name", flat=True
        )
    )
    values = {
        "name": next((name for name in names if name not in taken), f"{names[0]} II"),
        "species": ""
        if equine
        else LOT.choice(["wolf", "dragon", "ostrich", "tiger", "ram", "camel", "boar", "lizard"]),
        **_rolled_up("horse_figures"),
    }
    return save_horse(actor=OPERATOR, horse=Horse(club=house.club, stable=house), values=values)


def _house_rider(house: Stable) -> Rider:
    values = {"name": rider_name(house.riders.count()), **_rolled_up("rider_figures")}
    return save_rider(actor=OPERATOR, rider=Rider(club=house.club, stable=house), values=values)
