"""The per-process hub: who is watching what here, and one channel-layer message per change for the rest."""

import asyncio
import logging
import secrets
import threading
import time
from collections import defaultdict
from collections.abc import Awaitable, Callable, Coroutine, Mapping, Sequence
from contextvars import Context
from itertools import batched, count
from typing import Any

from channels.db import database_sync_to_async
from channels.layers import get_channel_layer

from live import frames
from live.frames import PAGE, SNAPSHOT, Frame
from live.models import Game
from live.wire import Audience

logger = logging.getLogger(__name__)

GROUP = "games"
SWEEP_SECONDS = 2
GIVE_WAY_SECONDS = 0.1
HEARTBEAT_SECONDS = 3
"""The next sweep after so long a silence breaks it. A page that hears nothing for 8 seconds stops saying "live"."""


class Room:
    """Everyone in this process who is watching one game."""

    def __init__(self) -> None:
        self.audiences: defaultdict[str, Audience] = defaultdict(Audience)
        self.loading: asyncio.Task[bool] | None = None
        self.joining = 0
        self.announced = 0
        self.spoke = 0.0

    @property
    def version(self) -> int:
        snapshot = self.audiences[PAGE].latest.get(SNAPSHOT)
        return snapshot.version if snapshot else 0

    def send(self, new: Sequence[Frame]) -> None:
        self.spoke = time.monotonic()
        for name in dict.fromkeys(frame.audience for frame in new):
            self.audiences[name].send([frame for frame in new if frame.audience == name])


class Hub:
    def __init__(self) -> None:
        self.id = secrets.token_hex(8)
        self.loop: asyncio.AbstractEventLoop | None = None
        self.rooms: dict[str, Room] = {}
        self._elsewhere: dict[str, tuple[float, Mapping[str, int]]] = {}
        self._tasks: set[asyncio.Task[Any]] = set()
        self._serial = count(1)

    @property
    def running(self) -> bool:
        return self.loop is not None and self.loop.is_running()

    def start(self) -> None:
        if self.loop is not (loop := asyncio.get_running_loop()):
            self.loop, self.rooms = loop, {}
            self.every(SWEEP_SECONDS, self._sweep)
            self.every(1, self._listen)

    def spawn[Result](self, work: Coroutine[Any, Any, Result]) -> asyncio.Task[Result]:
        # A fresh context, or the task's database calls would run on the thread of a request that has ended.
        task = asyncio.create_task(work, context=Context())
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        return task

    def every(self, seconds: float, job: Callable[[], Awaitable[None]]) -> None:
        """Run a job again and again. A service that is down is logged once, and tried until it is back."""

        async def repeat() -> None:
            failing = False
            while True:
                try:
                    await job()
                    failing = False
                except Exception as error:
                    if not failing:
                        logger.warning("%s failed, and will be tried again: %r", job.__name__, error)
                    failing = True
                await asyncio.sleep(seconds)

        self.spawn(repeat())

    def post(self, game_id: str, new: Sequence[Frame]) -> None:
        """Send frames to a game's watchers in every process. Any thread but the loop's may call this."""
        assert self.loop
        delivered = threading.Event()
        self.loop.call_soon_threadsafe(self._post, game_id, new, delivered)
        # Were this thread to go on, it would take the interpreter between one socket and the next.
        delivered.wait(GIVE_WAY_SECONDS)

    async def room(self, game_id: str) -> Room | None:
        """The game's room with its present state loaded, by one query however many are joining."""
        self.start()
        room = self.rooms.get(game_id) or self.rooms.setdefault(game_id, Room())
        if room.version:
            return room
        if room.loading is None or room.loading.done():
            room.loading = self.spawn(self._load(game_id, room))
        room.joining += 1
        try:
            return room if await asyncio.shield(room.loading) else None
        finally:
            room.joining -= 1

    def watching(self, game_id: str) -> int:
        room = self.rooms.get(game_id)
        here = len(room.audiences[PAGE].wires) if room else 0
        return here + sum(counts.get(game_id, 0) for _, counts in list(self._elsewhere.values()))

    def _post(self, game_id: str, new: Sequence[Frame], delivered: threading.Event) -> None:
        self.spawn(self._tell_others({"game": game_id, "frames": [list(frame) for frame in new]}))
        self._deliver(game_id, new)
        delivered.set()

    def _deliver(self, game_id: str, new: Sequence[Frame]) -> None:
        if room := self.rooms.get(game_id):
            room.send(new)

    async def _load(self, game_id: str, room: Room) -> bool:
        room.send(found := await database_sync_to_async(frames.current)(game_id))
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
            if "game" in message:
                self._deliver(message["game"], [Frame(*frame) for frame in message["frames"]])
            else:
                self._elsewhere[message["from"]] = (time.monotonic(), message["watching"])

    async def _sweep(self) -> None:
        """Drop empty rooms, count the crowd, and catch up with any change whose message was lost."""
        now = time.monotonic()
        for game_id, room in list(self.rooms.items()):
            if not (room.joining or any(audience.wires for audience in room.audiences.values())):
                del self.rooms[game_id]
        self._elsewhere = {
            key: heard for key, heard in self._elsewhere.items() if now - heard[0] < 3 * SWEEP_SECONDS
        }
        if not self.rooms:
            return
        here = {game_id: len(room.audiences[PAGE].wires) for game_id, room in self.rooms.items()}
        self.spawn(self._tell_others({"watching": here}))
        for game_id, room in self.rooms.items():
            watching, shown = self.watching(game_id), room.announced
            # In a big crowd someone is always coming or going, and each frame costs as much as a round.
            if abs(watching - shown) > shown // 20 or now - room.spoke > HEARTBEAT_SECONDS:
                room.announced = watching
                room.send([frames.crowd(watching, next(self._serial))])
        for game_id, version in await _versions(list(self.rooms)):
            if (behind := self.rooms.get(game_id)) and behind.version < version:
                await self._load(game_id, behind)


@database_sync_to_async
def _versions(game_ids: Sequence[str]) -> list[tuple[str, int]]:
    return [
        row
        for ids in batched(game_ids, 500)
        for row in Game.objects.filter(pk__in=ids).values_list("id", "version")
    ]


hub = Hub()
