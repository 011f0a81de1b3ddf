"""The ways that frames reach one socket. Outside `homestretch.server`, only this reaches under ASGI.

A `DirectSender` takes bytes straight to the kernel while Twisted has nothing queued for the socket. It learns
when that is by registering as the transport's producer, with a buffer that is always full: any write through
Twisted (the handshake, a ping, the rest of a short write) pauses it, and it resumes once that has drained. So
bytes never interleave, and a reader that stalls holds the rest of one write and no more.
"""

import asyncio
import os
import socket
import struct
import sys
import zlib
from array import array
from collections.abc import Awaitable, Callable, Mapping, Sequence
from itertools import repeat
from typing import Any

from channels.generic.websocket import AsyncWebsocketConsumer

from live.realtime.frames import ROOM, SNAPSHOT, Frame

PROTOCOL = "homestretch.protocol"
"""The scope extension under which `homestretch serve` passes daphne's protocol object. It does so only if the
insides of Twisted and autobahn that a `DirectSender` uses have passed its start-up check."""


TEXT, DEFLATED_TEXT = 0x81, 0xC1
AT_A_TIME = 250
"""Sockets written to on one turn of the event loop, so that a crowd holds up neither its host nor another race."""
DEFLATED = (ROOM, SNAPSHOT)


def websocket_frame(payload: bytes, first_byte: int = TEXT) -> bytes:
    """One final, unmasked text frame (RFC 6455, section 5.2)."""
    size = len(payload)
    if size < 126:
        return struct.pack("!BB", first_byte, size) + payload
    if size < 65536:
        return struct.pack("!BBH", first_byte, 126, size) + payload
    return struct.pack("!BBQ", first_byte, 127, size) + payload


def deflated_frame(payload: bytes, after: bytes = b"") -> bytes:
    """A compressed message (RFC 7692), which may refer back to `after` if that was the reader's last such message."""
    deflater = zlib.compressobj(9, wbits=-15, zdict=after)
    return websocket_frame(
        (deflater.compress(payload) + deflater.flush(zlib.Z_SYNC_FLUSH))[:-4], DEFLATED_TEXT
    )


if sys.platform == "win32":

    def _write(descriptor: int, data: bytes) -> int:
        borrowed = socket.socket(fileno=descriptor)
        try:
            return borrowed.send(data)
        finally:
            borrowed.detach()

else:
    _write = os.write


def _write_to_each(descriptors: Sequence[int], data: bytes) -> list[int]:
    """How much each took. The loop runs in C, and touches none of the sockets' scattered objects."""
    sent: list[int] = []
    writes = map(_write, descriptors, repeat(data))
    while len(sent) < len(descriptors):
        try:
            sent.extend(writes)
        except OSError:  # Full or closed. Twisted knows what to do about either.
            sent.append(0)
    return sent


