"""Keeps a quick tunnel running, from a thread of its own."""

import threading
import time
from collections.abc import Callable
from contextlib import closing, suppress

import httpx
from django.templatetags.static import static

from homestretch.sharing.cloudflared import Cloudflared

LOOK_EVERY = 0.5
PATIENCE = 60
"""Seconds without a connection before starting afresh. Cloudflare may have forgotten the tunnel, as after sleep."""
SETTLING, LONGEST_WAIT_FOR_ANSWER = 3, 20
LONGEST_PAUSE = 60


class Tunnel:
    address = ""
    """Known a little before it is `open`."""
    open = False
    trouble = ""

    def __init__(self, program: str, port: int, changed: Callable[["Tunnel"], None]) -> None:
        self.program, self.port, self.changed = program, port, changed
        self.stopped = threading.Event()
        self.thread = threading.Thread(target=self._keep_running, name="tunnel", daemon=True)

    def start(self) -> None:
        self.thread.start()

    def stop(self) -> None:
        self.stopped.set()
        self.thread.join()

    def _report(self, *, is_open: bool, trouble: str = "") -> None:
        if (is_open, trouble) != (self.open, self.trouble) and not self.stopped.is_set():
            self.open, self.trouble = is_open, trouble
            self.changed(self)

    def _keep_running(self) -> None:
        pause = 0
        while not self.stopped.wait(pause):
            try:
                with closing(Cloudflared(self.program, self.port)) as run:
                    self._watch(run)
                    ended = not run.running
            except OSError as error:
                trouble = f"cloudflared could not be started: {error.strerror}."
            else:
                trouble = (
                    "The connection to Cloudflare was lost."
                    if self.open
                    else f"cloudflared stopped, saying: {run.last_line or 'nothing'}"
                    if ended
                    else "Cloudflare could not be reached. Is this computer online?"
                )
            pause = 1 if self.open else min(2 * pause + 2, LONGEST_PAUSE)
            self.address = ""
            self._report(is_open=False, trouble=trouble)

    def _watch(self, run: Cloudflared) -> None:
        connected_at = time.monotonic()
        while (
            run.running and time.monotonic() - connected_at < PATIENCE and not self.stopped.wait(LOOK_EVERY)
        ):
            if address := run.address():
                if not self.open:
                    self.address = address
                    self._wait_for_answer(run)
                connected_at = time.monotonic()
                if run.running:
                    self._report(is_open=True)
            elif self.open and run.running:
                self._report(is_open=True, trouble="The connection to Cloudflare has dropped.")

    def _wait_for_answer(self, run: Cloudflared) -> None:
        """A new name takes a moment to be known, and asking too soon can get "no such name" remembered.

        If it never answers here, it is used all the same: the fault may be in this network alone.
        """
        deadline, pause = time.monotonic() + LONGEST_WAIT_FOR_ANSWER, SETTLING
        while run.running and time.monotonic() < deadline and not self.stopped.wait(pause):
            with suppress(httpx.HTTPError):
                if httpx.get(self.address + static("favicon.svg"), timeout=3).is_success:
                    return
            pause = 1
