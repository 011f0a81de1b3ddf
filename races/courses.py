"""A host's saved courses and tracks. A guest's are kept with their browser's session."""

from collections.abc import Mapping
from typing import Any

from django.db.models import QuerySet
from django.http import HttpRequest

from dice.errors import Refused
from dice.rules import clean_name, parse
from live.errors import Unconfirmed
from live.models import new_id
from races.models import Course
from races.systems.discipline import Discipline

MOST_SAVED = 100


def keeper(request: HttpRequest) -> str:
    if request.user.is_authenticated:
        return f"user:{request.user.pk}"
    return f"guest:{request.session.setdefault('guest', new_id())}"


def saved(keeper: str, discipline: Discipline) -> QuerySet[Course]:
    return Course.objects.filter(keeper=keeper, system=discipline.key).order_by("name")


def save(
    *, keeper: str, discipline: Discipline, name: str, options: Mapping[str, Any], replace: bool = True
) -> Course:
    """Keep a course under a name, in place of any that had it."""
    try:
        name = clean_name(name)
    except ValueError as error:
        raise Refused(f"The {discipline.course_noun}’s name {error}.") from error
    if saved(keeper, discipline).exclude(name=name).count() >= MOST_SAVED:
        raise Refused(f"You have {MOST_SAVED} saved already. Forget one first.")
    checked = parse(discipline.rules.options, options, "Options").model_dump(mode="json")
    course = {key: checked[key] for key in discipline.course}
    if not replace and saved(keeper, discipline).filter(name=name).exclude(options=course).exists():
        raise Unconfirmed(f"You have a {discipline.course_noun} called “{name}”. Replace it with this one?")
    return Course.objects.update_or_create(
        keeper=keeper, system=discipline.key, name=name, defaults={"options": course}
    )[0]
