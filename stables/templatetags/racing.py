from django import template

from stables import divisions
from stables.models import Result

register = template.Library()


@register.filter
def signed(number: int) -> str:
    return f"{number:+}".replace("-", "−") if number else "0"


@register.filter
def division(result: Result) -> str:
    return divisions.label(result.system, result.race_class)
