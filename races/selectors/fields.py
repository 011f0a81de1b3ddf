"""Reads of a race's field."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from django.shortcuts import get_object_or_404

from dice.rules import NAME_LENGTH, name_key
from live.models import Game
from races.models import Entry, Race
from races.selectors import cards
from races.systems import RACING_SYSTEMS
from stables.models import Horse, Rider


def field_of(race: Race) -> list[Entry]:
    return list(cards.entries(race.entries.all()).order_by(*Entry._meta.ordering or ()))


def runners(entries: Sequence[Entry]) -> list[Entry]:
    """Those that hold a place in the field."""
    return [entry for entry in entries if entry.approved is not None and not entry.scratched]


def closed_to_owners(race: Race) -> str | None:
    """Why only a host can add a horse to it, if so."""
    if hasattr(race, "qualifying"):
        return "A horse must qualify for this race."
    return "The runners of this heat were drawn. Only a host can add one." if race.heat == "drawn" else None


def lacks_rider(race: Race, entry: Entry) -> bool:
    return bool(RACING_SYSTEMS[race.system].rider_figures) and not (entry.rider_id or entry.scratched)


def objection(race: Race, entry: Entry, injuries: int) -> str | None:
    """Why this horse and rider cannot run in this race, if they cannot."""
    system, horse, rider = RACING_SYSTEMS[race.system], entry.horse, entry.rider
    if cause := horse.unfit(injuries):
        return f"{horse} {cause}."
    race_class = system.race_class(race.options)
    if race_class == ("ne" if horse.equine else "equine"):
        return (
            f"{horse} is equine, so cannot run in a non-equine race."
            if horse.equine
            else f"{horse} is not equine, so cannot run in an equine race."
        )
    if system.rider_figures and rider is None:
        return f"{horse} needs a rider for this race. Add one to {horse.stable} if none is free."
    if rider and rider.retired:
        return f"{rider} is retired."
    for who, needed in ((horse, system.horse_figures), (rider, system.rider_figures)):
        if who and (missing := [name for name in needed.values() if getattr(who, name) is None]):
            labels = ", ".join(str(who._meta.get_field(name).verbose_name) for name in missing)  # type: ignore[union-attr]
            return f"The {who.kind} {who} has no {labels} yet, which this race needs. Add that on the {who.kind}’s page."
    return None


def accepted_without_a_host(race: Race, entry: Entry) -> dict[str, Any] | None:
    """The figures that need no host: the race reads none that an owner types, or a host has accepted these before."""
    system, figures = RACING_SYSTEMS[race.system], entry.figures
    if not (system.rider_figures or system.horse_figures.keys() - {"bonus"}):  # A bonus is a host's already.
        return {"horse": {name: figures["horse"][name] for name in ("stable_id", "equine")}, "rider": {}}
    earlier = Entry.objects.filter(
        horse=entry.horse, rider=entry.rider, race__system=race.system, scratched=False
    )
    return figures if earlier.filter(approved=figures).exists() else None


def fit_rider(race: Race, horse: Horse, *, rides: Mapping[Rider | None, int] | None = None) -> Rider | None:
    """One of its stable's riders who is free and fit, if the race needs one: whoever has had fewest `rides`."""
    if not RACING_SYSTEMS[race.system].rider_figures:
        return None
    free = sorted(
        cards.free_riders(race, [horse])[horse.stable_id], key=lambda one: (rides or {}).get(one, 0)
    )
    fit = (rider for rider in free if not objection(race, Entry(horse=horse, rider=rider), 0))
    return next(fit, free[0] if free else None)


def entry_figures(race: Race, entries: Sequence[Entry]) -> list[dict[str, Any]]:
    """The entries as the rules take them. Horses that share a name are told apart by their stables."""
    system = RACING_SYSTEMS[race.system]
    known = {info.alias or name for name, info in system.rules.entry.model_fields.items()}
    namesakes = Counter(entry.horse.name_key for entry in entries)
    names = [
        f"{entry.horse} ({entry.horse.stable.name[: NAME_LENGTH - len(entry.horse.name) - 7]})"
        if namesakes[entry.horse.name_key] > 1
        else entry.horse.name
        for entry in entries
    ]
    keys = [name_key(name) for name in names]
    return [
        {
            "name": name if keys.index(name_key(name)) == at else f"{name} {at + 1}",
            **{key: getattr(entry.horse, field) for key, field in system.horse_figures.items()},
            **{key: getattr(entry.rider, field, None) for key, field in system.rider_figures.items()},
            **{key: getattr(entry, key) for key in ("modifier", "injuries") if key in known},
        }
        for at, (name, entry) in enumerate(zip(names, entries, strict=True))
    ]


def quick_race_or_404(game_id: str) -> Game:
    return get_object_or_404(Game, pk=game_id, system__in=RACING_SYSTEMS, club=None)
