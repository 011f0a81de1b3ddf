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

    received = 0
    refused = False

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(
            *args, **kwargs, parsePOSTFormSubmission=False
        )  # Django does that, off the event loop.

    def gotLength(self, length: int | None) -> None:
        self._weigh(length or 0)
        super().gotLength(0 if self.refused else length)

    def handleContentChunk(self, data: bytes) -> None:
        self.received += len(data)
        self._weigh(self.received)
        if not self.refused:
            super().handleContentChunk(data)

    def requestReceived(self, *request_line: bytes) -> None:
        if self.refused:
            self.channel.loseConnection()
        else:
            super().requestReceived(*request_line)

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


class ListenerProtocol(WebSocketProtocol):  # type: ignore[misc]
    """A spectator has nothing to send but pongs, so one that sends much is cut off."""

    heard = 0
    heard_since = 0.0

    def dataReceived(self, data: bytes) -> None:
        if self.state != self.STATE_CONNECTING:
            if (now := time.monotonic()) - self.heard_since > FLOOD_SECONDS:
                self.heard, self.heard_since = 0, now
            self.heard += len(data)
            if self.heard > FLOOD_BYTES:
                self.dropConnection(abort=True)
                return
        super().dataReceived(data)
