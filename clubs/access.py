"""Who is acting, and what they may do in a club. Services call these before they write."""

import hmac
import secrets
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest

from clubs.models import Club, Membership, Role, User

BROWSER_COOKIE = "browser"
COOKIE = "keys"
"""Tokens themselves, which version 0.1.0 left in its hosts' and riders' browsers for 400 days."""


@dataclass(frozen=True)
class Actor:
    """Whoever asks a service for something: a user, the holder of a game's tokens, both, or nobody."""

    user: User | None = None
    tokens: Sequence[str] = ()
    operator: bool = False
    """Whoever runs the server, at its command line, and the server's own clock."""
    browser: str = ""
    """The secret in a browser's cookie, under which rooms keep the tokens that it has been given."""

    @classmethod
    def of(cls, request: HttpRequest) -> Self:
        tokens = request.COOKIES.get(COOKIE, "").split(".")
        return cls(
            request.user if request.user.is_authenticated else None,
            [token for token in tokens if token],
            browser=request.COOKIES.get(BROWSER_COOKIE, ""),
        )

    def with_browser(self) -> Self:
        """For a request that may be given a token. Its answer must set the cookie: see `live.views.cookies`."""
        return replace(self, browser=self.browser or secrets.token_hex(24))

    @property
    def user_id(self) -> int | None:
        return self.user.pk if self.user else None

    def holds(self, token: str) -> bool:
        return any(hmac.compare_digest(held.encode(errors="replace"), token.encode()) for held in self.tokens)


OPERATOR = Actor(operator=True)


def role_of(actor: Actor, club_id: int) -> int:
    """The actor's role, or 0 for an outsider."""
    if actor.operator:
        return Role.STEWARD
    if actor.user is None:
        return 0
    memberships = Membership.objects.filter(club_id=club_id, user_id=actor.user.pk)
    return memberships.values_list("role", flat=True).first() or 0


def require(actor: Actor, club_id: int, role: Role) -> None:
    if role_of(actor, club_id) < role:
        who = {Role.OWNER: "members", Role.HOST: "hosts and stewards", Role.STEWARD: "stewards"}[role]
        raise PermissionDenied(f"Only the club's {who} can do that.")


def lock(club_id: int) -> Club:
    """Queue behind the club's other writers until this transaction ends. Take a game's lock first, if any."""
    return Club.objects.select_for_update(no_key=True).get(pk=club_id)
