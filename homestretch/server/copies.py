"""An answer that was rendered for a stranger, kept ready for the next.

Each visitor still gets cookies and a CSRF token of their own. The text around the token is compressed once.
"""

import re
import secrets
import struct
import time
import zlib
from collections import OrderedDict
from collections.abc import Hashable, Mapping
from typing import Any

from django.conf import settings
from django.http import HttpRequest
from django.middleware.csrf import get_token

from clubs.access import BROWSER_COOKIE, Actor
from homestretch.server.asgi import GZIPPED, Headers, Reply, has_already, takes_gzip

TOKEN = re.compile(rb'(?<=name="csrfmiddlewaretoken" value=")\w{64}')
SECRET = re.compile(r"[a-zA-Z0-9]{32}")
GZIP_HEAD, LAST_BLOCK = b"\x1f\x8b\x08\0\0\0\0\0\0\xff", b"\x03\0"
KEPT_BYTES, KEPT_SECONDS, LEAST_SIZE = 32_000_000, 300, 4000


def _deflated(piece: bytes) -> bytes:
    """Whole blocks that refer to nothing before them, so that pieces can be put end to end (RFC 1951)."""
    deflater = zlib.compressobj(wbits=-15)
    return deflater.compress(piece) + deflater.flush(zlib.Z_SYNC_FLUSH)


def _stored(piece: bytes) -> bytes:
    return struct.pack("<BHH", 0, len(piece), len(piece) ^ 0xFFFF) + piece


class Copy:
    def __init__(self, status: int, headers: Headers, body: bytes) -> None:
        self.status, self.made = status, time.monotonic()
        named = [(name.lower(), value) for name, value in headers]
        self.headers = [pair for pair in named if pair[0] not in (b"set-cookie", b"content-length")]
        self.etag = dict(named).get(b"etag", b"")
        # Each cookie's name, and its attributes.
        self.cookies = {
            value.partition(b"=")[0].decode(): value.partition(b";")[2]
            for name, value in named
            if name == b"set-cookie"
        }
        self.pieces = TOKEN.split(body)
        is_text = len(body) > 200 and dict(named).get(b"content-type", b"").startswith(b"text/")
        self.deflated = [_deflated(piece) for piece in self.pieces] if is_text else []
        if is_text:
            self.headers.append((b"vary", b"accept-encoding"))
        self.size = LEAST_SIZE + len(body) + sum(map(len, self.deflated))
        self._whole = self._gzip(b"") if self.deflated and len(self.pieces) == 1 else b""

    @property
    def can_be_shared(self) -> bool:
        return self.status in (200, 204) and self.cookies.keys() <= {
            settings.CSRF_COOKIE_NAME,
            BROWSER_COOKIE,
        }

    @property
    def is_busy(self) -> bool:
        return any(name == b"x-busy" for name, _ in self.headers)

    def _gzip(self, token: bytes) -> bytes:
        plain = token.join(self.pieces)
        ending = struct.pack("<II", zlib.crc32(plain), len(plain))
        return GZIP_HEAD + _stored(token).join(self.deflated) + LAST_BLOCK + ending

    def reply_to(self, asked: dict[bytes, bytes], cookies: Mapping[str, str]) -> Reply:
        if has_already(asked, self.etag):
            return Reply(304, self.headers)
        headers, token, own = list(self.headers), b"", {}
        if len(self.pieces) > 1:
            secret = cookies.get(settings.CSRF_COOKIE_NAME, "")
            request = HttpRequest()
            request.META["CSRF_COOKIE"] = secret if SECRET.fullmatch(secret) else secrets.token_hex(16)
            token, own[settings.CSRF_COOKIE_NAME] = get_token(request).encode(), request.META["CSRF_COOKIE"]
        if BROWSER_COOKIE in self.cookies and BROWSER_COOKIE not in cookies:
            own[BROWSER_COOKIE] = Actor().with_browser().browser
        for name, value in own.items():
            headers.append((b"set-cookie", f"{name}={value};".encode() + self.cookies[name]))
        if self.deflated and takes_gzip(asked):
            return Reply(self.status, [*headers, GZIPPED], self._whole or self._gzip(token))
        return Reply(self.status, headers, token.join(self.pieces))


class Copies:
    """The latest copy for each address, up to a size in all. The oldest goes first."""

    def __init__(self) -> None:
        self.kept: OrderedDict[Hashable, tuple[Any, Copy]] = OrderedDict()
        self.size = 0

    def get(self, address: Hashable) -> tuple[Any, Copy] | None:
        """It comes with the versions that it was made for."""
        self._trim()
        return self.kept.get(address)

    def keep(self, address: Hashable, versions: Any, copy: Copy) -> None:
        if older := self.kept.pop(address, None):
            self.size -= older[1].size
        self.kept[address] = versions, copy
        self.size += copy.size
        self._trim()

    def _trim(self) -> None:
        while self.kept:
            _, oldest = next(iter(self.kept.values()))
            if self.size <= KEPT_BYTES and time.monotonic() - oldest.made < KEPT_SECONDS:
                return
            self.size -= self.kept.popitem(last=False)[1][1].size
