"""Sealed dice: every die follows from a secret seed whose hash is shown from the start."""

import hashlib
import hmac
import secrets
from collections.abc import Iterable
from itertools import count

SPAN = 2**256


def new_seed() -> str:
    return secrets.token_hex(32)


def commitment(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()


def sealed_die(seed: str, slot: str, faces: int) -> int:
    """The die for a slot, which is `round:post:purpose:ordinal`."""
    fair = SPAN - SPAN % faces  # Numbers from here up would favour the low faces.
    draws = (hmac.digest(seed.encode(), f"{slot}:{attempt}".encode(), "sha256") for attempt in count())
    return next(number for number in map(int.from_bytes, draws) if number < fair) % faces + 1


def figures_commitment(salt: str, figures: Iterable[object]) -> str:
    """Fixes secret figures without showing them. The salt stops anyone from trying each value."""
    return commitment(":".join(map(str, [salt, *figures])))
