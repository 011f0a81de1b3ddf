"""What the club API's calls share: who is asking, what they may see, and paging."""

from collections.abc import Callable, Sequence
from typing import Any, cast

from django.contrib.auth.models import AnonymousUser
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from ninja import Field, Schema
from ninja.errors import AuthenticationError
from ninja.security import HttpBearer

from clubs.models import Club, User
from clubs.pages import PAGE_SIZE
from clubs.roles import role_of
from dice.errors import Refused
from live.api import answers, bearer


class PersonalToken(HttpBearer):
    def authenticate(self, request: HttpRequest, token: str) -> User | None:
        return bearer.authenticate(request, token).user


def _nobody(request: HttpRequest) -> AnonymousUser:
    return AnonymousUser()


# The session cookie counts for nothing here, so no call needs a CSRF token.
MEMBER = PersonalToken()
READER: list[Any] = [MEMBER, _nobody]


def reads(schema: Any) -> dict[int, Any]:
    return answers(200, schema, 401, 403, 404, 422)


def writes(schema: Any, success: int = 200) -> dict[int, Any]:
    return answers(success, schema, 400, 401, 403, 404, 413, 422)


def caller(request: HttpRequest) -> User | AnonymousUser:
    return cast(User | AnonymousUser, request.auth)  # type: ignore[attr-defined]


def club_of(request: HttpRequest, slug: str) -> Club:
    """The club, if the caller may see its records. What they may change is for the services to say."""
    club = get_object_or_404(Club, slug=slug.replace("\0", "?"))  # PostgreSQL rejects a NUL.
    if not (club.public or role_of(caller(request), club.pk)):
        if caller(request).is_anonymous:
            raise AuthenticationError
        raise PermissionDenied("This is for the club's members.")
    return club


def referred[Row](rows: QuerySet[Any, Row], pk: int, what: str) -> Row:
    """A row that a request's body or query names."""
    if (row := rows.filter(pk=pk).first()) is None:
        raise Refused(f"This club has no {what} with the id {pk}.")
    return row


class Paging(Schema):
    page: int = Field(1, ge=1, le=10**9)
    size: int = Field(PAGE_SIZE, ge=1, le=100)

    @property
    def offset(self) -> int:
        return (self.page - 1) * self.size

    def of(self, rows: QuerySet[Any], dress: Callable[[list[Any]], Sequence[Any]] = list) -> dict[str, Any]:
        """One page. It reads one row more to learn whether another follows, and counts nothing."""
        found = list(rows[self.offset : self.offset + self.size + 1])
        following = self.page + 1 if len(found) > self.size else None
        return {"items": dress(found[: self.size]), "page": self.page, "next_page": following}
