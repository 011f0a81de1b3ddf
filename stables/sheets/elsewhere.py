"""Runs a large import or export in a process of its own. In the server's, it would slow every round."""

import asyncio
import os
import subprocess
import sys
import threading
from collections.abc import AsyncIterator

from django.conf import settings

_exports = asyncio.Semaphore(2)
"""Anyone may export a public club, so the rest wait their turn."""


def _start(*arguments: str, stdout: int) -> subprocess.Popen[bytes]:
    command = [sys.executable, "-P", "-m", "django", *arguments]
    env = os.environ | {"DJANGO_SETTINGS_MODULE": settings.SETTINGS_MODULE}
    process = subprocess.Popen(command, env=env, stdin=subprocess.DEVNULL, stdout=stdout)
    if hasattr(os, "setpriority"):
        os.setpriority(os.PRIO_PROCESS, process.pid, 5)
    return process


def run(*arguments: str) -> None:
    threading.Thread(target=_start(*arguments, stdout=subprocess.DEVNULL).wait, daemon=True).start()


async def output_of(*arguments: str) -> AsyncIterator[bytes]:
    async with _exports:
        process = _start(*arguments, stdout=subprocess.PIPE)
        assert process.stdout
        try:
            while chunk := await asyncio.to_thread(process.stdout.read, 1 << 16):
                yield chunk
            if await asyncio.to_thread(process.wait):
                # This breaks the download, so that it is not taken for whole.
                raise RuntimeError("The export failed part-way.")
        finally:
            process.kill()
            threading.Thread(target=process.communicate, daemon=True).start()
