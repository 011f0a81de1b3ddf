import pytest

from live.chat import courier, hooks


def send_due():
    for hook in list(courier.claim_due()):
        courier.deliver(hook)


@pytest.fixture
def channel(guild, discord):
    """The guild's channel, with its test message sent and forgotten."""
    channel = discord.channel()
    hooks.connect(by=guild.steward, club=guild.club, address=channel.address)
    send_due()
    assert channel.headings == ["a test"]
    channel.posts.clear()
    channel.requests = 0
    guild.club.outbox.all().delete()
    return channel
