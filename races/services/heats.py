"""Heats and a final, made in one step from a list of horses."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from django.db import transaction

from clubs.access import Actor, lock, require
from clubs.models import Role
from dice.errors import Refused, counted
from races.models import Card, Championship, Race
from races.rules.championship import MOST_HEATS, balanced, stablemates_apart
from races.selectors import cards, fields
from races.services import entries, programme, qualifying
from races.services.championships import save_championship
from races.systems import RACING_SYSTEMS
from stables.models import Horse, Rider
from stables.selectors import records


@transaction.atomic
def add_heats(
    *,
    actor: Actor,
    championship: Championship,
    horses: Sequence[Horse],
    system: str,
    heats: int,
    first: int,
    card: Card,
    final_card: Card,
    values: Mapping[str, Any],
) -> Race:
    """Gives the final, which counts double. `values` are its own: the heats take its options and dice."""
    club = championship.club
    require(actor, club.pk, Role.HOST)
    lock(club.pk)
    if final_card != card and (final_card.post_time, final_card.pk) < (card.post_time, card.pk):
        raise Refused(
            f"{final_card} is before {card}, and the final must follow the heats.", field="final_card"
        )
    if waiting := Race.objects.filter(
        legs__championship=championship, game=None, qualifying__heats__isnull=False
    ).first():
        raise Refused(
            f"{championship} has heats already, and {waiting} is still to run. Run or delete that first."
        )
    if not 1 <= heats <= MOST_HEATS:
        raise Refused(f"There can be 1 to {MOST_HEATS} heats.", field="heats")

    def add(on: Card, **own: Any) -> Race:
        return programme.save_race(actor=actor, race=Race(club=club, card=on, system=system), values=own)

    shared = {name: values[name] for name in ("options", "sealed", "counts") if name in values}
    if shared.get("options", {}).get("class") == "stakes":  # Only the final wins a trophy.
        shared["options"] = {**shared["options"], "class": "open"}
    rounds = [add(card, name=f"{championship.name[:70]} heat {at + 1}", **shared) for at in range(heats)]
    Race.objects.filter(pk__in=[heat.pk for heat in rounds]).update(heat="drawn")
    final = add(final_card, **{**values, "name": values.get("name") or f"{championship.name[:70]} final"})
    drawn = _draw(rounds[0], _best_first(list(dict.fromkeys(horses)), system), heats)
    _check_sizes(rounds[0], final, [len(field) for field in drawn], first)
    rides: Counter[Rider | None] = Counter()  # Shared out, so that stablemates can meet in the final.
    for race, field in zip(rounds, drawn, strict=True):
        for horse in field:
            rides[rider := fields.fit_rider(race, horse, rides=rides)] += 1
            entries.enter(actor=actor, race=race, horse=horse, rider=rider)
    qualifying.take_field(actor=actor, race=final, first=first, heats=rounds)
    save_championship(
        actor=actor,
        club=club,
        championship=championship,
        values={} if championship.legs.exists() else {"complete": True},
        legs={**dict.fromkeys(rounds, False), final: True},
    )
    return final


def _draw(heat: Race, best_first: Sequence[Horse], heats: int) -> list[list[Horse]]:
    places = balanced(range(len(best_first)), heats)
    if needed := RACING_SYSTEMS[heat.system].rider_figures.values():
        ready = {
            stable: sum(all(getattr(rider, name) is not None for name in needed) for rider in riders)
            for stable, riders in cards.free_riders(heat, best_first).items()
        }
        for stable, count in Counter(horse.stable for horse in best_first).items():
            if count > heats * ready[stable.pk]:
                raise Refused(
                    f"Each horse needs a rider who has this game's stats. {stable} has {ready[stable.pk]}, "
                    f"for {counted(count, 'horse')} in {counted(heats, 'heat')}."
                )
        places = stablemates_apart(places, [horse.stable_id for horse in best_first], ready)
    return [[best_first[place] for place in field] for field in places]


def _best_first(horses: Sequence[Horse], system: str) -> list[Horse]:
    """By the figures that the race reads from a horse, and then by its record."""
    names = RACING_SYSTEMS[system].horse_figures.values()

    def strength(row: tuple[Horse, Any]) -> tuple[int, ...]:
        horse, record = row
        return sum(getattr(horse, name) or 0 for name in names), record.win_percent, record.wins

    return [horse for horse, _ in sorted(records.with_records(horses), key=strength, reverse=True)]


def _check_sizes(heat: Race, final: Race, sizes: Sequence[int], first: int) -> None:
    system = RACING_SYSTEMS[heat.system]
    least, most = system.field_size(heat.options)
    if min(sizes) < least or max(sizes) > most:
        size = min(sizes) if min(sizes) < least else max(sizes)
        raise Refused(
            f"{counted(sum(sizes), 'horse', 'horses')} in {counted(len(sizes), 'heat', 'heats')} makes a heat of {size}, "
            f"and this race takes {least} to {most}.",
            field="heats",
        )
    if first > min(sizes):
        raise Refused(f"The smallest heat has only {min(sizes)} horses to send through.", field="first")
    if first * len(sizes) < (least := system.field_size(final.options)[0]):
        raise Refused(
            f"That sends {first * len(sizes)} through, and the final needs at least {least}.", field="first"
        )
