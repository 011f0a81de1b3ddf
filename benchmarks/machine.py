"""One core for the servers, another for the load, and processes that end with the benchmark. Linux only."""

import os
import resource
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile

HOST = "127.0.0.1"
ROOT = Path(__file__).resolve().parents[1]
START_SECONDS = 60
NOT_INHERITED = ("DJANGO_SETTINGS_MODULE", "DATABASE_URL", "REDIS_URL", "HOMESTRETCH_URL")


def free_port() -> int:
    with socket.create_server((HOST, 0)) as trial:
        return int(trial.getsockname()[1])


def _listening(port: int) -> bool:
    with socket.socket() as trial:
        return trial.connect_ex((HOST, port)) == 0


@cache
def _cores() -> list[int]:
    """As they were before this process pinned itself."""
    return sorted(os.sched_getaffinity(0))


@dataclass(frozen=True)
class Machine:
    server_core: int
    load_core: int

    @classmethod
    def claim(cls, sockets: int) -> "Machine":
        """Pin this process, the load generator, to one core, and raise the open-file limit."""
        if sys.platform != "linux" or len(cores := _cores()) < 2:
            raise SystemExit("The benchmarks need Linux and two cores.")
        hard = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
        if hard < (needed := sockets + 100):
            raise SystemExit(f"This run needs {needed:,} open files, and `ulimit -Hn` allows {hard:,}.")
        resource.setrlimit(resource.RLIMIT_NOFILE, (hard, hard))
        os.sched_setaffinity(0, {cores[-1]})
        return cls(server_core=cores[0], load_core=cores[-1])

    @contextmanager
    def serve(self, command: Sequence[str], port: int, **env: str) -> Iterator[subprocess.Popen[bytes]]:
        """Run a server on the servers' core, from when it listens until the block ends."""
        if not shutil.which(command[0]):
            raise SystemExit(f"This benchmark needs {command[0]} on the PATH.")
        inherited = {name: value for name, value in os.environ.items() if name not in NOT_INHERITED}
        pinned = ["taskset", "--cpu-list", str(self.server_core), *command]
        with (
            TemporaryFile("w+") as log,
            subprocess.Popen(pinned, env=inherited | env, cwd=ROOT, stdout=log, stderr=log) as process,
        ):
            try:
                deadline = time.monotonic() + START_SECONDS
                while not _listening(port):
                    if process.poll() is not None or time.monotonic() > deadline:
                        raise RuntimeError(f"{' '.join(command)} did not start.")
                    time.sleep(0.05)
                yield process
            except Exception as error:
                log.seek(0)
                error.add_note(f"{' '.join(command)} wrote:\n{log.read()[-4000:]}")
                raise
            finally:
                process.kill()

    @contextmanager
    def redis(self) -> Iterator[str]:
        """The URL of a Redis that keeps nothing."""
        port = free_port()
        with TemporaryDirectory() as folder:
            options = ["--bind", HOST, "--port", str(port), "--dir", folder, "--save", ""]
            with self.serve(["redis-server", *options], port):
                yield f"redis://{HOST}:{port}"
