"""Who has qualified for a race that takes its field from others."""

from collections.abc import Sequence
from typing import NamedTuple

from races.models import Entry, Qualifying, Race
from races.rules.championship import cut
from races.selectors import cards
from races.selectors.championships import OVER, Table, in_running_order
from races.systems import RACING_SYSTEMS
from stables.models import Horse, Result


class Choice(NamedTuple):
    source: str
    horses: Sequence[Horse]
    places: int


class Field(NamedTuple):
    qualifying: Qualifying
    sources: Sequence[Race]
    through: Sequence[int]
    withdrawn: set[int]
    choices: Sequence[Choice]
    unaccepted: Sequence[Horse]

    @property
    def awaited(self) -> list[Race]:
        return [race for race in self.sources if race.status not in OVER]

    @property
    def hitch(self) -> str:
        """Why the race cannot start yet, if it cannot."""
        for race in self.awaited:
            if race.status == "abandoned":
                return f"{race} was abandoned. Run it again, or take it out under “Who qualifies”."
        if awaited := self.awaited:
            return f"Its runners are not known until {awaited[0]} ({awaited[0].card}) has been run."
        for source, horses, _ in self.choices:
            names = " and ".join(map(str, horses))
            return f"{names} tied in {source}, and there is no room for all. A host must choose on the race's page."
        for horse in self.unaccepted:
            return f"{horse} has qualified, but with stats that no host has accepted. Accept it or remove it."
        return ""


def is_before(one: Race, other: Race) -> bool:
    return (one.card.post_time, one.card_id, one.number) < (other.card.post_time, other.card_id, other.number)


def field_for(race: Race) -> Field | None:
    qualifying = Qualifying.objects.filter(race=race).select_related("standings").first()
    if qualifying is None:
        return None
    orders: list[Sequence[tuple[int, int]] | None]
    if qualifying.standings:
        table = Table(qualifying.standings)
        sources = [leg for leg in table.races if is_before(leg, race)]
        known = all(leg.status in OVER for leg in sources)
        orders, names = (
            [[(one.rank, one.subject) for one in table.horses] if known else None],
            ["the standings"],
        )
    else:
        sources = list(in_running_order(cards.races().filter(feeds=qualifying)))
        orders = [_finish(heat) if heat.status in OVER else None for heat in sources]
        names = [str(heat) for heat in sources]
    sent = dict(qualifying.qualifiers.values_list("horse", "chosen"))
    scratched = dict(Entry.objects.filter(race=race).values_list("horse", "scratched"))
    running = {horse for horse, out in scratched.items() if not out}
    withdrawn = {*sent, *scratched} - running
    through, ties = cut(
        orders,
        qualifying.first,
        room=RACING_SYSTEMS[race.system].field_size(race.options)[1],
        withdrawn=withdrawn,
        chosen={horse for horse, chosen in sent.items() if chosen},
        entered=running - sent.keys(),
    )
    choices = [
        Choice(
            names[tie.source], list(Horse.objects.filter(pk__in=tie.horses).order_by("name_key")), tie.places
        )
        for tie in ties
    ]
    waiting = Entry.objects.filter(race=race, horse__in=through, approved__isnull=True, scratched=False)
    return Field(qualifying, sources, through, withdrawn, choices, [entry.horse for entry in waiting])


def _finish(race: Race) -> list[tuple[int, int]]:
    placed = Result.objects.filter(race_key=race.game_id, void_reason="", position__isnull=False)
    return list(placed.order_by("position", "pk").values_list("position", "horse"))  # type: ignore[arg-type]
