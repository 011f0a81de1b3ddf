"""What a steward does with the club's webhook."""

from django.db import transaction
from django.utils import timezone

from chat import discord
from chat.bulletins import Bulletin
from chat.models import Message, Webhook
from chat.services import outbox
from clubs.access import Actor, lock, require
from clubs.models import Club, Role
from dice.errors import Refused


@transaction.atomic
def connect(*, actor: Actor, club: Club, address: str) -> None:
    """Messages that were waiting for a working webhook go to the one that replaces it."""
    require(actor, club.pk, Role.STEWARD)
    discord_id, token = discord.read_address(address)
    lock(club.pk)
    working = Webhook.objects.filter(club=club, stopped=False)
    if not working.exists():
        club.outbox.filter(state=Message.State.WAITING).delete()
    if not working.filter(discord_id=discord_id, token=token).exists():
        Webhook(club=club, discord_id=discord_id, token=token).save()
    send_test(actor=actor, club=club)


@transaction.atomic
def send_test(*, actor: Actor, club: Club) -> None:
    require(actor, club.pk, Role.STEWARD)
    working = Webhook.objects.filter(club=club, stopped=False)
    if not working.exists():
        raise Refused("Give the address of a working webhook first.")
    # Our own back-off may be cut short. A pause that Discord asked for is no failure, and stands.
    working.filter(failures__gt=0, lease="").update(due_at=timezone.now())
    said = "Homestretch can post here. The runners, each call and the result will follow, race by race."
    outbox.queue(club.pk, Bulletin(f"{club.name} · a test", said))


@transaction.atomic
def remove(*, actor: Actor, club: Club) -> None:
    require(actor, club.pk, Role.STEWARD)
    lock(club.pk)
    Webhook.objects.filter(club=club).delete()
    club.outbox.all().delete()
