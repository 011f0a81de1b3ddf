"""Due work. The database says what is due, so it survives a restart, and any server process may do it."""

import asyncio
import logging
import threading
from collections.abc import Awaitable, Callable, Coroutine, Iterable
from contextvars import Context
from typing import Any

from channels.db import database_sync_to_async
from django.db import OperationalError

logger = logging.getLogger(__name__)

_jobs: list[tuple[float, Callable[[], None]]] = []
_loops: list[Callable[[], None]] = []
_tasks: set[asyncio.Task[Any]] = set()


def every(seconds: float, job: Callable[[], None]) -> None:
    """Once the scheduler has started, run a job again and again. Each has a thread, so none waits for another."""
    _jobs.append((seconds, job))


def always(loop: Callable[[], None]) -> None:
    """Once the scheduler has started, run a loop that waits for its own work and never ends."""
    _loops.append(loop)


def start() -> None:
    """On the server's event loop. Only the first call does anything."""
    while _loops:
        threading.Thread(target=_loops.pop(), daemon=True).start()
    while _jobs:
        seconds, job = _jobs.pop()
        repeat(seconds, database_sync_to_async(job, thread_sensitive=False))


def work_through[Row](
    due: Iterable[Row], work: Callable[[Row], None], set_aside: Callable[[Row], object]
) -> None:
    """Several processes may find one row due, so `work` locks it and looks again.

    A row that fails is set aside. Left as it is, it would head the queue every time.
    """
    for row in due:
        try:
            work(row)
        except OperationalError:
            raise  # The database is busy or away, which is no fault of the row's.
        except Exception:
            logger.exception("%s failed for %s.", work.__name__, row)
            set_aside(row)


def spawn[Result](work: Coroutine[Any, Any, Result]) -> asyncio.Task[Result]:
    # A fresh context, or the task's database calls would run on the thread of a request that has ended.
    task = asyncio.create_task(work, context=Context())
    _tasks.add(task)
    task.add_done_callback(_tasks.discard)
    return task


def repeat(seconds: float, job: Callable[[], Awaitable[None]]) -> None:
    """From now on, on the event loop. A service that is down is logged once, and tried until it is back."""

    async def for_ever() -> None:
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

    spawn(for_ever())
