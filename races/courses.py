"""A host's saved courses and tracks. A guest's are kept with their browser's session."""

from collections.abc import Mapping
from itertools import count
from typing import Any

from django.contrib.auth.base_user import AbstractBaseUser
from django.db.models import QuerySet
from django.http import HttpRequest

from dice.errors import Refused
from dice.rules import clean_name, parse
from live.errors import Unconfirmed
from live.models import new_id
from races.models import Course
from races.systems.discipline import Discipline

MOST_SAVED = 100


def user_keeper(user: AbstractBaseUser) -> str:
    return f"user:{user.pk}"


def keeper(request: HttpRequest) -> str:
    if request.user.is_authenticated:
        return user_keeper(request.user)
    return f"guest:{request.session.setdefault('guest', new_id())}"


def adopt(request: HttpRequest | None, user: AbstractBaseUser, **signal: object) -> None:
    """A guest who signs up or in brings their courses along. One whose name is taken gets a number."""
    guest = request.session.pop("guest", None) if request else None
    own = user_keeper(user)
    for course in Course.objects.filter(keeper=f"guest:{guest}") if guest else ():
        theirs = dict(Course.objects.filter(keeper=own, system=course.system).values_list("name", "options"))
        names = (f"{course.name[:55]} {number}" if number > 1 else course.name for number in count(1))
        name = next(name for name in names if theirs.get(name, course.options) == course.options)
        if name in theirs:
            course.delete()
        else:
            Course.objects.filter(pk=course.pk).update(keeper=own, name=name)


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
