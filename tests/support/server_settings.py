"""For servers that share a busy machine with other tests."""

import httpx

from chat import discord
from homestretch.settings import *  # noqa: F403

# The real hasher takes half a second for each person who signs up.
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]

# A request that a test holds up must not time out meanwhile, or it is rightly sent again.
discord.TIMEOUT = httpx.Timeout(28)
