"""ASGI middleware for requests that come through the tunnel, which has a port that nothing else is told of."""

from collections.abc import Awaitable
from contextlib import suppress
from ipaddress import ip_address
from typing import Any
from urllib.parse import urlsplit

from homestretch.server.asgi import NOBODY, Application
from homestretch.sharing.control import Sharing


def through_tunnel(application: Application, sharing: Sharing) -> Application:
    # Not a coroutine, which every spectator's socket would keep in memory.
    def route(scope: Any, receive: Any, send: Any) -> Awaitable[None]:
        tunnel = sharing.tunnel
        if tunnel and scope["type"] == "http" and tuple(scope["server"]) == ("127.0.0.1", tunnel.port):
            headers = [pair for pair in scope["headers"] if pair[0] not in (b"host", b"x-forwarded-for")]
            scope = scope | {
                "scheme": "https",
                "client": [_visitor(scope["headers"]), 0],
                "headers": [*headers, (b"host", urlsplit(tunnel.address).netloc.encode())],
            }
        return application(scope, receive, send)

    return route


def _visitor(headers: list[tuple[bytes, bytes]]) -> str:
    """Cloudflare adds the true address after any that the visitor claims. The tunnel's own would make them look local."""
    claimed = b",".join(value for name, value in headers if name == b"x-forwarded-for")
    with suppress(ValueError):
        return str(ip_address(claimed.rpartition(b",")[2].strip().decode()))
    return NOBODY
