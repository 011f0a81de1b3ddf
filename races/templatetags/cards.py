from typing import Any

from django import template
from django.db.models import Q, QuerySet
from django.utils import timezone

from clubs.models import Club
from races.models import Card, Course, Entry, Race
from races.rules.house import only
from races.selectors import entering, fields, homes
from races.selectors.courses import keeper_of, saved_by
from races.systems import RACING_SYSTEMS
from races.systems.base import AnyRacingSystem
from stables.models import Horse, Injury

register = template.Library()


@register.filter
def conditions_line(race: Race) -> str:
    """A race's system and conditions, as a card prints them."""
    system = RACING_SYSTEMS[race.system]
    own_rules = "house rules" if only(system.house_options, race.options) else ""
    parts = [system.rules.name, *system.conditions(race.options), own_rules, race.get_grade_display()]
    return " · ".join(filter(None, [*parts, f"prize {race.purse:,}" if race.purse else ""]))


@register.simple_tag(takes_context=True)
def saved_courses(context: template.RequestContext, system: AnyRacingSystem, kind: str) -> QuerySet[Course]:
    return saved_by(keeper_of(context.request), system, kind)


@register.filter
def lacks_rider(entry: Entry) -> bool:
    return not entry.race.game_id and fields.lacks_rider(entry.race, entry)


@register.filter
def withdrawal_warning(race: Race) -> str:
    return "Withdraw it? Only a host can put it back in this race." if fields.closed_to_owners(race) else ""


@register.filter
def is_ahead(card: Card) -> bool:
    return card.post_time > timezone.now()


@register.filter
def starts_soon(card: Card) -> bool:
    return homes.starts_soon(card)


@register.simple_tag(takes_context=True)
def own_runners(context: template.RequestContext, club: Club | None = None) -> list[Any]:
    """The viewer's entries in the races that are on: in one club, or in all of theirs."""
    user = context.request.user
    if not user.is_authenticated:
        return []
    return homes.running_for(user, Q(club=club) if club else Q(club__memberships__user=user))


@register.simple_tag
def coming_races(horse: Horse, injuries: list[Injury], keeper: bool) -> list[entering.HorseOpening]:
    """Whoever does not keep the horse sees only the races that it is in."""
    can_enter = keeper and not (horse.retired or horse.ancestor)
    return [
        opening
        for opening in ([] if horse.ancestor else entering.openings_for(horse, len(injuries)))
        if opening.entry or (can_enter and opening.race.card.entries_open)
    ]
