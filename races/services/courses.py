"""Saving and forgetting courses, tracks and sets of house rules."""

from collections.abc import Mapping
from itertools import count
from typing import Any

from django.contrib.auth.base_user import AbstractBaseUser
from django.http import HttpRequest

from dice.errors import Refused
from dice.rules import clean_name, parse
from live.errors import Unconfirmed
from races.models import Course
from races.rules.house import only
from races.selectors.courses import guest_id, noun_for, options_kept, saved_by, user_keeper
from races.systems.base import AnyRacingSystem

MOST_SAVED = 100


def adopt(request: HttpRequest | None, user: AbstractBaseUser, **signal: object) -> None:
    """A guest who signs up or in brings their courses along. One whose name is taken gets a number."""
    guest = guest_id(request) if request else ""
    own = user_keeper(user)
    for course in Course.objects.filter(keeper=f"guest:{guest}") if guest else ():
        alike = Course.objects.filter(keeper=own, system=course.system, kind=course.kind)
        theirs = dict(alike.values_list("name", "options"))
        names = (f"{course.name[:55]} {number}" if number > 1 else course.name for number in count(1))
        name = next(name for name in names if theirs.get(name, course.options) == course.options)
        if name in theirs:
            course.delete()
        else:
            Course.objects.filter(pk=course.pk).update(keeper=own, name=name)


def save(
    *,
    keeper: str,
    system: AnyRacingSystem,
    name: str,
    options: Mapping[str, Any],
    kind: str = Course.Kind.COURSE,
    replace: bool = True,
) -> Course:
    """Keep a course under a name, in place of any that had it."""
    saved, noun = saved_by(keeper, system, kind), noun_for(system, kind)
    try:
        name = clean_name(name)
    except ValueError as error:
        raise Refused(f"Its name {error}.") from error
    if saved.exclude(name=name).count() >= MOST_SAVED:
        raise Refused(f"You have {MOST_SAVED} saved already. Forget one first.")
    checked = parse(system.rules.options, options, "Options").model_dump(mode="json")
    course = only(options_kept(system, kind), checked)
    if not replace and saved.filter(name=name).exclude(options=course).exists():
        raise Unconfirmed(f"You have a {noun} called “{name}”. Replace it with this one?")
    return Course.objects.update_or_create(
        keeper=keeper, system=system.key, kind=kind, name=name, defaults={"options": course}
    )[0]


def forget(*, keeper: str, course: Course) -> None:
    Course.objects.filter(keeper=keeper, pk=course.pk).delete()
