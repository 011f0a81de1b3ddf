"""The product's own command, watched: it notes when it last rendered a change, and counts its queries.

Neither shows from outside. The notes go to a file that the benchmark reads, and nothing else is altered.
"""

import mmap
import os
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

RENDERED, QUERIES, LONGEST_STEP = range(3)
VARIABLE = "BENCHMARK_NOTES"


def notes(path: Path) -> "memoryview[float]":
    with path.open("a+b") as file:
        file.truncate(24)
        return memoryview(mmap.mmap(file.fileno(), 24)).cast("d")


def main() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "homestretch.settings"
    import django
    from django.db.backends.signals import connection_created

    django.setup()
    from homestretch import cli
    from live.realtime.hub import hub

    noted, post = notes(Path(os.environ[VARIABLE])), hub.post

    def note_and_post(*arguments: Any) -> None:
        noted[RENDERED] = time.time()
        post(*arguments)

    def count(execute: Callable[..., Any], *arguments: Any) -> Any:
        noted[QUERIES] += 1
        return execute(*arguments)

    def watch(connection: Any, **_: Any) -> None:
        connection.execute_wrappers[:] = [count]

    hub.post = note_and_post  # type: ignore[method-assign,assignment]
    connection_created.connect(watch, weak=False)
    cli.main()


if __name__ == "__main__":
    main()
