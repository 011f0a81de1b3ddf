"""Frames reach real sockets whole and in order, straight from the hub and by plain ASGI."""

import asyncio
import json
import re
import socket
import struct
from contextlib import ExitStack

import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.frames import Frame as WebSocketFrame
from websockets.frames import Opcode
from websockets.sync.client import connect

from live.realtime.fast_send import AsgiSender, Audience, attach, websocket_frame
from live.realtime.frames import CROWD, PAGE, SNAPSHOT, Frame
from live.realtime.sockets import LISTEN_ONLY

PATIENCE = 30
# Each quotation mark is six bytes of HTML.
LONG_NAMES = [f"{post:02}" + '"' * 28 for post in range(1, 21)]


def listen(server, path, **options):
    return connect(server.ws + path, proxy=None, ping_interval=None, open_timeout=PATIENCE, **options)


def snapshot(spectator):
    """The version and text of the next snapshot, passing over counts of the crowd."""
    while (text := spectator.recv(PATIENCE)).startswith('<span id="crowd">'):
        pass
    (version,) = set(re.findall(r'data-version="(\d+)"', text))
    return int(version), text


def change(server, race, action="advance"):
    race.update(server.act(race, action, version=race["version"]).raise_for_status().json())
    return race["version"]


def test_a_late_joiner_gets_the_present_snapshot(server):
    race = server.race()
    change(server, race)
    change(server, race)
    with listen(server, race["socket"]) as first, listen(server, race["socket"]) as second:
        version, text = snapshot(first)
        assert version == race["version"]
        assert "Ember Lane" in text
        assert snapshot(second) == (version, text)


def test_a_bot_gets_the_state_as_json(server):
    race = server.race()
    with listen(server, f"/ws/{race['id']}/json/") as bot:
        assert json.loads(bot.recv(PATIENCE))["version"] == race["version"]
        change(server, race)
        state = json.loads(bot.recv(PATIENCE))
    assert (state["type"], state["version"], state["scores"]) == (SNAPSHOT, race["version"], race["scores"])


def test_every_socket_gets_each_change_of_its_own_race(server):
    race, other = server.race(), server.race(["Night Ferry", "Second Wind"])
    with ExitStack() as stack:
        crowd = [stack.enter_context(listen(server, race["socket"])) for _ in range(40)]
        stack.enter_context(listen(server, other["socket"]))
        assert {snapshot(spectator)[0] for spectator in crowd} == {race["version"]}
        for action in ("advance", "advance", "undo", "advance"):
            change(server, other, action)
            version = change(server, race, action)
            ((heard, text),) = {snapshot(spectator) for spectator in crowd}
            assert heard == version
            assert "Ember Lane" in text


def test_pongs_and_snapshots_share_a_socket(server):
    race = server.race()
    with listen(server, race["socket"]) as spectator:
        snapshot(spectator)
        for action in ("advance", "undo") * 5:
            pong = spectator.ping()  # Twisted writes the answer, which takes the socket off the direct path.
            version = change(server, race, action)
            assert snapshot(spectator)[0] == version
            assert pong.wait(PATIENCE)


def test_a_socket_that_is_reset_troubles_nobody(server):
    race = server.race()
    with (
        listen(server, race["socket"]) as staying,
        socket.create_connection(("127.0.0.1", server.port)) as raw,
    ):
        raw.sendall(
            f"GET {race['socket']} HTTP/1.1\r\nHost: 127.0.0.1\r\n"
            "Upgrade: websocket\r\nConnection: Upgrade\r\n"
            "Sec-WebSocket-Key: dGhlIHNhbXBsZSBub25jZQ==\r\nSec-WebSocket-Version: 13\r\n\r\n".encode()
        )
        assert raw.recv(12) == b"HTTP/1.1 101"
        snapshot(staying)
        raw.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
        raw.close()
        for _ in range(2):
            assert change(server, race) == snapshot(staying)[0]


