"""Bounded work. Each kind of request has a queue of its own, so that a crowd never stands in front of a race."""

import asyncio
import re
from collections import deque
from contextlib import suppress
from typing import Any

from homestretch.server import busy
from homestretch.server.asgi import Application, headers_of

LONGEST_WAIT = 7
"""Less than a page's script waits for an answer."""
GIVE_WAY_SECONDS = 0.1
OF_CROWD = "homestretch.crowd"
"""A key of the scope, set on the page of a guest who has no runner."""


class Queue:
    """So many at work, so many waiting in order, and no more."""

    def __init__(self, at_once: int, most_waiting: int) -> None:
        self.at_once, self.most_waiting = at_once, most_waiting
        self.working = 0
        self.waiting: deque[asyncio.Future[bool]] = deque()
        self.idle = asyncio.Event()
        self.idle.set()

    @property
    def full(self) -> bool:
        return len(self.waiting) >= self.most_waiting

    async def enter(self) -> bool:
        """Whether it got its turn, in which case it must `leave`."""
        if self.working < self.at_once:
            self.working += 1
            self.idle.clear()
            return True
        if self.full:
            return False
        loop = asyncio.get_running_loop()
        turn: asyncio.Future[bool] = loop.create_future()
        self.waiting.append(turn)
        timer = loop.call_later(LONGEST_WAIT, self._give_up, turn)
        try:
            return await turn
        except asyncio.CancelledError:
            if not turn.cancelled() and turn.result():
                self.leave()
            raise
        finally:
            timer.cancel()

    def _give_up(self, turn: asyncio.Future[bool]) -> None:
        if not turn.done():
            self.waiting.remove(turn)
            turn.set_result(False)

    def leave(self) -> None:
        while self.waiting:
            if not (turn := self.waiting.popleft()).done():
                return turn.set_result(True)
        self.working -= 1
        if not self.working:
            self.idle.set()
        return None


PLAY = Queue(8, 2000)
"""A host's or a rider's action, and the panel that follows it."""
CROWD = Queue(2, 4000)
"""Guests who join and bet."""
SHARED = Queue(2, 200)
"""Rendering a copy that many will get."""
SLOW = Queue(1, 200)
"""Passwords, which are slow on purpose."""
PICTURES = Queue(2, 200)
"""Uploads and link previews, which wait for another process."""
DOWNLOADS = Queue(6, 50)
HEALTH = Queue(2, 20)
OTHER = Queue(4, 400)

ROUTES = [
    (re.compile(route), queue)
    for route, queue in {
        r"POST (/room/\w+/bets/|/api/v1/(races/\w+/bets|rooms/\w+/players))|GET /room/\w+/(slip|ledger)/": CROWD,
        r"POST (/watch/|/api/v1/(races|rides)/\w)|GET /watch/\w+/panel/": PLAY,
        r"POST /(accounts|admin/login|admin/password_change)/": SLOW,
        r"\w+ /watch/\w+/picture\.png": PICTURES,
        r"GET /c/[^/]+/export/": DOWNLOADS,
        r"GET /healthz": HEALTH,
    }.items()
]
SHARED_COPY = "homestretch.shared"
"""A key of the scope, set on the request that renders a shared copy."""


def queue_for(scope: Any) -> Queue:
    line = f"{scope['method']} {scope['path']}"
    if found := next((queue for route, queue in ROUTES if route.match(line)), None):
        return found
    if headers_of(scope).get(b"content-type", b"").startswith(b"multipart/"):
        return PICTURES
    return SHARED if scope.get(SHARED_COPY) else CROWD if scope.get(OF_CROWD) else OTHER


async def give_way() -> None:
    """To a round that is being played. Sharing the interpreter with it would slow it many times over."""
    if PLAY.working:
        with suppress(TimeoutError):
            async with asyncio.timeout(GIVE_WAY_SECONDS):
                await PLAY.idle.wait()


class Queued:
    """ASGI middleware. A request keeps its place until its answer is made, however slowly that is then read."""

    def __init__(self, application: Application) -> None:
        self.application = application

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        queue = queue_for(scope)
        if not await queue.enter():
            return await busy.refuse(scope, send)
        holding = True

        def leave() -> None:
            nonlocal holding
            if holding:
                holding = False
                queue.leave()

        async def sending(message: dict[str, Any]) -> None:
            await send(message)
            # A download is made as it is read, and a round is not over until its host has the answer.
            if queue not in (DOWNLOADS, PLAY):
                leave()

        try:
            if queue is not PLAY:
                await give_way()
            return await self.application(scope, receive, sending)
        finally:
            leave()
