"""Deleting an account, or a club with all that is in it."""

from typing import Any

from django.contrib.admin.models import LogEntry
from django.contrib.contenttypes.models import ContentType
from django.db import transaction
from django.db.models import F, Q, QuerySet

from betting.models import Bet, Line
from busting.models import Attempt
from chat.models import Webhook
from clubs.access import Actor, lock, require
from clubs.models import Club, Membership, Role, User
from clubs.selectors import stewarded_alone
from dice.errors import Refused
from live.models import Event, Game, Player, new_id
from races.models import Course, Entry
from races.selectors.courses import user_keeper
from stables.models import (
    Batch,
    Career,
    Crest,
    EarlierRecord,
    Horse,
    ImportedRow,
    Picture,
    Result,
    Rider,
    Stable,
    Tally,
)
from stables.sheets.writing import paced_chunks


@transaction.atomic
def delete_account(user: User) -> None:
    """Their stables stay, with no owner, so that every record stays whole."""
    for club_id in user.memberships.order_by("club").values_list("club", flat=True):
        lock(club_id)
    if clubs := stewarded_alone(user):
        raise Refused(
            f"You are the only steward of {clubs[0]}. Make someone else one, or delete the club, first."
        )
    Course.objects.filter(keeper=user_keeper(user)).delete()
    Batch.objects.filter(by=user, state=Batch.State.DRAFT).delete()
    # The operator's log names the accounts and memberships that it changed.
    kind_of = ContentType.objects.get_for_model
    LogEntry.objects.filter(
        Q(content_type=kind_of(User), object_id=str(user.pk))
        | Q(content_type=kind_of(Membership), object_repr__startswith=f"{user} in ")
    ).delete()
    user.delete()


@transaction.atomic
def close_club(*, actor: Actor, club: Club) -> None:
    """Shut everyone out at once. `delete_closed_clubs` does the rest in small steps, so that no race waits."""
    require(actor, club.pk, Role.STEWARD)
    club.games.exclude(due_at=None).update(due_at=None, paused=True)
    lock(club.pk)
    club.cards.update(automatic=False)
    club.batches.update(attempt=F("attempt") + 1)  # Stops one that is at work.
    for rows in (club.memberships.all(), club.invitations.all(), Webhook.objects.filter(club=club)):
        rows.delete()
    Club.objects.filter(pk=club.pk).update(closing=True, public=False, name="", slug=f"deleted-{new_id()}")


def delete_closed_clubs() -> None:
    for club in Club.objects.filter(closing=True):
        horses, riders = Horse._base_manager.filter(club=club), Rider._base_manager.filter(club=club)
        for foals in paced_chunks(list(horses.exclude(sire=None, dam=None).values_list("pk", flat=True))):
            Horse._base_manager.filter(pk__in=foals).update(sire=None, dam=None)
        pictures: list[Any] = [
            horses.values("picture"),
            riders.values("picture"),
            Crest.objects.filter(club=club).values("picture"),
        ]
        # Each comes before whatever it protects.
        parts: list[QuerySet[Any]] = [
            *(Line.objects.filter(**{f"account__{owner}__club": club}) for owner in ("season", "room")),
            Bet.objects.filter(game__club=club),
            Attempt.objects.filter(bronc__club=club),
            Entry.objects.filter(race__club=club),
            club.championships.all(),
            club.cards.all(),
            Event.objects.filter(game__club=club),
            Game.objects.filter(club=club),
            Player.objects.filter(room__club=club),
            club.rooms.all(),
            Result.objects.filter(horse__club=club),
            Tally.objects.filter(club=club),
            *(model.objects.filter(horse__club=club) for model in (Career, EarlierRecord)),
            ImportedRow.objects.filter(batch__club=club),
            *(Picture.objects.filter(pk__in=kept) for kept in pictures),
            horses,
            riders,
            Stable._base_manager.filter(club=club),
        ]
        for rows in parts:
            for ids in paced_chunks(list(rows.values_list("pk", flat=True))):
                rows.model._base_manager.filter(pk__in=ids).delete()
        club.delete()
