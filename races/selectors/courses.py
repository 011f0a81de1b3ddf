"""A host's saved courses, tracks and house rules. A guest's are kept under an id that their browser holds."""

import re
from collections.abc import Sequence

from django.contrib.auth.base_user import AbstractBaseUser
from django.db.models import QuerySet
from django.http import HttpRequest

from live.models import new_id
from races.models import Course
from races.systems.base import AnyRacingSystem

GUEST_COOKIE = "courses"


def user_keeper(user: AbstractBaseUser) -> str:
    return f"user:{user.pk}"


def keeper_of(request: HttpRequest) -> str:
    if request.user.is_authenticated:
        return user_keeper(request.user)
    return f"guest:{request.session.setdefault('guest', guest_id(request) or new_id())}"


def guest_id(request: HttpRequest) -> str:
    """A cookie has it too, since a session lapses, and is not in a backup."""
    held = request.COOKIES.get(GUEST_COOKIE, "")
    return request.session.get("guest") or (held if re.fullmatch("[0-9a-z]{20}", held) else "")


def saved_by(keeper: str, system: AnyRacingSystem, kind: str = Course.Kind.COURSE) -> QuerySet[Course]:
    return Course.objects.filter(keeper=keeper, system=system.key, kind=kind).order_by("name")


def options_kept(system: AnyRacingSystem, kind: str) -> Sequence[str]:
    return system.house_options if kind == Course.Kind.RULES else system.course


def noun_for(system: AnyRacingSystem, kind: str) -> str:
    return "set of rules" if kind == Course.Kind.RULES else system.course_noun
