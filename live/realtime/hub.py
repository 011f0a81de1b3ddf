"""The per-process hub: who is watching what here, and one channel-layer message per change for the rest."""

import asyncio
import logging
import secrets
import threading
import time
from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import batched, count
from typing import Any

from channels.db import database_sync_to_async
from channels.layers import get_channel_layer

from background import scheduler
from live.models import Game
from live.realtime import frames
from live.realtime.fast_send import Audience
from live.realtime.frames import PAGE, SNAPSHOT, Frame

logger = logging.getLogger(__name__)

GROUP = "games"
SWEEP_SECONDS = 2
GIVE_WAY_SECONDS = 0.1
HEARTBEAT_SECONDS = 3
"""The next sweep after so long a silence breaks it. A page that hears nothing for 8 seconds stops saying "live"."""


class Watchers:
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
        self.games: dict[str, Watchers] = {}
        self._other_processes: dict[str, tuple[float, Mapping[str, int]]] = {}
        self._serial = count(1)

    @property
    def running(self) -> bool:
        return self.loop is not None and self.loop.is_running()

    def start(self) -> None:
        if self.loop is not (loop := asyncio.get_running_loop()):
            self.loop, self.games = loop, {}
            scheduler.repeat(SWEEP_SECONDS, self._sweep)
            scheduler.repeat(1, self._listen)

    def post(self, game_id: str, new: Sequence[Frame]) -> None:
        """Send frames to a game's watchers in every process. Any thread but the loop's may call this."""
        assert self.loop
        delivered = threading.Event()
        self.loop.call_soon_threadsafe(self._post, game_id, new, delivered)
        # Were this thread to go on, it would take the interpreter between one socket and the next.
        delivered.wait(GIVE_WAY_SECONDS)

    async def watchers(self, game_id: str) -> Watchers | None:
        """The game's watchers, with its present state loaded, by one query however many are joining."""
        self.start()
        watchers = self.games.get(game_id) or self.games.setdefault(game_id, Watchers())
        if watchers.version:
            return watchers
        if watchers.loading is None or watchers.loading.done():
            watchers.loading = scheduler.spawn(self._load(game_id, watchers))
        watchers.joining += 1
        try:
            return watchers if await asyncio.shield(watchers.loading) else None
        finally:
            watchers.joining -= 1

    def watching(self, game_id: str) -> int:
        watchers = self.games.get(game_id)
        here = len(watchers.audiences[PAGE].senders) if watchers else 0
        return here + sum(counts.get(game_id, 0) for _, counts in list(self._other_processes.values()))

    def _post(self, game_id: str, new: Sequence[Frame], delivered: threading.Event) -> None:
        scheduler.spawn(self._tell_others({"game": game_id, "frames": [list(frame) for frame in new]}))
        self._deliver(game_id, new)
        delivered.set()

    def _deliver(self, game_id: str, new: Sequence[Frame]) -> None:
        if watchers := self.games.get(game_id):
            watchers.send(new)

    async def _load(self, game_id: str, watchers: Watchers) -> bool:
        watchers.send(found := await database_sync_to_async(frames.current)(game_id))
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
                self._other_processes[message["from"]] = (time.monotonic(), message["watching"])

    async def _sweep(self) -> None:
        """Forget games that nobody watches, count the crowd, and catch up with any change whose message was lost."""
        now = time.monotonic()
        for game_id, watchers in list(self.games.items()):
            if not (watchers.joining or any(audience.senders for audience in watchers.audiences.values())):
                del self.games[game_id]
        self._other_processes = {
            key: heard for key, heard in self._other_processes.items() if now - heard[0] < 3 * SWEEP_SECONDS
        }
        if not self.games:
            return
        here = {game_id: len(watchers.audiences[PAGE].senders) for game_id, watchers in self.games.items()}
        scheduler.spawn(self._tell_others({"watching": here}))
        for game_id, watchers in self.games.items():
            watching, shown = self.watching(game_id), watchers.announced
            # In a big crowd someone is always coming or going, and each frame costs as much as a round.
            if abs(watching - shown) > shown // 20 or now - watchers.spoke > HEARTBEAT_SECONDS:
                watchers.announced = watching
                watchers.send([frames.crowd(watching, next(self._serial))])
        for game_id, version in await _versions(list(self.games)):
            if (behind := self.games.get(game_id)) and behind.version < version:
                await self._load(game_id, behind)


@database_sync_to_async
def _versions(game_ids: Sequence[str]) -> list[tuple[str, int]]:
    return [
        row
        for ids in batched(game_ids, 500)
        for row in Game.objects.filter(pk__in=ids).values_list("id", "version")
    ]


hub = Hub()