class Audience:
    """The sockets that get the same frames, and the newest frame of each kind.

    A snapshot is much like the one before it, so it is compressed against that, once for all. That needs every ready
    socket's last compressed message to be the same. Small frames go uncompressed, which leaves a reader's window alone.
    """

    def __init__(self) -> None:
        self.latest: dict[str, Frame] = {}
        self.senders: set[DirectSender | AsgiSender] = set()
        self.ready: dict[bool, dict[int, DirectSender]] = {True: {}, False: {}}
        """By whether they take compression, and then by descriptor."""
        self.asgi: set[AsgiSender] = set()
        self._alone: dict[tuple[str, bool], bytes] = {}
        self._in_every_window = b""
        self._data: dict[bool, bytes] = {}
        self._owed = {True: array("q"), False: array("q")}
        """The ready sockets that have yet to be sent `_data`."""

    def send(self, frames: Sequence[Frame]) -> None:
        self._write_owed(None)
        plain = small = b""
        for frame in frames:
            if frame.kind not in self.latest or frame.version > self.latest[frame.kind].version:
                self.latest[frame.kind], payload = frame, frame.text.encode()
                self._alone.pop((frame.kind, True), None)
                self._alone[frame.kind, False] = websocket_frame(payload)
                plain += self._alone[frame.kind, False]
                small += self._next_deflated(frame.kind, payload)
        if plain:
            self._data = {True: small, False: plain}
            self._owed = {deflates: array("q", ready) for deflates, ready in self.ready.items()}
            self._go_on()
            for sender in self.asgi:
                sender.wake.set()

    def _next_deflated(self, kind: str, payload: bytes) -> bytes:
        if kind not in DEFLATED:
            return self._alone[kind, False]
        after, self._in_every_window = self._in_every_window, payload if kind == SNAPSHOT else b""
        return deflated_frame(payload, after) if self.ready[True] else b""

    def _go_on(self) -> None:
        self._write_owed(AT_A_TIME)
        if any(self._owed.values()):
            asyncio.get_running_loop().call_soon(self._go_on)

    def _write_owed(self, most: int | None) -> None:
        for deflates, owed in self._owed.items():
            if owed:
                data, some = self._data[deflates], owed[:most]
                del owed[:most]
                if (sent := _write_to_each(some, data)).count(len(data)) != len(sent):
                    for descriptor, count in zip(some, sent, strict=True):
                        if count != len(data):
                            self.ready[deflates][descriptor].transport.write(data[count:])

    def take_owed(self, sender: "DirectSender") -> bytes:
        """For a socket that leaves the ready ones before its turn."""
        if sender.descriptor not in (owed := self._owed[sender.deflates]):
            return b""
        owed.remove(sender.descriptor)
        return self._data[sender.deflates]

    def unseen(self, seen: Mapping[str, Frame]) -> list[Frame]:
        return [frame for kind, frame in self.latest.items() if seen.get(kind) is not frame]

    def catching_up(self, frames: Sequence[Frame], *, deflates: bool) -> bytes:
        """These refer to nothing earlier, and the snapshot is the last to be compressed."""
        for frame in frames:
            if (frame.kind, deflates) not in self._alone:
                payload = frame.text.encode()
                encode = deflated_frame if frame.kind in DEFLATED else websocket_frame
                self._alone[frame.kind, deflates] = encode(payload)
        in_order = sorted(frames, key=lambda frame: (frame.kind != ROOM, frame.kind != SNAPSHOT))
        return b"".join(self._alone[frame.kind, deflates] for frame in in_order)


def _always() -> bool:
    return True


class DirectSender:
    __slots__ = ("audience", "deflates", "descriptor", "protocol", "seen", "transport")

    def __init__(self, audience: Audience, protocol: Any) -> None:
        self.audience = audience
        self.protocol = protocol
        self.transport = protocol.transport
        self.deflates = protocol._perMessageCompress is not None
        self.descriptor = self.transport.fileno()
        self.seen: Mapping[str, Frame] = {}
        audience.senders.add(self)
        self.transport.unregisterProducer()  # The HTTP channel that carried the upgrade is done with.
        self.transport._isSendBufferFull = _always  # Not `bufferSize = 0`: that is also the size of a read.
        self.transport.registerProducer(self, streaming=True)
        self.resumeProducing()

    def pauseProducing(self) -> None:
        if self.audience.ready[self.deflates].pop(self.descriptor, None):
            self.seen = dict(self.audience.latest)
            self.transport.write(self.audience.take_owed(self))

    def resumeProducing(self) -> None:
        if self.protocol.state != self.protocol.STATE_OPEN or self.transport.disconnecting:
            self.close()
        elif missed := self.audience.unseen(self.seen):
            self.seen = dict(self.audience.latest)
            self.transport.write(self.audience.catching_up(missed, deflates=self.deflates))
        else:
            self.audience.ready[self.deflates][self.descriptor] = self

    def stopProducing(self) -> None:
        # Twisted calls this before it closes the socket. Later, the descriptor may be another's.
        if self.audience.ready[self.deflates].get(self.descriptor) is self:
            del self.audience.ready[self.deflates][self.descriptor]
            self.audience.take_owed(self)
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
