"""Heavy work, in another process and at low priority. In the server's own it would slow every round.

A pure function goes to a `Worker`, which is kept. Work that needs the database is a command, with a process to itself.
"""

import asyncio
import atexit
import logging
import os
import pickle
import subprocess
import sys
import threading
import traceback
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, cast

logger = logging.getLogger(__name__)

CALL_SECONDS = 60
COMMAND_SECONDS = 30 * 60
TURN_SECONDS = 120
"""How long a download waits for others to end."""
END_SECONDS = 5
"""How long a process that has been killed is given to go."""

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


def _end(process: subprocess.Popen[bytes]) -> None:
    process.kill()
    with suppress(subprocess.TimeoutExpired):
        process.wait(END_SECONDS)


def _close(process: subprocess.Popen[bytes]) -> None:
    _end(process)
    for pipe in filter(None, (process.stdin, process.stdout)):
        with suppress(OSError):
            pipe.close()


@contextmanager
def _killed_after(seconds: float, process: subprocess.Popen[bytes]) -> Iterator[threading.Event]:
    """Gives whether that has happened. On Windows a pipe cannot be read with a time-out, but a kill ends the read."""
    late = threading.Event()

    def kill() -> None:
        late.set()
        process.kill()

    timer = threading.Timer(seconds, kill)
    timer.daemon = True
    timer.start()
    try:
        yield late
    finally:
        timer.cancel()
        timer.join(END_SECONDS)


def run_command(*arguments: str) -> None:
    process = _start("django", *arguments, niceness=5, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL)

    def see_out() -> None:
        try:
            process.wait(COMMAND_SECONDS)
        except subprocess.TimeoutExpired:
            _end(process)
            logger.error("The command %s was stopped after %g seconds.", " ".join(arguments), COMMAND_SECONDS)

    threading.Thread(target=see_out, daemon=True).start()


async def command_output(*arguments: str) -> AsyncIterator[bytes]:
    """An error breaks the download, so that it is not taken for whole."""
    try:
        async with asyncio.timeout(TURN_SECONDS):
            await _streams.acquire()
    except TimeoutError:
        raise TimeoutError(f"The {arguments[0]} waited {TURN_SECONDS:g} seconds for others to end.") from None
    process: subprocess.Popen[bytes] | None = None
    ended = False

    def end() -> None:
        nonlocal ended
        if not ended:
            ended = True
            _streams.release()
            if process:
                process.kill()

    # By the clock, since a reader who has stalled never comes back here, and would keep the turn.
    limit = asyncio.get_running_loop().call_later(COMMAND_SECONDS, end)
    try:
        process = _start("django", *arguments, niceness=5, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE)
        assert process.stdout
        while chunk := await asyncio.to_thread(process.stdout.read, 1 << 16):
            yield chunk
        if await asyncio.to_thread(process.wait, COMMAND_SECONDS):
            if ended:
                raise TimeoutError(f"The {arguments[0]} was stopped after {COMMAND_SECONDS:g} seconds.")
            raise RuntimeError(f"The {arguments[0]} failed part-way.")
    finally:
        limit.cancel()
        end()
        if process:
            threading.Thread(target=_close, args=[process], daemon=True).start()


class Worker:
    """A process that answers one call at a time. It starts when it is first needed, and again if it has died."""

    def __init__(self, seconds: float = CALL_SECONDS) -> None:
        """A call may wait so many seconds for its turn, and as many again for its answer."""
        self.seconds = seconds
        self._process: subprocess.Popen[bytes] | None = None
        self._calling, self._starting = threading.Lock(), threading.Lock()
        self._stopped = False
        atexit.register(self._stop)

    @contextmanager
    def _turn(self, lock: threading.Lock) -> Iterator[None]:
        if not lock.acquire(timeout=self.seconds):
            raise TimeoutError(f"The worker was busy with other calls for {self.seconds:g} seconds.")
        try:
            yield
        finally:
            lock.release()

    def start(self) -> subprocess.Popen[bytes]:
        with self._turn(self._starting):
            if self._stopped:  # One that started now would outlive the server.
                raise ChildProcessError("The worker has stopped, as the server is stopping.")
            if self._process is None or self._process.poll() is not None:
                pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
                self._process = _start(__name__, niceness=10, **pipes, **OWN_GROUP)
            return self._process

    def call[*Arguments, Result](
        self, function: Callable[[*Arguments], Result], *arguments: *Arguments
    ) -> Result:
        """Raises what the function raises, `TimeoutError` if it is late, and `ChildProcessError` if its process dies."""
        question = pickle.dumps((function, arguments))
        with self._turn(self._calling):
            answer = self._exchange(question, getattr(function, "__name__", "The call"))
        result, error = pickle.loads(answer)
        if error is not None:
            raise error
        return cast(Result, result)

    def _exchange(self, question: bytes, name: str) -> bytes:
        process, answer = self.start(), None
        assert process.stdin
        assert process.stdout
        late = None
        try:
            with (
                _killed_after(self.seconds, process) as late,
                suppress(EOFError, OSError, pickle.PickleError),
            ):
                pickle.dump(question, process.stdin)
                process.stdin.flush()
                answer = pickle.load(process.stdout)
        finally:
            if answer is None or (late and late.is_set()):
                _close(process)  # An answer that came late would be taken for the next call's.
        if answer is not None:
            return cast(bytes, answer)
        if late and late.is_set():
            raise TimeoutError(f"{name} was stopped after {self.seconds:g} seconds.")
        raise ChildProcessError(f"The worker died during {name}, with status {process.returncode}.")

    def _stop(self) -> None:
        with self._turn(self._starting):
            self._stopped = True
            if self._process:
                _end(self._process)


def _answer(question: bytes) -> bytes:
    try:
        function, arguments = pickle.loads(question)
        return pickle.dumps((function(*arguments), None))
    except Exception as error:
        where = f"In the worker:\n{traceback.format_exc()}"
        error.add_note(where)
        try:
            pickle.loads(answer := pickle.dumps((None, error)))
        except Exception:  # Not every exception can be sent, or made again.
            return pickle.dumps((None, RuntimeError(where)))
        return answer


def _answer_calls() -> None:
    """Until the server's end of the pipe closes, however it does."""
    answers, sys.stdout = sys.stdout.buffer, sys.stderr  # What a function prints is no part of its answer.
    with suppress(EOFError, OSError, pickle.PickleError):
        while True:
            pickle.dump(_answer(pickle.load(sys.stdin.buffer)), answers)
            answers.flush()
    os._exit(0)  # A usual exit would try the pipe again, and complain.


if __name__ == "__main__":
    _answer_calls()
