from django import template
from django.db.models import QuerySet

from races.models import Course, Race
from races.selectors.courses import keeper_of, saved_by
from races.systems import RACING_SYSTEMS
from races.systems.base import AnyRacingSystem

register = template.Library()


@register.filter
def conditions_line(race: Race) -> str:
    """A race's system and conditions, as a card prints them."""
    system = RACING_SYSTEMS[race.system]
    parts = [system.rules.name, *system.conditions(race.options), race.get_grade_display()]
    return " · ".join(filter(None, [*parts, f"purse {race.purse:,}" if race.purse else ""]))


@register.simple_tag(takes_context=True)
def saved_courses(context: template.RequestContext, system: AnyRacingSystem) -> QuerySet[Course]:
    return saved_by(keeper_of(context.request), system)
