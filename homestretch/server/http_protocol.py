"""Daphne's HTTP protocol, with the limits that must hold before Django sees anything."""

import asyncio
import json
import time
from typing import Any

from daphne.http_protocol import HTTPFactory, WebRequest
from twisted.web.http import HTTPChannel

from homestretch.server import shortcuts

LARGEST_BODY = 1_000_000
LARGEST_UPLOAD = 52_000_000
PATIENCE_SECONDS = 20
"""For a request to arrive, and for the next on a connection. The reader of a download may rest three times as long."""
SLOWEST_UPLOAD = 5_000
"""Bytes a second. A body gets more time as it comes."""


class LimitedRequest(WebRequest):  # type: ignore[misc]
    """Refuses a body as soon as it is known to be too large. Daphne would first store all of it."""

    received = 0
    refused = False
    whole = False

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        # Django parses forms, off the event loop.
        super().__init__(*args, **kwargs, parsePOSTFormSubmission=False)
        self.moved_at, self.written = time.monotonic(), 0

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
        self.whole = True
        if self.refused or self.server.stopping:
            self.channel.loseConnection()
        else:
            super().requestReceived(*request_line)
            if self.transport is None and self.channel:
                self.release_channel()

    def check_timeouts(self) -> None:
        """The server calls this every few seconds."""
        now = time.monotonic()
        if self.whole and (self.sentLength != self.written or not self.transport.producerPaused):
            self.moved_at, self.written = now, self.sentLength
        elif (
            now - self.moved_at > PATIENCE_SECONDS * (3 if self.whole else 1) + self.received / SLOWEST_UPLOAD
        ):
            self.transport.abortConnection()

    def release_channel(self) -> None:
        """Once upgraded to a socket, this and its channel would keep each other until a full collection."""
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
            asyncio.get_running_loop().call_later(3, self.transport.abortConnection)


class Channel(HTTPChannel):
    transport: Any

    def dataReceived(self, data: bytes) -> None:
        if not (self.requests or self._buffer) and (answer := shortcuts.answer_to(data)):
            self.resetTimeout()  # type: ignore[no-untyped-call]
            self.transport.write(answer)
        else:
            super().dataReceived(data)  # type: ignore[no-untyped-call]


def limited_channel(factory: HTTPFactory, address: Any) -> Any:
    factory.protocol = Channel
    channel = HTTPFactory.buildProtocol(factory, address)
    channel.requestFactory, channel.timeOut = LimitedRequest, PATIENCE_SECONDS
    return channel
