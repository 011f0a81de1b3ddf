from django import template
from django.contrib.humanize.templatetags.humanize import ordinal

from stables import divisions
from stables.models import Result

register = template.Library()


@register.filter
def signed(number: int) -> str:
    return f"{number:+}".replace("-", "−") if number else "0"


@register.filter
def finish(result: Result) -> str:
    return (
        ("=" if result.dead_heat else "") + str(ordinal(result.position))
        if result.position
        else result.out or "out"
    )


@register.filter
def division(result: Result) -> str:
    return divisions.label(result.system, result.race_class)
