"""Starting a card's race, and starting it afresh."""

from collections.abc import Sequence
from typing import Any

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from clubs.access import Actor, lock, require
from clubs.models import Role
from dice.errors import Refused
from live.models import Game, Seat
from live.selectors.rooms import games_of
from live.services import rooms
from live.services.games import create
from races.models import Card, Entry, Race
from races.selectors.fields import entry_figures, field_of, lacks_rider, objection, runners
from races.selectors.qualifying import field_for
from races.services.entries import in_post_order
from races.services.qualifying import refill
from races.services.unstarted import not_started
from races.systems import RACING_SYSTEMS
from stables.selectors.records import form_and_streaks


def hold_card(card: Card) -> list[Game]:
    """Lock the card's latest game and any that are running, then its club: always in that order. Returns those games."""
    latest = games_of(card.room_id).values_list("pk", flat=True).first()
    theirs = Game.objects.filter(Q(pk=latest) | Q(status=Game.Status.OPEN), room=card.room_id)
    games = list(theirs.order_by("pk").select_for_update(no_key=True))
    lock(card.club_id)
    return games


@transaction.atomic
def start(*, actor: Actor, race: Race) -> Game:
    """Send the accepted runners to the gate, on the figures that they have now."""
    require(actor, race.club_id, Role.HOST)
    earlier = hold_card(race.card)
    return _start(not_started(race), earlier)


def _start(race: Race, earlier: Sequence[Game]) -> Game:
    """What the host has settled in the card's earlier races goes on in this one."""
    refill(race)
    if (qualified := field_for(race)) and qualified.hitch:
        raise Refused(qualified.hitch)
    system, field = RACING_SYSTEMS[race.system], in_post_order(runners(field_of(race)))
    for entry in field:
        if lacks_rider(race, entry):
            raise Refused(f"{entry.horse} needs a rider. Choose one on the race's page, or remove the horse.")
        if entry.status == "changed":
            raise Refused(f"{entry.horse} needs accepting again: {', '.join(entry.changes)}.")
        if cause := objection(race, entry, entry.injuries):  # type: ignore[attr-defined]
            raise Refused(f"{cause} Remove it to start without it.")
    if len(field) < (least := system.field_size(race.options)[0]):
        raise Refused(f"It needs at least {least} runners, and has {len(field)}. Rivals can fill it.")
    race.counted, race.started_under = system.counts(race, len(field)), race.rewards.model_dump()
    race.bonus_ceiling = race.club.bonus_ceiling
    horses = [entry.horse for entry in field]
    away = Entry.objects.filter(
        horse__in=horses, stable__isnull=False, race__counted=True, race__game__status=Game.Status.OPEN
    )
    if race.counted and (busy := away.select_related("horse", "race__card").first()):
        raise Refused(
            f"{busy.horse} is still running in {busy.race} ({busy.race.card}). Finish that race, or remove it here."
        )
    race.game = create(
        system=race.system,
        options=race.options,
        entries=entry_figures(race, field),
        sealed=race.sealed,
        looks=[_look(entry, *past) for entry, past in zip(field, form_and_streaks(horses), strict=True)],
        room=race.card.room,
        # The same key in each race, so that a rider's link lasts the evening.
        seats=[Seat(key=f"{horse.pk}-{horse.stable_id}", user_id=horse.stable.owner_id) for horse in horses],
        title=race.name or f"{race.card}, race {race.number}",
        club=race.club,
        speakers={key: kept for other in earlier for key, kept in other.speakers.items()},
        everyone_rolls=any(other.everyone_rolls for other in earlier),
        round_seconds=race.card.round_seconds if race.card.automatic else None,
        started_at=timezone.now(),
    )
    Card.objects.filter(pk=race.card_id).update(stalled="")
    race.save(update_fields=["game", "counted", "started_under", "bonus_ceiling"])
    for entry in field:
        entry.stable = entry.horse.stable
    Entry.objects.bulk_update(field, ["post", "stable"])
    return race.game


def _look(entry: Entry, form: Sequence[int | None], streak: int) -> dict[str, Any]:
    horse = entry.horse
    about = {
        "url": horse.get_absolute_url(),
        "stable": horse.stable.name,
        "rider": str(entry.rider or ""),
        "streak": streak,
        "form": form,
    }
    return {**horse.look, **about} | (
        {"picture": horse.picture_id} if horse.races_as_picture and horse.picture_id else {}
    )


@transaction.atomic
def reopen(*, actor: Actor, race: Race) -> None:
    """Put an abandoned race back on its card, to be started afresh."""
    require(actor, race.club_id, Role.HOST)
    lock(race.club_id)
    race.refresh_from_db()
    if race.game is None or race.status != "abandoned":
        raise Refused("Only an abandoned race can be run again.")
    race.abandoned.add(race.game)
    # A finish that was undone before the abandonment holds no place in history for the new running.
    race.game = race.finished_at = race.season = race.bonus_ceiling = None
    race.save(update_fields=["game", "finished_at", "season", "bonus_ceiling"])
    race.entries.update(stable=None)
    refill(race)
    rooms.changed(race.card.room_id)
