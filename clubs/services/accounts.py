"""What is done to an account: its API tokens, its password, and shutting it out."""

import secrets

from django.core.exceptions import PermissionDenied
from django.core.management import call_command
from django.db import transaction
from django.utils.crypto import get_random_string

from clubs.access import Actor
from clubs.models import PersonalToken, User
from clubs.selectors import TOKEN_PREFIX, token_digest
from dice.errors import Refused

MOST_TOKENS = 20


@transaction.atomic
def issue_token(*, user: User, name: str) -> str:
    """A new token. Only its hash is kept, so this is the one chance to see it."""
    User.objects.select_for_update(no_key=True).get(pk=user.pk)
    if user.tokens.count() >= MOST_TOKENS:
        raise Refused(f"You have {MOST_TOKENS} tokens already. Revoke one first.")
    if user.tokens.filter(name=name).exists():
        raise Refused(f"You already have a token called “{name}”.", field="name")
    secret = TOKEN_PREFIX + secrets.token_urlsafe(32)
    token = PersonalToken(user=user, name=name, digest=token_digest(secret))
    token.full_clean()
    token.save()
    return secret


def revoke_token(*, actor: Actor, token: PersonalToken) -> None:
    if not actor.operator and actor.user_id != token.user_id:
        raise PermissionDenied("Only its owner can revoke a token.")
    token.delete()


def set_active(*, actor: Actor, user: User, active: bool) -> None:
    """Shut a user out of the site and the API, or let them back. Their roles, stables and records stay."""
    _require_operator(actor)
    if actor.user_id == user.pk and not active:
        raise Refused("You cannot deactivate your own account.")
    User.objects.filter(pk=user.pk).update(is_active=active)


def reset_password(*, actor: Actor, user: User) -> str:
    """A new random password, which signs the user out everywhere. Their API tokens are revoked."""
    _require_operator(actor)
    password = get_random_string(14, "23456789abcdefghjkmnpqrstuvwxyz")
    user.set_password(password)
    user.save(update_fields=["password"])
    user.tokens.all().delete()
    return password


def _require_operator(actor: Actor) -> None:
    if not (actor.operator or (actor.user and actor.user.is_superuser)):
        raise PermissionDenied("Only the server's operator can do that.")


def forget_old_sessions() -> None:
    call_command("clearsessions")
