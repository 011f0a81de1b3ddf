"""Serves styles, scripts and drawings from memory, ahead of Django. Each is compressed once."""

import asyncio
from mimetypes import MimeTypes
from typing import Any, NamedTuple

from django.conf import settings

from homestretch.assets import files
from homestretch.server.asgi import (
    GZIPPED,
    Application,
    Headers,
    Reply,
    gzipped,
    has_already,
    headers_of,
    takes_gzip,
)

FOR_GOOD = (b"cache-control", b"public, max-age=31536000, immutable")
ASK_AGAIN = (b"cache-control", b"public, no-cache")
MISSING = Reply(404, [(b"content-type", b"text/plain")], b"There is no such file.")
TYPES = MimeTypes()
"""Python's own table. The module's functions read the Windows registry too, where .js is often plain text."""


class Ready(NamedTuple):
    query: bytes
    etag: bytes
    headers: Headers
    plain: bytes
    small: bytes


def _prepared(name: str) -> Ready:
    kind, content = TYPES.guess_type(name)[0] or "application/octet-stream", files.content(name)
    etag = f'W/"{files.fingerprint(name)}"'.encode()
    headers = [
        (b"content-type", (kind + "; charset=utf-8" * kind.startswith("text/")).encode()),
        (b"etag", etag),
        (b"vary", b"accept-encoding"),
        (b"x-content-type-options", b"nosniff"),
    ]
    return Ready(f"v={files.fingerprint(name)}".encode(), etag, headers, content, gzipped(content))


_ready: dict[str, Ready] = {}


def reply_to(name: str, query: bytes, asked: dict[bytes, bytes]) -> Reply | None:
    """Once the file has been prepared."""
    if not (file := _ready.get(name)):
        return None
    headers = [*file.headers, FOR_GOOD if query == file.query else ASK_AGAIN]
    if has_already(asked, file.etag):
        return Reply(304, headers)
    if takes_gzip(asked) and len(file.small) < len(file.plain):
        return Reply(200, [*headers, GZIPPED], file.small)
    return Reply(200, headers, file.plain)


class StaticFiles:
    def __init__(self, application: Application) -> None:
        self.application, self.prefix = application, settings.STATIC_URL
        self.preparing = asyncio.Lock()

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        path = scope["path"]
        if not (path.startswith(self.prefix) and scope["method"] in ("GET", "HEAD")):
            return await self.application(scope, receive, send)
        if (name := path.removeprefix(self.prefix)) not in _ready and files.exists(name):
            async with self.preparing:
                _ready[name] = _ready.get(name) or await asyncio.to_thread(_prepared, name)
        return await (reply_to(name, scope["query_string"], headers_of(scope)) or MISSING).send(scope, send)
