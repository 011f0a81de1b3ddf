"""The per-process hub: who is watching what here, and one channel-layer message per change for the rest."""

import asyncio
import logging
import secrets
import threading
import time
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import batched, count
from typing import Any

from channels.db import database_sync_to_async
from channels.layers import get_channel_layer

from background import scheduler
from dice.errors import Refused
from live.models import Game, Room
from live.realtime import frames
from live.realtime.fast_send import Audience
from live.realtime.frames import MONEY, PAGE, ROOM, SNAPSHOT, Frame
from live.selectors.rooms import of_game_on

logger = logging.getLogger(__name__)

GROUP = "games"
SWEEP_SECONDS = 2
ROOM_SECONDS = 0.5
GIVE_WAY_SECONDS = 0.1
HEARTBEAT_SECONDS = 3
"""The next sweep after so long a silence breaks it. A page that hears nothing for 8 seconds stops saying "live"."""

type Versions = Sequence[tuple[str, str, int]]
"""What is watched, a kind of frame, and its version in the database."""


class Watchers:
    """Everyone in this process who is watching one game, or following one room."""

    def __init__(self) -> None:
        self.audiences: defaultdict[str, Audience] = defaultdict(Audience)
        self.room_id: str | None = None
        """Known once they have been loaded."""
        self.loading: asyncio.Task[bool] | None = None
        self.joining = 0
        self.announced = 0
        self.spoke = 0.0

    def version(self, kind: str) -> int:
        frame = self.audiences[PAGE].latest.get(kind)
        return frame.version if frame else 0

    def send(self, new: Sequence[Frame]) -> None:
        self.spoke = time.monotonic()
        for name in dict.fromkeys(frame.audience for frame in new):
            self.audiences[name].send([frame for frame in new if frame.audience == name])


