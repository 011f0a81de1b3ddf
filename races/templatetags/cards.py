from django import template

from races.models import Race
from races.systems import DISCIPLINES

register = template.Library()


@register.filter
def billing(race: Race) -> str:
    """A race's system and conditions, as a card prints them."""
    discipline = DISCIPLINES[race.system]
    parts = [discipline.rules.name, *discipline.conditions(race.options), race.get_grade_display()]
    return " · ".join(filter(None, [*parts, f"purse {race.purse:,}" if race.purse else ""]))
