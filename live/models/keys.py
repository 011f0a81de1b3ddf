import secrets

from django.utils.crypto import get_random_string


def new_id() -> str:
    return get_random_string(20, "23456789abcdefghjkmnpqrstuvwxyz")


def new_key() -> str:
    return secrets.token_hex(32)
