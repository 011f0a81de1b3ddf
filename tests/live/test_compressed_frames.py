"""Frames are compressed once for all, yet every reader can inflate them, however it has stalled and caught up."""

import asyncio
import random
from types import SimpleNamespace

import pytest
from websockets.client import ClientProtocol
from websockets.extensions.permessage_deflate import PerMessageDeflate
from websockets.frames import Opcode
from websockets.protocol import State

from live.realtime import fast_send
from live.realtime.fast_send import Audience, DirectSender
from live.realtime.frames import CROWD, PAGE, ROOM, SNAPSHOT, Frame

PING = b"\x89\x00"


class Connection:
    """Twisted's transport as a `DirectSender` sees it, with another library reading at the far end."""

    disconnecting = False

    def __init__(self, audience, lot, deflates, descriptor):
        self.descriptor = descriptor
        self.lot, self.queued, self.heard = lot, b"", []
        self.reader = ClientProtocol(None, state=State.OPEN)
        self.reader.extensions = [PerMessageDeflate(False, False, 15, 15)] * deflates
        DirectSender(
            audience,
            SimpleNamespace(transport=self, state=1, STATE_OPEN=1, _perMessageCompress=deflates or None),
        )

    def fileno(self):
        return self.descriptor

    def unregisterProducer(self):
        pass

    def registerProducer(self, producer, streaming):
        self.producer = producer

    def send(self, data):
        assert not self.queued
        taken = len(data) if self.lot.random() < 0.8 else self.lot.choice([0, self.lot.randrange(len(data))])
        if not taken:
            raise BlockingIOError
        self.deliver(data[:taken])
        return taken

    def write(self, data):
        if data:
            self.queued += data
            self.producer.pauseProducing()

    def drain(self):
        if data := self.queued:
            self.queued = b""
            self.deliver(data)
            self.producer.resumeProducing()

    def deliver(self, data):
        self.reader.receive_data(data)
        assert self.reader.parser_exc is None
        self.heard += [
            frame.data.decode() for frame in self.reader.events_received() if frame.opcode is Opcode.TEXT
        ]


@pytest.mark.parametrize("seed", range(5))
def test_each_reader_gets_true_frames_in_order_and_ends_on_the_latest(seed, monkeypatch):
    monkeypatch.setattr(fast_send, "AT_A_TIME", 2)
    lot, audience, sent, connections = random.Random(seed), Audience(), [], []
    monkeypatch.setattr(fast_send, "_write", lambda descriptor, data: connections[descriptor].send(data))
    words = [lot.randbytes(4).hex() for _ in range(60)]

    async def evening():
        for _ in range(400):
            match lot.choice(["join", "send", "send", "ping", "drain", "drain", "turn"]):
                case "join" if len(connections) < 9:
                    connections.append(Connection(audience, lot, lot.random() < 0.8, len(connections)))
                case "send":
                    frames = []
                    for kind in lot.sample([SNAPSHOT, ROOM, CROWD], lot.choice([1, 1, 1, 2])):
                        words[lot.randrange(60)] = lot.randbytes(4).hex()
                        sent.append(f"{kind} {len(sent)} {' '.join(words)}")
                        frames.append(Frame(PAGE, kind, len(sent), sent[-1]))
                    audience.send(frames)
                case "ping" if connections:
                    lot.choice(connections).write(PING)
                case "drain":
                    for connection in lot.sample(connections, len(connections) // 2):
                        connection.drain()
                case _:
                    await asyncio.sleep(0)
        for _ in range(10):
            await asyncio.sleep(0)
            for connection in connections:
                connection.drain()

    asyncio.run(evening())
    for connection in connections:
        for kind, latest in audience.latest.items():
            order = [sent.index(text) for text in connection.heard if text.startswith(kind)]
            assert order == sorted(set(order))
            assert sent[order[-1]] == latest.text
