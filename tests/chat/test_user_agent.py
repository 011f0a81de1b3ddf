import re

from chat import discord as webhook


def test_discord_is_told_who_calls_in_the_form_that_it_asks_for(discord):
    agent = webhook._client(discord.api).headers["User-Agent"]
    assert re.fullmatch(r"DiscordBot \(https?://\S+, \d[\w.]+\)", agent)
