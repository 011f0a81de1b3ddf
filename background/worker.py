"""Heavy work, in another process and at low priority. In the server's own it would slow every round.

A pure function goes to a `Worker`, which is kept. Work that needs the database is a command, with a process to itself.
"""

import asyncio
import atexit
import os
import pickle
import subprocess
import sys
import threading
from collections.abc import AsyncIterator, Callable
from contextlib import suppress
from typing import Any, cast

# A process in a group of its own does not hear the server's Ctrl+C.
if sys.platform == "win32":
    OWN_GROUP = {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP}
else:
    OWN_GROUP = {"process_group": 0}

_streams = asyncio.Semaphore(2)
"""Anyone may export a public club, so the rest wait their turn."""


def _start(*arguments: str, niceness: int, **options: Any) -> subprocess.Popen[bytes]:
    # It finds modules where this process does, also when the project is run from a clone and is not installed.
    env = os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))}
    process = subprocess.Popen([sys.executable, "-P", "-m", *arguments], env=env, **options)
    if sys.platform != "win32":
        with suppress(PermissionError):  # The server itself may be running lower still.
            os.setpriority(os.PRIO_PROCESS, process.pid, niceness)
    return process


def run_command(*arguments: str) -> None:
    process = _start("django", *arguments, niceness=5, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL)
    threading.Thread(target=process.wait, daemon=True).start()


async def command_output(*arguments: str) -> AsyncIterator[bytes]:
    async with _streams:
        process = _start("django", *arguments, niceness=5, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE)
        assert process.stdout
        try:
            while chunk := await asyncio.to_thread(process.stdout.read, 1 << 16):
                yield chunk
            if await asyncio.to_thread(process.wait):
                # This breaks the download, so that it is not taken for whole.
                raise RuntimeError(f"The {arguments[0]} failed part-way.")
        finally:
            process.kill()
            threading.Thread(target=process.communicate, daemon=True).start()


class Worker:
    """A process that answers one call at a time. It starts when it is first needed, and again if it has died."""

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        self._calling, self._starting = threading.Lock(), threading.Lock()
        atexit.register(self._stop)

    def start(self) -> subprocess.Popen[bytes]:
        with self._starting:
            if self._process is None or self._process.poll() is not None:
                pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
                self._process = _start(__name__, niceness=10, **pipes, **OWN_GROUP)
            return self._process

    def call[*Arguments, Result](
        self, function: Callable[[*Arguments], Result], *arguments: *Arguments
    ) -> Result:
        with self._calling:
            process = self.start()
            assert process.stdin
            assert process.stdout
            try:
                process.stdin.write(pickle.dumps((function, arguments)))
                process.stdin.flush()
                return cast(Result, pickle.load(process.stdout))
            except BaseException:
                process.kill()  # An answer that came late would be taken for the next call's.
                process.wait()
                raise

    def _stop(self) -> None:
        self._starting.acquire()  # For good: one that started now would outlive the server.
        if self._process:
            self._process.kill()
            self._process.wait()


def _answer_calls() -> None:
    """Until the server's end of the pipe closes, however it does."""
    with suppress(EOFError, BrokenPipeError):
        while True:
            function, arguments = pickle.load(sys.stdin.buffer)
            pickle.dump(function(*arguments), sys.stdout.buffer)
            sys.stdout.flush()
    os._exit(0)  # A usual exit would try the pipe again, and complain.


if __name__ == "__main__":
    _answer_calls()
