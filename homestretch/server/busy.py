"""The answer for a request that the server has no time for. Nothing was done, so it is safe to send again."""

import json
import random
from functools import cache
from typing import Any

from django.template.loader import render_to_string

from homestretch.server.asgi import Reply, headers_of

WORDS = "The server is busy, so nothing was done. Try again in a moment."
RETRY_SECONDS = range(2, 7)
"""Spread out, so that a crowd does not all come back at once."""


@cache
def page() -> bytes:
    return render_to_string("busy.html").encode()


def reply(method: str, path: str, asked: dict[bytes, bytes]) -> Reply:
    seconds = b"%d" % random.choice(RETRY_SECONDS)
    headers = [(b"retry-after", seconds), (b"x-busy", b"1"), (b"cache-control", b"private, no-store")]
    if path.startswith("/api/"):
        kind, body = b"application/json", json.dumps({"detail": WORDS}).encode()
    elif method == "GET" and b"text/html" in asked.get(b"accept", b""):
        kind, body = b"text/html; charset=utf-8", page()
        headers.append((b"refresh", seconds))
    else:
        kind, body = b"text/plain; charset=utf-8", WORDS.encode()
    return Reply(503, [*headers, (b"content-type", kind)], body)


async def refuse(scope: Any, send: Any) -> None:
    await reply(scope["method"], scope["path"], headers_of(scope)).send(scope, send)
