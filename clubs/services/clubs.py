from collections.abc import Sequence

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.utils.crypto import get_random_string
from django.utils.text import slugify

from clubs.access import Actor, lock, require, role_of
from clubs.models import Club, Invitation, Membership, Role, User
from dice.errors import Refused


@transaction.atomic
def found_club(
    *, actor: Actor, name: str, systems: Sequence[str] = (), public: bool = False, time_zone: str = ""
) -> Club:
    if not actor.operator and actor.user_id is None:
        raise PermissionDenied("Sign in to start a club.")
    slug = slugify(name, allow_unicode=True)[:80] or "club"
    if Club.objects.filter(slug=slug).exists():
        slug += "-" + get_random_string(5, "23456789bcdfghjkmnpqrstvwxz")
    club = Club(name=name, slug=slug, systems=list(systems), public=public, time_zone=time_zone or "UTC")
    club.full_clean(exclude=["systems"])
    club.save()
    if actor.user_id:
        club.memberships.create(user_id=actor.user_id, role=Role.STEWARD)
    return club


def invite(*, actor: Actor, club: Club, role: Role) -> Invitation:
    require(actor, club.pk, Role.STEWARD)
    return club.invitations.create(role=role)


def withdraw_invitation(*, actor: Actor, invitation: Invitation) -> None:
    require(actor, invitation.club_id, Role.STEWARD)
    invitation.delete()


@transaction.atomic
def join(*, user: User, token: str) -> Club:
    """Take the invitation's role, unless the user already has a higher one."""
    invitation = Invitation.objects.select_for_update().filter(token=token).first()
    if invitation is None:
        raise Refused("That invitation has been withdrawn. Ask the club's steward for a new link.")
    club = lock(invitation.club_id)
    if (
        not role_of(Actor(user), club.pk)
        and club.removals.filter(user=user, at__gte=invitation.created_at).exists()
    ):
        raise Refused(
            f"You were removed from {club}, so this link no longer lets you in. Ask its steward for a new one."
        )
    membership, _ = club.memberships.get_or_create(user=user)
    promoted = invitation.role > membership.role
    membership.role = max(membership.role, invitation.role)
    membership.save()
    # A link that hands out powers works once, so that it cannot be passed on or used to undo a demotion.
    if promoted:
        invitation.delete()
    return club


@transaction.atomic
def set_role(*, actor: Actor, membership: Membership, role: Role | None) -> None:
    """Change a member's role, or with None remove them. Anyone may leave; their stables and records stay."""
    club = lock(membership.club_id)
    if role is not None or actor.user_id != membership.user_id:
        require(actor, club.pk, Role.STEWARD)
    stewards = set(club.memberships.filter(role=Role.STEWARD).values_list("pk", flat=True))
    if stewards == {membership.pk} and role != Role.STEWARD:
        raise Refused("A club needs a steward. Make someone else one first.")
    if role is None:
        membership.delete()
        if actor.user_id != membership.user_id:
            club.removals.create(user_id=membership.user_id)
    else:
        club.memberships.filter(pk=membership.pk).update(role=role)
