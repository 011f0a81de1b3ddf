"""Who is calling, and what they may see. The session cookie counts for nothing here, so no call needs a CSRF token."""

from typing import Any

from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from ninja.errors import AuthenticationError, HttpError
from ninja.security import HttpBearer

from clubs.access import Actor, role_of
from clubs.models import Club
from clubs.selectors import TOKEN_PREFIX, token_holder
from dice.errors import Refused


class Bearer(HttpBearer):
    """A game's token, or a personal one."""

    def authenticate(self, request: HttpRequest, token: str) -> Actor:
        if not token.startswith(TOKEN_PREFIX):
            return Actor(tokens=[token])
        if user := token_holder(token):
            return Actor(user)
        raise HttpError(401, "That personal token is unknown, or has been revoked.")


class PersonalToken(HttpBearer):
    def authenticate(self, request: HttpRequest, token: str) -> Actor | None:
        return actor if (actor := bearer.authenticate(request, token)).user else None


bearer = Bearer()
MEMBER = PersonalToken()
READER: list[Any] = [MEMBER, lambda request: Actor()]


def actor_of(request: HttpRequest) -> Actor:
    """Ninja has found it already, if the call names an `auth`."""
    return getattr(request, "auth", None) or bearer(request) or Actor()


def reader_of(request: HttpRequest) -> Actor:
    """For a call that needs no token, so that one which has been revoked counts as none."""
    try:
        return actor_of(request)
    except HttpError:
        return Actor()


def club_of(request: HttpRequest, slug: str) -> Club:
    """The club, if the caller may see its records. What they may change is for the services to say."""
    club = get_object_or_404(Club, slug=slug.replace("\0", "?"))  # PostgreSQL rejects a NUL.
    if not (club.public or role_of(actor_of(request), club.pk)):
        if actor_of(request).user is None:
            raise AuthenticationError
        raise PermissionDenied("This is for the club's members.")
    return club


def referred[Row](rows: QuerySet[Any, Row], pk: int, what: str) -> Row:
    """A row that a request's body or query names."""
    if (row := rows.filter(pk=pk).first()) is None:
        raise Refused(f"This club has no {what} with the id {pk}.")
    return row
