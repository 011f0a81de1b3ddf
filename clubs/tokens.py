"""Personal tokens for the API. One acts as its user, with whatever roles they have when it is used."""

import hashlib
import secrets

from django.core.exceptions import PermissionDenied
from django.db import transaction

from clubs.models import PersonalToken, User
from clubs.roles import OPERATOR, Person
from dice.errors import Refused

PREFIX = "hsp_"
"""Tells a personal token from a game's."""

MOST_TOKENS = 20


def _digest(secret: str) -> str:
    # 256 random bits cannot be guessed, so they need no salt or slow hash.
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


@transaction.atomic
def issue(*, user: User, name: str) -> str:
    """A new token. Only its hash is kept, so this is the one chance to see it."""
    User.objects.select_for_update(no_key=True).get(pk=user.pk)
    if user.tokens.count() >= MOST_TOKENS:
        raise Refused(f"You have {MOST_TOKENS} tokens already. Revoke one first.")
    if user.tokens.filter(name=name).exists():
        raise Refused(f"You already have a token called “{name}”.", field="name")
    secret = PREFIX + secrets.token_urlsafe(32)
    token = PersonalToken(user=user, name=name, digest=_digest(secret))
    token.full_clean()
    token.save()
    return secret


def revoke(*, by: Person, token: PersonalToken) -> None:
    if by is not OPERATOR and by.pk != token.user_id:
        raise PermissionDenied("Only its owner can revoke a token.")
    token.delete()


def holder(secret: str) -> User | None:
    return User.objects.filter(tokens__digest=_digest(secret), is_active=True).first()
