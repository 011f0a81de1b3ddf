"""`benchmarks.probe` with one of the server's tweaks taken out. It also notes the event loop's longest step."""

import asyncio
import gc
import math
import os
import time
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from benchmarks import probe

VARIABLE = "BENCHMARK_WITHOUT"
SERVER = "homestretch.server.daphne_server:HomestretchServer"
SOCKET = "homestretch.server.socket_protocol:ListenerProtocol"
INHERITED = object()

TWEAKS: dict[str, dict[str, Any]] = {
    "direct sends": {
        "live.realtime.fast_send.PROTOCOL": "unused",
        "homestretch.server.socket_protocol._accept_deflate": lambda offers: None,
    },
    "kept threads": {"homestretch.server.threads.KeptThreads": lambda application: application},
    "one visit to a thread": {"homestretch.server.insides.DJANGO": {"django:gone": ""}},
    "ready answers": {"homestretch.server.shortcuts.answer_to": lambda data: None},
    "a few connections at a time": {
        "homestretch.server.daphne_server._accept_a_few": lambda port, accept: accept()
    },
    "no thread for a socket": {"live.realtime.fast_send:ThreadlessConsumer.dispatch": INHERITED},
    "shared socket options": {
        f"{SOCKET}.serve_for": lambda factory: setattr(factory, "protocol", resolve_name(SOCKET))
    },
    "handshakes dropped": {f"{SOCKET}.onOpen": INHERITED},
    "cycles broken": {
        f"{SOCKET}.connectionLost": INHERITED,
        "homestretch.server.http_protocol:LimitedRequest.release_channel": lambda request: None,
    },
    "only ending connections checked": {
        f"{SERVER}.application_checker": INHERITED,
        f"{SERVER}._ended": lambda *arguments: None,
    },
    "pings spread out": {f"{SERVER}.timeout_checker": INHERITED},
    "full collections only on growth": {
        "homestretch.server.garbage.NEVER": gc.get_threshold()[2],
        "homestretch.server.garbage.GROWTH": math.inf,
    },
}
"""For each tweak, the attributes to replace."""


def main() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "homestretch.settings"
    import django

    django.setup()
    import homestretch.server.daphne_server  # noqa: F401  It keeps the true `PROTOCOL`.

    # A heartbeat takes as long as a round, and would hide every shorter step.
    changes = {"live.realtime.hub.HEARTBEAT_SECONDS": math.inf} | TWEAKS.get(os.environ[VARIABLE], {})
    for path, value in changes.items():
        owner, _, name = path.rpartition(".")
        delattr(resolve_name(owner), name)
        if value is not INHERITED:
            setattr(resolve_name(owner), name, value)

    noted, step = probe.notes(Path(os.environ[probe.VARIABLE])), asyncio.Handle._run  # noqa: SLF001

    def timed(handle: asyncio.Handle) -> None:
        start = time.thread_time()
        step(handle)
        noted[probe.LONGEST_STEP] = max(noted[probe.LONGEST_STEP], time.thread_time() - start)

    asyncio.Handle._run = timed  # type: ignore[method-assign,assignment]  # noqa: SLF001
    probe.main()


if __name__ == "__main__":
    main()
