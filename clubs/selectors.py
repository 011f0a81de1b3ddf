"""Reads of clubs and their members."""

import hashlib

from clubs.models import Club, Membership, Role, User
from dice.errors import Refused
from dice.rules import name_key


def find_club(name: str) -> Club | None:
    """The club that an operator means by a name, or by the last part of its address."""
    clubs = [club for club in Club.objects.filter(closing=False) if name_key(club.name) == name_key(name)]
    if len(clubs) == 1:
        return clubs[0]
    if addressed := Club.objects.filter(slug=name.removeprefix("/c/").strip("/")).first():
        return addressed
    if clubs:
        raise Refused(
            f"Several clubs are called “{name}”. Give one's address: {', '.join(f'/c/{club.slug}' for club in clubs)}."
        )
    return None


TOKEN_PREFIX = "hsp_"
"""Tells a personal token from a game's."""


def token_digest(secret: str) -> str:
    # 256 random bits cannot be guessed, so they need no salt or slow hash.
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def token_holder(secret: str) -> User | None:
    return User.objects.filter(tokens__digest=token_digest(secret), is_active=True).first()


def stewarded_alone(user: User) -> list[Club]:
    others = Membership.objects.filter(role=Role.STEWARD).exclude(user=user).values("club")
    return list(
        Club.objects.filter(memberships__user=user, memberships__role=Role.STEWARD).exclude(pk__in=others)
    )
