"""A live page, its poll and its link picture are rendered once for each version, however many strangers ask.

A copy is rendered for a request with no cookies, so it can hold nothing personal or private. Before one is sent, the
database is asked whether it is still true. All who arrive together share that question.
"""

import asyncio
import logging
import re
import time
from collections.abc import Hashable, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Any

from channels.db import database_sync_to_async
from django.conf import settings
from django.db import Error
from django.http import parse_cookie

from background import scheduler
from clubs.access import BROWSER_COOKIE, COOKIE
from clubs.links import shared_address
from homestretch.server import busy, queues
from homestretch.server.asgi import NOBODY, Application, headers_of
from homestretch.server.copies import Copies, Copy
from live.selectors.versions import Part, Versions, parts_of, versions_of

logger = logging.getLogger(__name__)

ADDRESS = re.compile(
    r"/(watch|room|follow)/([0-9a-z]{20})/(|overlay/|screen/|frame/|slip/|board/|picture\.png)"
)
SAME_FOR_ALL = ("board/", "picture.png")
PERSONAL_COOKIES = {settings.SESSION_COOKIE_NAME, COOKIE, "messages", settings.SERVER_KEY_COOKIE}
PASSED_ON = (b"host", b"x-forwarded-proto")
OF_PROXIES = {b"forwarded", b"x-forwarded-for", b"x-forwarded-host"}
BETWEEN_CHECKS = 0.04
MONEY_LAG = 1
"""Seconds for which a copy may miss the latest bets. Its socket brings them."""
DOOR = queues.Queue(4, 500)
"""A few get their copy on each turn of the event loop. That keeps the turns short, and a round waits for one."""

type Found = tuple[Versions | None, Mapping[str, Part]]
NOTHING: Found = None, {}

_checker = ThreadPoolExecutor(1)


@dataclass
class Check:
    """One question to the database, which starts after the last of those who wait for it has arrived."""

    browsers: set[str] = field(default_factory=set)
    waiting: list[asyncio.Future[Found]] = field(default_factory=list)


def _look_up(watched: str, is_room: bool, browsers: set[str]) -> Found:
    versions = versions_of(watched, is_room=is_room)
    return versions, parts_of(versions.room_id, browsers) if versions and browsers else {}


class SharedPages:
    def __init__(self, application: Application) -> None:
        self.application, self.copies = application, Copies()
        self.checks: dict[tuple[str, bool], Check] = {}
        self.rendering: dict[Hashable, asyncio.Task[Copy]] = {}

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        if not (scope["method"] in ("GET", "HEAD") and (address := ADDRESS.fullmatch(scope["path"]))):
            return await self.application(scope, receive, send)
        asked, is_room, page = headers_of(scope), address[1] != "watch", address[3]
        sent = b"; ".join(value for name, value in scope["headers"] if name == b"cookie")
        cookies = {} if page in SAME_FOR_ALL else parse_cookie(sent.decode("latin-1"))
        if not PERSONAL_COOKIES.isdisjoint(cookies):
            return await self.application(scope, receive, send)
        if not (browser := cookies.get(BROWSER_COOKIE, "")) and DOOR.full:
            return await busy.refuse(scope, send)
        versions, parts = await self._check((address[2], is_room), browser)
        part = parts.get(browser, Part.NONE)
        # When a guest's page fetches itself again, it keeps its own slip, and needs nothing else of its own.
        refreshing = is_room and b"x-auto-refresh" in asked
        if not versions or part > (Part.GUEST if refreshing else Part.NONE):
            return await self.application(scope | {queues.OF_CROWD: part is Part.GUEST}, receive, send)
        copy = await self._copy(scope, asked, page, versions)
        if not (copy.can_be_shared or copy.is_busy):
            return await self.application(scope, receive, send)
        if copy.is_busy or not await DOOR.enter():
            return await busy.refuse(scope, send)
        try:
            await asyncio.sleep(0)
            await queues.give_way()
        finally:
            DOOR.leave()
        return await copy.reply_to(asked, cookies).send(scope, send)

    async def _check(self, watched: tuple[str, bool], browser: str) -> Found:
        if watched not in self.checks:
            self.checks[watched] = Check()
            scheduler.spawn(self._keep_checking(watched))
        check = self.checks[watched]
        if browser:
            check.browsers.add(browser)
        found: asyncio.Future[Found] = asyncio.get_running_loop().create_future()
        check.waiting.append(found)
        return await found

    async def _keep_checking(self, watched: tuple[str, bool]) -> None:
        look_up = database_sync_to_async(_look_up, thread_sensitive=False, executor=_checker)
        while (check := self.checks[watched]).waiting:
            self.checks[watched], found = Check(), NOTHING
            try:
                await queues.give_way()
                async with asyncio.timeout(queues.LONGEST_WAIT):
                    found = await look_up(*watched, check.browsers)
            except (Error, TimeoutError):
                pass  # Django will say what is wrong with the database.
            except Exception:
                logger.exception("No copy of a page can be shared.")
            for waiter in check.waiting:
                if not waiter.done():
                    waiter.set_result(found)
            await asyncio.sleep(BETWEEN_CHECKS)
        del self.checks[watched]

    async def _copy(self, scope: Any, asked: dict[bytes, bytes], page: str, versions: Versions) -> Copy:
        query = scope["query_string"] if page == "board/" else b""
        headers = tuple((name, asked[name]) for name in PASSED_ON if name in asked)
        if not OF_PROXIES.isdisjoint(asked):
            headers += ((b"x-forwarded-for", NOBODY.encode()),)
        address = (
            scope["path"],
            query,
            headers,
            scope["scheme"],
            tuple(scope["server"] or ()),
            shared_address(),
        )
        if kept := self.copies.get(address):
            made_for, copy = kept
            fresh = page == "picture.png" or time.monotonic() - copy.made < MONEY_LAG
            if made_for == versions or (fresh and made_for.of_page == versions.of_page):
                return copy
        if (key := (address, versions.of_page)) not in self.rendering:
            stranger = {"method": "GET", "query_string": query, "headers": headers, queues.SHARED_COPY: True}
            self.rendering[key] = scheduler.spawn(self._render(scope | stranger, address, versions))
            self.rendering[key].add_done_callback(lambda _: self.rendering.pop(key))
        return await asyncio.shield(self.rendering[key])

    async def _render(self, scope: Any, address: Hashable, versions: Versions) -> Copy:
        inbox: asyncio.Queue[dict[str, Any]] = asyncio.Queue()
        inbox.put_nowait({"type": "http.request"})
        messages: list[dict[str, Any]] = []

        async def gather(message: dict[str, Any]) -> None:
            messages.append(message)

        await self.application(scope, inbox.get, gather)
        head, *rest = messages
        copy = Copy(head["status"], head["headers"], b"".join(message.get("body", b"") for message in rest))
        if copy.can_be_shared:
            self.copies.keep(address, versions, copy)
        return copy
