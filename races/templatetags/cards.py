from django import template
from django.db.models import QuerySet

from races.models import Course, Race
from races.rules.house import only
from races.selectors.courses import keeper_of, saved_by
from races.systems import RACING_SYSTEMS
from races.systems.base import AnyRacingSystem

register = template.Library()


@register.filter
def conditions_line(race: Race) -> str:
    """A race's system and conditions, as a card prints them."""
    system = RACING_SYSTEMS[race.system]
    own_rules = "house rules" if only(system.house_options, race.options) else ""
    parts = [system.rules.name, *system.conditions(race.options), own_rules, race.get_grade_display()]
    return " · ".join(filter(None, [*parts, f"purse {race.purse:,}" if race.purse else ""]))


@register.simple_tag(takes_context=True)
def saved_courses(context: template.RequestContext, system: AnyRacingSystem, kind: str) -> QuerySet[Course]:
    return saved_by(keeper_of(context.request), system, kind)
