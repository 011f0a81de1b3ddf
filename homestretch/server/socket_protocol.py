"""Daphne's WebSocket protocol, made lean for a large crowd that only listens."""

import time
from collections.abc import Sequence
from typing import Any

from autobahn.websocket.compress import PerMessageDeflateOffer, PerMessageDeflateOfferAccept
from daphne.ws_protocol import WebSocketProtocol

FLOOD_BYTES, FLOOD_SECONDS = 2048, 10


def _accept_deflate(offers: Sequence[Any]) -> Any:
    """What browsers offer. `live.realtime.fast_send` compresses once for all, so it cannot oblige any other wish."""
    for offer in offers:
        if isinstance(offer, PerMessageDeflateOffer) and not (
            offer.request_no_context_takeover or offer.request_max_window_bits
        ):
            return PerMessageDeflateOfferAccept(offer)
    return None


class ListenerProtocol(WebSocketProtocol):  # type: ignore[misc]
    """A spectator has nothing to send but pongs, so one that sends much is cut off."""

    heard = 0
    heard_since = 0.0

    @classmethod
    def serve_for(cls, factory: Any) -> None:
        """Take the factory's options once. Autobahn would copy them to each socket, and pretty-print them."""
        factory.perMessageCompressionAccept = _accept_deflate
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
