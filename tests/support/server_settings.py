"""For a server on which many people sign up: the real hasher takes half a second for each."""

from homestretch.settings import *  # noqa: F403

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
