from typing import Any

from chat.models import Message, Webhook
from clubs.models import Club

LATEST = 10


def deliveries(club: Club) -> dict[str, Any]:
    hook = Webhook.objects.defer("token").filter(club=club).first()
    if hook is None:
        return {}
    rows = club.outbox.defer("text").reverse()
    latest = list(rows[:LATEST])
    failed = rows.filter(state=Message.State.FAILED).exclude(pk__in=[row.pk for row in latest])
    return {
        "hook": hook,
        "waiting": rows.filter(state=Message.State.WAITING).count(),
        "latest": latest,
        "failed": failed[:LATEST],
    }