def test_a_stalled_reader_delays_nobody_and_then_gets_whole_frames_up_to_the_newest(server):
    race = server.race(LONG_NAMES)
    narrow = socket.socket()
    narrow.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 2048)
    # The server's send buffer is sized by the segment, and loopback's is 64 KB.
    narrow.setsockopt(socket.IPPROTO_TCP, socket.TCP_MAXSEG, 536)
    narrow.connect(("127.0.0.1", server.port))
    # The client stops reading its socket once more than `max_queue` frames wait unread.
    with (
        listen(server, race["socket"], sock=narrow, max_queue=1) as stalled,
        listen(server, race["socket"]) as prompt,
    ):
        sent = dict([snapshot(prompt)])
        assert snapshot(stalled) in sent.items()
        while sum(map(len, sent.values())) < 1_000_000:
            version = change(server, race, "undo" if race["round"] else "advance")
            heard, sent[version] = snapshot(prompt)
            assert heard == version

        late = [snapshot(stalled)]
        while late[-1][0] != race["version"]:
            late.append(snapshot(stalled))
        assert late == sorted(set(late))
        assert all(text == sent[version] for version, text in late)
        assert len(late) < len(sent) - 1, "The server kept every frame for the reader, or it never stalled."

        assert change(server, race, "undo" if race["round"] else "advance") == snapshot(stalled)[0]


@pytest.mark.parametrize("path", [f"/ws/{'0' * 20}/page/", "/ws/short/page/", "/elsewhere/"])
def test_an_unknown_game_is_refused(server, path):
    with pytest.raises(InvalidStatus) as refusal, listen(server, path):
        pass
    assert refusal.value.response.status_code == 403


@pytest.mark.parametrize("message", ["advance", b"\x00"])
def test_a_socket_that_sends_is_closed(server, message):
    race = server.race()
    with listen(server, race["socket"]) as spectator:
        snapshot(spectator)
        spectator.send(message)
        with pytest.raises(ConnectionClosed) as closing:
            snapshot(spectator)
    assert closing.value.rcvd.code == LISTEN_ONLY
    assert server.http.get(f"/api/v1/races/{race['id']}").json()["version"] == race["version"]


@pytest.mark.parametrize("text", ["", "a" * 125, "a" * 126, "a" * 65535, "a" * 65536, "馬" * 42], ids=len)
def test_a_prebuilt_frame_is_what_a_library_would_send(text):
    payload = text.encode()
    assert websocket_frame(payload) == WebSocketFrame(Opcode.TEXT, payload).serialize(mask=False)


class Listener:
    """The far end of a plain ASGI `send`, which blocks while `reading` is clear."""

    def __init__(self, audience):
        self.heard = []
        self.reading = asyncio.Event()
        self.reading.set()
        self.sender = attach(audience, {"type": "websocket"}, self.send)

    async def send(self, text):
        await self.reading.wait()
        self.heard.append(text)


async def publish(audience, version, kind=SNAPSHOT):
    audience.send([Frame(PAGE, kind, version, f"{kind} {version}")])
    for _ in range(5):
        await asyncio.sleep(0)


def test_plain_asgi_gets_the_latest_then_each_newer_frame_until_it_closes():
    async def watch():
        audience = Audience()
        await publish(audience, 1)
        await publish(audience, 2)
        listener = Listener(audience)
        assert isinstance(listener.sender, AsgiSender)
        await publish(audience, 1, CROWD)
        for version in (4, 3, 4, 5):
            await publish(audience, version)
        listener.sender.close()
        await publish(audience, 6)
        assert listener.heard == ["snapshot 2", "crowd 1", "snapshot 4", "snapshot 5"]
        assert not audience.senders

    asyncio.run(watch())


def test_a_stalled_plain_asgi_reader_delays_nobody_and_skips_to_the_newest():
    async def watch():
        audience = Audience()
        stalled, prompt = Listener(audience), Listener(audience)
        stalled.reading.clear()
        for version in range(1, 6):
            await publish(audience, version)
        assert prompt.heard == [f"snapshot {version}" for version in range(1, 6)]
        stalled.reading.set()
        await publish(audience, 5)
        assert stalled.heard == ["snapshot 1", "snapshot 5"]

    asyncio.run(watch())
