"""A host's saved courses and tracks. A guest's are kept with their browser's session."""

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


def saved_by(keeper: str, system: AnyRacingSystem) -> QuerySet[Course]:
    return Course.objects.filter(keeper=keeper, system=system.key).order_by("name")
