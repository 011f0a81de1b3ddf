import pytest

from chat.services import delivery, webhooks
from clubs.access import Actor


def send_due():
    for hook in list(delivery.claim_due()):
        delivery.deliver(hook)


@pytest.fixture
def channel(guild, discord):
    """The guild's channel, with its test message sent and forgotten."""
    channel = discord.channel()
    webhooks.connect(actor=Actor(guild.steward), club=guild.club, address=channel.address)
    send_due()
    assert channel.headings == ["a test"]
    channel.posts.clear()
    channel.requests = 0
    guild.club.outbox.all().delete()
    return channel
