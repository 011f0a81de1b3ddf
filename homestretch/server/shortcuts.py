"""Two answers that need no request to be built: a file that is ready, and "busy" for a newcomer when the queue is full.

Anything unusual takes the long way, which gives the same answers.
"""

import re
from http import HTTPStatus

from django.conf import settings

from homestretch.server import busy, static_files
from homestretch.server.shared_pages import ADDRESS, DOOR

PLAIN_GET = re.compile(rb"GET (/[\w./-]+)(?:\?([\w=&.-]*))? HTTP/1\.1\r\n((?:[\w-]+: [ -~]*\r\n)+)\r\n")
UNUSUAL = {b"content-length", b"transfer-encoding", b"upgrade", b"expect"}
LONGEST = 4096
_STATIC = f"GET {settings.STATIC_URL}".encode()


def answer_to(data: bytes) -> bytes | None:
    """The whole answer, if `data` is one whole request that has a shortcut."""
    is_file = data.startswith(_STATIC)
    if not ((is_file or DOOR.full) and len(data) < LONGEST and (request := PLAIN_GET.fullmatch(data))):
        return None
    path = request[1].decode()
    asked = {
        name.lower(): value for line in request[3].splitlines() for name, _, value in [line.partition(b": ")]
    }
    if not UNUSUAL.isdisjoint(asked) or asked.get(b"connection", b"keep-alive").lower() != b"keep-alive":
        return None
    if is_file:
        reply = static_files.reply_to(path.removeprefix(settings.STATIC_URL), request[2] or b"", asked)
    else:
        reply = busy.reply("GET", path, asked) if b"cookie" not in asked and ADDRESS.fullmatch(path) else None
    if reply is None:
        return None
    lines = [
        f"HTTP/1.1 {reply.status} {HTTPStatus(reply.status).phrase}".encode(),
        *map(b": ".join, reply.all_headers),
    ]
    return b"\r\n".join([*lines, b"", reply.body])
