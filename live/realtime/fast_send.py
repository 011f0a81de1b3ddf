"""The ways that frames reach one socket. Outside `homestretch.server`, only this reaches under ASGI.

A `DirectSender` takes bytes straight to the kernel while Twisted has nothing queued for the socket. It learns
when that is by registering as the transport's producer, with a buffer that is always full: any write through
Twisted (the handshake, a ping, the rest of a short write) pauses it, and it resumes once that has drained. So
bytes never interleave, and a reader that stalls holds the rest of one write and no more.
"""

import asyncio
import socket
import struct
from collections.abc import Awaitable, Callable, Mapping, Sequence
from typing import Any

from channels.generic.websocket import AsyncWebsocketConsumer

from live.realtime.frames import Frame

PROTOCOL = "homestretch.protocol"
"""The scope extension under which `homestretch serve` passes daphne's protocol object. It does so only if the
insides of Twisted and autobahn that a `DirectSender` uses have passed its start-up check."""


def websocket_frame(text: str) -> bytes:
    """One final, unmasked text frame (RFC 6455, section 5.2)."""
    payload = text.encode()
    size = len(payload)
    if size < 126:
        return struct.pack("!BB", 0x81, size) + payload
    return (
        struct.pack("!BBH", 0x81, 126, size) if size < 65536 else struct.pack("!BBQ", 0x81, 127, size)
    ) + payload


class Audience:
    """The sockets that get the same frames, and the newest frame of each kind."""

    def __init__(self) -> None:
        self.latest: dict[str, Frame] = {}
        self.senders: set[DirectSender | AsgiSender] = set()
        self.ready: dict[Callable[[bytes], int], DirectSender] = {}
        self.asgi: set[AsgiSender] = set()
        self._encoded: dict[str, bytes] = {}

    def send(self, frames: Sequence[Frame]) -> None:
        fresh = [
            frame
            for frame in frames
            if frame.kind not in self.latest or frame.version > self.latest[frame.kind].version
        ]
        if not fresh:
            return
        for frame in fresh:
            self.latest[frame.kind] = frame
            self._encoded[frame.kind] = websocket_frame(frame.text)
        data = b"".join(self._encoded[frame.kind] for frame in fresh)
        size = len(data)
        short = []
        for send in self.ready:
            try:
                if (sent := send(data)) != size:
                    short.append((send, sent))
            except OSError:  # Full or closed. Twisted knows what to do about either.
                short.append((send, 0))
        for send, sent in short:
            self.ready[send].transport.write(data[sent:])
        for sender in self.asgi:
            sender.wake.set()

    def unseen(self, seen: Mapping[str, Frame]) -> list[Frame]:
        return [frame for kind, frame in self.latest.items() if seen.get(kind) is not frame]

    def encoded(self, frames: Sequence[Frame]) -> bytes:
        return b"".join(self._encoded[frame.kind] for frame in frames)


def _always() -> bool:
    return True


class DirectSender:
    __slots__ = ("audience", "protocol", "seen", "send", "transport")

    def __init__(self, audience: Audience, protocol: Any) -> None:
        self.audience = audience
        self.protocol = protocol
        self.transport = protocol.transport
        self.send = self.transport.getHandle().send
        self.seen: Mapping[str, Frame] = {}
        audience.senders.add(self)
        self.transport.unregisterProducer()  # The HTTP channel that carried the upgrade is done with.
        self.transport._isSendBufferFull = _always  # Not `bufferSize = 0`: that is also the size of a read.
        self.transport.registerProducer(self, streaming=True)
        self.resumeProducing()

    def pauseProducing(self) -> None:
        if self.audience.ready.pop(self.send, None):
            self.seen = dict(self.audience.latest)

    def resumeProducing(self) -> None:
        if self.protocol.state != self.protocol.STATE_OPEN or self.transport.disconnecting:
            self.close()
        elif missed := self.audience.unseen(self.seen):
            self.seen = dict(self.audience.latest)
            self.transport.write(self.audience.encoded(missed))
        else:
            self.audience.ready[self.send] = self

    def stopProducing(self) -> None:
        self.audience.ready.pop(self.send, None)
        self.audience.senders.discard(self)

    def close(self) -> None:
        self.stopProducing()
        if self.transport.producer is self:
            self.transport.unregisterProducer()


class AsgiSender:
    """Plain ASGI `send`, in a task of its own so that a slow reader delays nobody else."""

    def __init__(self, audience: Audience, send: Callable[[str], Awaitable[None]]) -> None:
        self.audience = audience
        self.wake = asyncio.Event()
        self.task = asyncio.create_task(self._feed(send))
        audience.senders.add(self)
        audience.asgi.add(self)

    async def _feed(self, send: Callable[[str], Awaitable[None]]) -> None:
        seen: dict[str, Frame] = {}
        while True:
            self.wake.clear()
            for frame in self.audience.unseen(seen):
                seen[frame.kind] = frame
                await send(frame.text)
            await self.wake.wait()

    def close(self) -> None:
        self.task.cancel()
        self.audience.senders.discard(self)
        self.audience.asgi.discard(self)


class ThreadlessConsumer(AsyncWebsocketConsumer):
    """Before each message Channels would visit a thread to tidy database connections, and this has none."""

    async def dispatch(self, message: dict[str, Any]) -> None:
        await getattr(self, message["type"].replace(".", "_"))(message)


def attach(
    audience: Audience, scope: Mapping[str, Any], send: Callable[[str], Awaitable[None]]
) -> DirectSender | AsgiSender:
    """Join an accepted socket to an audience. It gets the latest frames, then each new one."""
    protocol = scope.get("extensions", {}).get(PROTOCOL)
    transport: Any = getattr(protocol, "transport", None)
    # A TLS wrapper's handle is its TLS connection, and a transport that has closed has none.
    plain_tcp = transport is not None and transport.connected and type(transport.getHandle()) is socket.socket
    return DirectSender(audience, protocol) if plain_tcp else AsgiSender(audience, send)
