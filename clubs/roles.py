"""Who may do what in a club. Services call these before they write."""

from typing import Final

from django.contrib.auth.base_user import AbstractBaseUser
from django.contrib.auth.models import AnonymousUser
from django.core.exceptions import PermissionDenied

from clubs.models import Club, Membership, Role


class Operator:
    """Whoever runs the server, at its command line, and the server's own clock."""

    pk = None


OPERATOR: Final = Operator()

type Person = AbstractBaseUser | AnonymousUser | Operator


def role_of(person: Person | None, club_id: int) -> int:
    """The person's role, or 0 for an outsider."""
    if person is OPERATOR:
        return Role.STEWARD
    if person is None or person.pk is None:
        return 0
    return (
        Membership.objects.filter(club_id=club_id, user_id=person.pk).values_list("role", flat=True).first()
        or 0
    )


def require(person: Person, club_id: int, role: Role) -> None:
    if role_of(person, club_id) < role:
        who = {Role.OWNER: "members", Role.HOST: "hosts and stewards", Role.STEWARD: "stewards"}[role]
        raise PermissionDenied(f"Only the club's {who} can do that.")


def lock(club_id: int) -> Club:
    """Queue behind the club's other writers until this transaction ends. Take a game's lock first, if any."""
    return Club.objects.select_for_update(no_key=True).get(pk=club_id)
