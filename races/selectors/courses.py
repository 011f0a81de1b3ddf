"""A host's saved courses, tracks and house rules. A guest's are kept with their browser's session."""

from collections.abc import Sequence

from django.contrib.auth.base_user import AbstractBaseUser
from django.db.models import QuerySet
from django.http import HttpRequest

from live.models import new_id
from races.models import Course
from races.systems.base import AnyRacingSystem


def user_keeper(user: AbstractBaseUser) -> str:
    return f"user:{user.pk}"


def keeper_of(request: HttpRequest) -> str:
    if request.user.is_authenticated:
        return user_keeper(request.user)
    return f"guest:{request.session.setdefault('guest', new_id())}"


def saved_by(keeper: str, system: AnyRacingSystem, kind: str = Course.Kind.COURSE) -> QuerySet[Course]:
    return Course.objects.filter(keeper=keeper, system=system.key, kind=kind).order_by("name")


def options_kept(system: AnyRacingSystem, kind: str) -> Sequence[str]:
    return system.house_options if kind == Course.Kind.RULES else system.course


def noun_for(system: AnyRacingSystem, kind: str) -> str:
    return "set of rules" if kind == Course.Kind.RULES else system.course_noun