class Hub:
    def __init__(self) -> None:
        self.id = secrets.token_hex(8)
        self.loop: asyncio.AbstractEventLoop | None = None
        self.watched: dict[str, Watchers] = {}
        self._other_processes: dict[str, tuple[float, Mapping[str, int]]] = {}
        self._serial = count(1)

    @property
    def running(self) -> bool:
        return self.loop is not None and self.loop.is_running()

    @property
    def listeners(self) -> int:
        return sum(
            len(one.senders) for watchers in self.watched.values() for one in watchers.audiences.values()
        )

    def start(self) -> None:
        if self.loop is not (loop := asyncio.get_running_loop()):
            self.loop, self.watched = loop, {}
            scheduler.repeat(SWEEP_SECONDS, self._sweep)
            scheduler.repeat(ROOM_SECONDS, self._follow_rooms)
            scheduler.repeat(1, self._listen)

    def post(self, ids: Sequence[str], new: Sequence[Frame]) -> None:
        """Send frames to the watchers of a game and its room, in every process. Any thread but the loop's may."""
        assert self.loop
        delivered = threading.Event()
        self.loop.call_soon_threadsafe(self._post, ids, new, delivered)
        # Were this thread to go on, it would take the interpreter between one socket and the next.
        delivered.wait(GIVE_WAY_SECONDS)

    async def watchers(self, watched: str) -> Watchers | None:
        """Of a game or a room, with its present state loaded, once however many are joining."""
        self.start()
        watchers = self.watched.get(watched) or self.watched.setdefault(watched, Watchers())
        if watchers.room_id:
            return watchers
        if watchers.loading is None or watchers.loading.done():
            watchers.loading = scheduler.spawn(self._load(watched, watchers))
        watchers.joining += 1
        try:
            return watchers if await asyncio.shield(watchers.loading) else None
        finally:
            watchers.joining -= 1

    def crowds(self) -> Counter[str]:
        """How many pages are open in each room, by its own address or that of any of its games."""
        crowds = self._here()
        for _, counts in list(self._other_processes.values()):
            crowds.update(counts)
        return crowds

    def _here(self) -> Counter[str]:
        here: Counter[str] = Counter()
        for watchers in list(self.watched.values()):
            here[watchers.room_id or ""] += len(watchers.audiences[PAGE].senders)
        return here

    def _post(self, ids: Sequence[str], new: Sequence[Frame], delivered: threading.Event) -> None:
        scheduler.spawn(self._tell_others({"ids": list(ids), "frames": [list(frame) for frame in new]}))
        self._deliver(ids, new)
        delivered.set()

    def _deliver(self, ids: Sequence[str], new: Sequence[Frame]) -> None:
        for watched in ids:
            if watchers := self.watched.get(watched):
                watchers.send(new)

    async def _load(self, watched: str, watchers: Watchers) -> bool:
        watchers.room_id, found = await database_sync_to_async(frames.current)(watched)
        watchers.send(found)
        return bool(found)

    async def _tell_others(self, message: dict[str, Any]) -> None:
        layer = get_channel_layer()
        assert layer is not None
        try:
            await asyncio.wait_for(layer.group_send(GROUP, {"type": "hub", "from": self.id, **message}), 5)
        except Exception as error:
            logger.info(
                "The channel layer did not take a message; the others' sweeps will catch up: %r", error
            )

    async def _listen(self) -> None:
        layer = get_channel_layer()
        assert layer is not None
        channel = await layer.new_channel()
        await layer.group_add(GROUP, channel)
        while True:
            message = await layer.receive(channel)
            if message["from"] == self.id:
                continue
            if "frames" in message:
                self._deliver(message["ids"], [Frame(*frame) for frame in message["frames"]])
            else:
                self._other_processes[message["from"]] = (time.monotonic(), message["watching"])

    async def _sweep(self) -> None:
        """Forget what nobody watches, count the crowd, and catch up with any change whose message was lost."""
        now = time.monotonic()
        for watched, watchers in list(self.watched.items()):
            if not (watchers.joining or any(audience.senders for audience in watchers.audiences.values())):
                del self.watched[watched]
        self._other_processes = {
            key: heard for key, heard in self._other_processes.items() if now - heard[0] < 3 * SWEEP_SECONDS
        }
        if not self.watched:
            return
        scheduler.spawn(self._tell_others({"watching": dict(self._here())}))
        crowds = self.crowds()
        for watchers in self.watched.values():
            watching, shown = crowds[watchers.room_id or ""], watchers.announced
            # In a big crowd someone is always coming or going, and each frame costs as much as a round.
            if abs(watching - shown) > shown // 20 or now - watchers.spoke > HEARTBEAT_SECONDS:
                watchers.announced = watching
                watchers.send([frames.crowd(watching, next(self._serial))])
        await self._catch_up(await _game_versions(list(self.watched)))

    async def _follow_rooms(self) -> None:
        """However fast people join and bet, a room's screens hear of it only this often."""
        if rooms := [watched for watched, watchers in self.watched.items() if watched == watchers.room_id]:
            await self._catch_up(await _room_versions(rooms))

    async def _catch_up(self, versions: Versions) -> None:
        for watched, kind, version in versions:
            if not (behind := self.watched.get(watched)) or behind.version(kind) >= version:
                continue
            if kind == MONEY:
                behind.send(await database_sync_to_async(frames.money)(watched))
            else:
                with suppress(Refused):  # Its rules are newer than this server's.
                    await self._load(watched, behind)


@database_sync_to_async
def _game_versions(ids: Sequence[str]) -> Versions:
    return [
        (game_id, SNAPSHOT, frames.stamp(sequence, version))
        for some in batched(ids, 500)
        for game_id, sequence, version in Game.objects.filter(pk__in=some).values_list(
            "id", "sequence", "version"
        )
    ]


@database_sync_to_async
def _room_versions(ids: Sequence[str]) -> Versions:
    rooms = Room.objects.values_list(
        "id", "version", "crowd_version", of_game_on("sequence"), of_game_on("version")
    )
    return [
        (room_id, kind, latest)
        for some in batched(ids, 500)
        for room_id, own, crowd, sequence, version in rooms.filter(pk__in=some)
        for kind, latest in {
            SNAPSHOT: frames.stamp(sequence or 0, version or 0),
            ROOM: own,
            MONEY: crowd,
        }.items()
    ]


hub = Hub()
