"""Keeping the field of a final in step with the races that feed it, until it starts."""

from collections.abc import Sequence
from typing import Any

from django.db import transaction
from django.db.models import Q

from clubs.access import Actor, require
from clubs.models import Role
from dice.errors import Refused
from live.services import rooms
from races.models import Card, Championship, Entry, Qualifying, Race
from races.selectors import cards, fields
from races.selectors.qualifying import field_for, is_before
from races.services.unstarted import not_started
from races.systems import RACING_SYSTEMS
from stables.models import Horse


def refill(race: Race) -> None:
    """Enter those that now qualify, and take out those that no longer do. The caller holds the club's lock."""
    if race.game_id or not (field := field_for(race)):
        return
    qualifiers = field.qualifying.qualifiers
    gone = list(
        qualifiers.exclude(horse__in=[*field.through, *field.withdrawn]).values_list("horse", flat=True)
    )
    race.entries.filter(horse__in=gone).delete()
    qualifiers.filter(horse__in=gone).delete()
    if RACING_SYSTEMS[race.system].rider_figures:  # One may have come free, or joined the stable.
        for entry in race.entries.filter(rider=None, scratched=False, horse__in=qualifiers.values("horse")):
            entry.rider = fields.fit_rider(race, entry.horse)
            entry.approved = _accepted_before(entry, field.sources)
            if entry.approved:  # Any other is chosen on the race's page, where a host sees the stats.
                entry.save()
    new = set(field.through) - set(race.entries.values_list("horse", flat=True))
    for horse in Horse.objects.filter(pk__in=new).order_by("pk"):
        _send_through(field.qualifying, race, horse, field.sources)
    rooms.changed(race.card.room_id)


def _send_through(
    qualifying: Qualifying, race: Race, horse: Horse, sources: Sequence[Race], *, chosen: bool = False
) -> None:
    """With the rider of its last race, if free. Stats that a host accepted for a heat stay accepted."""
    last = (
        Entry.objects.filter(race__in=sources, horse=horse)
        .exclude(stable=None)
        .order_by("race__finished_at")
        .last()
    )
    ridden = last and (RACING_SYSTEMS[race.system].rider_figures or last.race.system == race.system)
    entry = Entry(race=race, horse=horse, rider=last.rider if last and ridden else None)
    if race.entries.filter(rider=entry.rider, scratched=False).exists() or not entry.rider:
        entry.rider = fields.fit_rider(race, horse)
    entry.approved = _accepted_before(entry, sources)
    entry.save()
    qualifying.qualifiers.create(horse=horse, chosen=chosen)


def _accepted_before(entry: Entry, sources: Sequence[Race]) -> dict[str, Any] | None:
    """The horse and the rider may have been accepted in different races, if those read the same stats as this."""
    ran = Entry.objects.filter(race__in=sources, race__system=entry.race.system).exclude(stable=None)
    accepted = ran.order_by("race__finished_at").values_list("approved", flat=True)
    horse = accepted.filter(horse=entry.horse).last()
    rider = accepted.filter(rider=entry.rider).last() if entry.rider else {"rider": {}}
    if horse and rider:
        return {"horse": horse["horse"], "rider": rider["rider"]}
    return fields.accepted_without_a_host(entry.race, entry)


def require_heats_first(card: Card) -> None:
    """After a change to the card's time, or to the order of its races."""
    links = Qualifying.heats.through.objects.filter(
        Q(race__card=card) | Q(qualifying__race__card=card), race__game=None, qualifying__race__game=None
    )
    for link in links.select_related("race__card", "qualifying__race__card"):
        if not is_before(link.race, final := link.qualifying.race):
            raise Refused(
                f"{final} takes its runners from {link.race}, so it must come after that.", field="post_time"
            )


@transaction.atomic
def take_field(
    *, actor: Actor, race: Race, first: int, heats: Sequence[Race] = (), standings: Championship | None = None
) -> None:
    """With neither `heats` nor `standings`, the race takes entries again. Those who had qualified stay in it."""
    require(actor, race.club_id, Role.HOST)
    race = not_started(race)
    if not (heats or standings):
        Qualifying.objects.filter(race=race).delete()
        return
    if heats and standings:
        raise Refused("Take the runners from races or from the standings, not from both.", field="standings")
    for heat in cards.races().filter(pk__in=[heat.pk for heat in heats]):
        if not (is_before(heat, race) or heat.game_id):
            raise Refused(
                f"{heat} ({heat.card}) is not run before {race}, so it cannot feed it.", field="heats"
            )
    room, wanted = RACING_SYSTEMS[race.system].field_size(race.options)[1], first * (len(set(heats)) or 1)
    if wanted > room:
        raise Refused(
            f"That would send {wanted} horses through, and {race} has room for {room}.", field="first"
        )
    qualifying = Qualifying.objects.filter(race=race).first() or Qualifying(race=race)
    qualifying.first, qualifying.standings = first, standings
    qualifying.full_clean()
    qualifying.save()
    qualifying.heats.set(heats)
    refill(race)


@transaction.atomic
def choose(*, actor: Actor, race: Race, horse: Horse) -> None:
    """Send through one of the horses that are level at the cut."""
    require(actor, race.club_id, Role.HOST)
    race = not_started(race)
    field = field_for(race)
    if not (field and any(horse in choice.horses for choice in field.choices)):
        raise Refused(f"{horse} is not waiting for a place in {race}. Look at its runners again.")
    _send_through(field.qualifying, race, horse, field.sources, chosen=True)
    refill(race)
