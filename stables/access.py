"""Who may change a stable, its horses and riders, its results and its imports."""

from django.core.exceptions import PermissionDenied
from django.db.models import Q, QuerySet

from clubs.access import Actor, role_of
from clubs.models import Role
from stables.models import Batch, Horse, Stable


def kept_by(actor: Actor, club_id: int) -> QuerySet[Stable]:
    """Owners keep their own stables, hosts also those with no owner, and stewards all."""
    stables, role = Stable.objects.filter(club_id=club_id), role_of(actor, club_id)
    if role == Role.STEWARD:
        return stables
    if not role:
        return stables.none()
    return stables.filter(
        Q(owner_id=actor.user_id) | Q(owner=None) if role == Role.HOST else Q(owner_id=actor.user_id)
    )


def keeps(actor: Actor, stable: Stable) -> bool:
    return kept_by(actor, stable.club_id).filter(pk=stable.pk).exists()


def require_keeper(actor: Actor, stable: Stable) -> None:
    if not keeps(actor, stable):
        raise PermissionDenied(f"Only the owner of {stable} can do that.")


def stables_open_to(actor: Actor, club_id: int) -> QuerySet[Stable]:
    """Those whose results this person may change."""
    hosting = role_of(actor, club_id) >= Role.HOST
    return Stable.objects.filter(club_id=club_id) if hosting else kept_by(actor, club_id)


def may_amend(actor: Actor, horse: Horse, stable: Stable | None = None) -> bool:
    """A result from before a sale is the seller's win and the buyer's horse, so it is for a host."""
    concerned = {horse.stable_id, stable.pk if stable else horse.stable_id}
    return stables_open_to(actor, horse.club_id).filter(pk__in=concerned).count() == len(concerned)


def require_amender(actor: Actor, horse: Horse, stable: Stable | None = None) -> None:
    if not may_amend(actor, horse, stable):
        raise PermissionDenied(
            "Only a host, or the owner of both the horse and the stable that it ran for, can do that."
        )


def require_author(actor: Actor, batch: Batch) -> None:
    if not (role_of(actor, batch.club_id) >= (Role.OWNER if actor.user_id == batch.by_id else Role.HOST)):
        raise PermissionDenied("Only whoever made an import, or a host, can see to it.")


def needs_host_to_undo(batch: Batch) -> bool:
    ranked = batch.rows.filter(result_id__isnull=False).exists() or batch.careers.exists()
    return batch.state == Batch.State.DONE and batch.approved and ranked
