from django import template
from django.db.models import QuerySet

from races import courses
from races.models import Course, Race
from races.systems import DISCIPLINES
from races.systems.discipline import Discipline

register = template.Library()


@register.filter
def billing(race: Race) -> str:
    """A race's system and conditions, as a card prints them."""
    discipline = DISCIPLINES[race.system]
    parts = [discipline.rules.name, *discipline.conditions(race.options), race.get_grade_display()]
    return " · ".join(filter(None, [*parts, f"purse {race.purse:,}" if race.purse else ""]))


@register.simple_tag(takes_context=True)
def saved_courses(context: template.RequestContext, discipline: Discipline) -> QuerySet[Course]:
    return courses.saved(courses.keeper(context.request), discipline)
