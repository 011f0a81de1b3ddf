"""Daphne's HTTP and socket protocols, with the limits that must hold before Django sees anything."""

import json
import time
from typing import Any

from daphne.http_protocol import HTTPFactory, WebRequest
from daphne.server import twisted_loop
from daphne.ws_protocol import WebSocketProtocol

LARGEST_BODY = 1_000_000
LARGEST_UPLOAD = 52_000_000
FLOOD_BYTES, FLOOD_SECONDS = 2048, 10


class LimitedRequest(WebRequest):  # type: ignore[misc]
    """Refuses a body as soon as it is known to be too large. Daphne would first store all of it."""

    __hash__, __eq__ = object.__hash__, object.__eq__  # The same as daphne's, which are in Python.
    received = 0
    refused = False

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(
            *args, **kwargs, parsePOSTFormSubmission=False
        )  # Django does that, off the event loop.

    def __repr__(self) -> str:
        """Daphne logs this of a request that overstays. Twisted's would show the query, where a link's token is."""
        return f"<request for {(self.path or b'').decode(errors='replace')}>"

    def gotLength(self, length: int | None) -> None:
        self._weigh(length or 0)
        super().gotLength(0 if self.refused else length)

    def handleContentChunk(self, data: bytes) -> None:
        self.received += len(data)
        self._weigh(self.received)
        if not self.refused:
            super().handleContentChunk(data)

    def requestReceived(self, *request_line: bytes) -> None:
        if self.refused or self.server.stopping:
            self.channel.loseConnection()
        else:
            super().requestReceived(*request_line)
            if self.transport is None and self.channel:
                # Upgraded to a socket. This and its channel would keep each other until a full collection.
                self.channel.requests.clear()
                self.content.close()

    def _weigh(self, size: int) -> None:
        upload = (self.getHeader(b"content-type") or b"").startswith(b"multipart/form-data")
        most = LARGEST_UPLOAD if upload else LARGEST_BODY
        if size > most and not self.refused:
            self.refused = True
            body = json.dumps(
                {"detail": f"The request is too large. The most is {most // 10**6} MB."}
            ).encode()
            head = ["HTTP/1.1 413 Content Too Large", "Content-Type: application/json", "Connection: close"]
            self.transport.write("\r\n".join([*head, f"Content-Length: {len(body)}", "", ""]).encode() + body)
            # Closing on unread data would reset the connection, and the answer could be lost.
            twisted_loop.call_later(3, self.transport.abortConnection)


def limited_channel(factory: HTTPFactory, address: Any) -> Any:
    channel = HTTPFactory.buildProtocol(factory, address)
    channel.requestFactory = LimitedRequest
    return channel


class _WithoutDebug:
    """Autobahn's log. It builds an event for each debug line, several to a ping, before dropping it."""

    def debug(self, *args: Any, **kwargs: Any) -> None:
        pass

    def __getattr__(self, name: str) -> Any:
        return getattr(WebSocketProtocol.log, name)


class ListenerProtocol(WebSocketProtocol):  # type: ignore[misc]
    """A spectator has nothing to send but pongs, so one that sends much is cut off."""

    __hash__, __eq__ = object.__hash__, object.__eq__
    log = _WithoutDebug()
    heard = 0
    heard_since = 0.0

    @classmethod
    def serve_for(cls, factory: Any) -> None:
        """Take the factory's options once. Autobahn would copy them to each socket, and pretty-print them."""
        for name in WebSocketProtocol.CONFIG_ATTRS:
            option = getattr(factory, name)
            setattr(cls, name, staticmethod(option) if callable(option) else option)
        cls.CONFIG_ATTRS = ()
        factory.protocol = cls

    def onOpen(self) -> None:
        super().onOpen()
        # Copies of the handshake, which would last as long as the socket.
        self.http_request_data = self.http_response_data = self.http_headers = self.request.headers = None
        self.clean_headers.clear()

    def connectionLost(self, reason: Any) -> None:
        super().connectionLost(reason)
        self.is_closed = None  # Its result is this object, a cycle that would wait for a full collection.

    def dataReceived(self, data: bytes) -> None:
        if self.state != self.STATE_CONNECTING:
            if (now := time.monotonic()) - self.heard_since > FLOOD_SECONDS:
                self.heard, self.heard_since = 0, now
            self.heard += len(data)
            if self.heard > FLOOD_BYTES:
                self.dropConnection(abort=True)
                return
        super().dataReceived(data)
