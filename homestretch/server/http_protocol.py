"""Daphne's HTTP protocol, with the limits that must hold before Django sees anything."""

import asyncio
import json
from typing import Any

from daphne.http_protocol import HTTPFactory, WebRequest

LARGEST_BODY = 1_000_000
LARGEST_UPLOAD = 52_000_000


class LimitedRequest(WebRequest):  # type: ignore[misc]
    """Refuses a body as soon as it is known to be too large. Daphne would first store all of it."""

    received = 0
    refused = False

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        # Django parses forms, off the event loop.
        super().__init__(*args, **kwargs, parsePOSTFormSubmission=False)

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
                self.release_channel()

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


def limited_channel(factory: HTTPFactory, address: Any) -> Any:
    channel = HTTPFactory.buildProtocol(factory, address)
    channel.requestFactory = LimitedRequest
    return channel
