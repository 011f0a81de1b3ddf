"""What the ASGI middleware share: their types, a request's headers, and answers that are ready in memory."""

import zlib
from collections.abc import Awaitable, Callable, Sequence
from typing import Any, NamedTuple

type Application = Callable[[Any, Any, Any], Awaitable[None]]
type Headers = Sequence[tuple[bytes, bytes]]

NOBODY = "192.0.0.8"
"""The address that is reserved for a sender who has none."""
GZIPPED = (b"content-encoding", b"gzip")


def headers_of(scope: Any) -> dict[bytes, bytes]:
    return dict(scope["headers"])


def takes_gzip(asked: dict[bytes, bytes]) -> bool:
    return b"gzip" in asked.get(b"accept-encoding", b"")


def has_already(asked: dict[bytes, bytes], etag: bytes) -> bool:
    """A proxy may have weakened the tag, so its `W/` is not compared."""
    return bool(etag) and etag.removeprefix(b"W/") in asked.get(b"if-none-match", b"")


def gzipped(content: bytes) -> bytes:
    return zlib.compress(content, 9, wbits=31)


class Reply(NamedTuple):
    status: int
    headers: Headers
    body: bytes = b""

    @property
    def all_headers(self) -> Headers:
        length = [] if self.status in (204, 304) else [(b"content-length", b"%d" % len(self.body))]
        return [*self.headers, *length]

    async def send(self, scope: Any, send: Any) -> None:
        await send({"type": "http.response.start", "status": self.status, "headers": self.all_headers})
        await send({"type": "http.response.body", "body": b"" if scope["method"] == "HEAD" else self.body})
