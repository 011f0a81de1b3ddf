"""How soon a restart serves its first page, and a command that only reads ends, beside version 0.1.0. It needs uv."""

import os
import subprocess
import sys
import time
from collections import defaultdict
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks import options, servers
from benchmarks.machine import NOT_INHERITED, ROOT, Machine, free_port
from benchmarks.report import Target, report

RELEASE = "f384484"


def _install_release(folder: Path) -> str:
    source, python = folder / "source", str(folder / "venv/bin/python")
    for command in (
        ["git", "clone", "--quiet", "--no-checkout", str(ROOT), str(source)],
        ["git", "-C", str(source), "checkout", "--quiet", RELEASE],
        ["uv", "venv", "--quiet", "--python", sys.executable, str(folder / "venv")],
        ["uv", "pip", "install", "--quiet", "--compile-bytecode", "--python", python, str(source)],
    ):
        subprocess.run(command, check=True)
    return str(folder / "venv/bin/homestretch")


def _command(machine: Machine, program: str, data: Path, *arguments: str) -> float:
    env = {name: value for name, value in os.environ.items() if name not in NOT_INHERITED}
    pinned, began = ["taskset", "--cpu-list", str(machine.server_core), program], time.perf_counter()
    subprocess.run(
        [*pinned, *arguments],
        env=env | {"HOMESTRETCH_DATA": str(data)},
        stdout=subprocess.DEVNULL,
        check=True,
    )
    return time.perf_counter() - began


def _first_page(machine: Machine, program: str, data: Path) -> float:
    port, began = free_port(), time.perf_counter()
    with servers.started(
        machine, port, [program, "serve", "--port", str(port)], HOMESTRETCH_DATA=str(data)
    ) as server:
        server.http.request("GET", "/c/sample-downs/")
        if (reply := server.http.getresponse()).status != 200 or not reply.read():
            raise RuntimeError(f"The first page was answered {reply.status}.")
        return time.perf_counter() - began


def measure(runs: int = 7) -> int:
    machine, timings = Machine.claim(sockets=0), defaultdict(list)
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        programs = {
            "now": str(Path(sys.executable).with_name("homestretch")),
            "0.1.0": _install_release(folder),
        }
        for name, program in programs.items():
            _command(machine, program, folder / name, "demo")
        for _ in range(runs):
            for name, program in programs.items():
                timings[f"first page, {name}"].append(_first_page(machine, program, folder / name))
                export = ("export", "horses", "--club", "Sample Downs")
                timings[f"export horses, {name}"].append(_command(machine, program, folder / name, *export))
    targets = [
        Target(
            f"{what}, against 0.1.0",
            median(timings[f"{what}, now"]) / median(timings[f"{what}, 0.1.0"]),
            at_most=0.5,
        )
        for what in ("first page", "export horses")
    ]
    return report("Starting, with the sample club", timings, targets)


if __name__ == "__main__":
    options.run(measure)
