"""Empties the outboxes: each club's in order, by whichever process holds the lease on its webhook."""

import secrets
import threading
from collections.abc import Iterator
from datetime import timedelta

from django.db import connection, transaction
from django.db.models import QuerySet
from django.utils import timezone

from chat import discord
from chat.discord import Answer
from chat.models import Message, Webhook

LEASE = timedelta(seconds=30)
"""Longer than a request can take. After a crash, the club's messages wait this long."""
LONGEST_BACK_OFF = 300
GIVE_UP_AFTER = timedelta(days=1)
KEEP = timedelta(days=7)

WAITING, SENT, FAILED = Message.State.WAITING, Message.State.SENT, Message.State.FAILED


def dispatch() -> None:
    """Give each club with something to send a thread, so that none waits for another's channel."""
    for hook in claim_due():
        # Not a daemon: a server that is stopping first notes the answer to a request in flight.
        threading.Thread(target=_work, args=[hook], name=f"discord-{hook.pk}", daemon=False).start()


def claim_due() -> Iterator[Webhook]:
    due = Webhook.objects.filter(stopped=False, due_at__lte=timezone.now())
    for club_id in due.filter(club__in=_waiting().values("club")).values_list("club", flat=True):
        lease = secrets.token_hex(8)
        if due.filter(pk=club_id).update(lease=lease, due_at=timezone.now() + LEASE):
            yield from Webhook.objects.filter(pk=club_id, lease=lease)


def deliver(hook: Webhook) -> None:
    """Send a claimed webhook's messages, oldest first, until there are none or Discord calls a halt."""
    while threading.main_thread().is_alive() and (message := _waiting().filter(club=hook.pk).first()):
        if message.reminder_id and _too_late(message):
            continue
        if not connection.in_atomic_block:
            connection.close()  # Races need the pool's connections more than a wait for Discord does.
        if not _settle(hook, message, discord.send(hook.discord_id, hook.token, message.text)):
            return
    _held(hook).update(lease="", due_at=timezone.now())


def prune() -> None:
    live = Webhook.objects.filter(stopped=False).values("club")
    Message.objects.filter(created_at__lt=timezone.now() - KEEP).exclude(
        state=WAITING, club__in=live
    ).delete()


def _too_late(message: Message) -> bool:
    """Give up a reminder that Discord has kept waiting until after the start."""
    late = Message.objects.filter(pk=message.pk, reminder__starts_at__lte=timezone.now())
    return bool(late.update(state=FAILED, trouble="Not sent, since the start time had passed."))


def _work(hook: Webhook) -> None:
    try:
        deliver(hook)
    finally:
        connection.close()


@transaction.atomic
def _settle(hook: Webhook, message: Message, answer: Answer) -> bool:
    """Note Discord's answer, and say whether to go on to the next message."""
    now, verdict, trouble = timezone.now(), answer.verdict, answer.trouble
    hook.failures = hook.failures + 1 if verdict == "down" else 0
    wait = max(answer.wait, min(2 ** min(hook.failures, 16), LONGEST_BACK_OFF) if hook.failures else 0)
    go_on = not wait and verdict != "gone"
    held = _held(hook).update(
        lease=hook.lease if go_on else "",
        due_at=now + (LEASE if go_on else timedelta(seconds=wait)),
        failures=hook.failures,
        trouble=trouble,
        stopped=verdict == "gone",
    )
    this, rest = Message.objects.filter(pk=message.pk), _waiting().filter(club=hook.pk)
    if verdict == "sent":
        this.update(state=SENT)
    elif not held:
        pass  # The webhook was replaced meanwhile, and its successor is not to blame.
    elif verdict == "refused":
        this.update(state=FAILED, trouble=trouble)
    elif verdict == "gone":
        rest.update(state=FAILED, trouble=trouble)
    else:
        this.update(trouble=trouble)
        rest.filter(created_at__lt=now - GIVE_UP_AFTER).update(
            state=FAILED, trouble=f"Given up after a day. {trouble}"
        )
    return bool(held) and go_on


def _held(hook: Webhook) -> QuerySet[Webhook]:
    return Webhook.objects.filter(pk=hook.pk, lease=hook.lease)


def _waiting() -> QuerySet[Message]:
    return Message.objects.filter(state=WAITING)
