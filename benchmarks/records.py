"""Horse, stable and ranking pages in a club with a million results, beside one with ten thousand."""

import argparse
import multiprocessing
import os
import sys
import time
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks import servers
from benchmarks.machine import NOT_INHERITED, Machine
from benchmarks.report import Target, report

SMALL = 10_000
STARTS_PER_HORSE = 20
TIMES_SLOWER = 1.5
WARM_UP_REQUESTS = 3


def _fill(data: str, results: int) -> dict[str, str]:
    """Build a club in a new data folder, and name its pages. Django is set up, so it needs a process of its own."""
    for name in NOT_INHERITED:
        os.environ.pop(name, None)
    os.environ.update(HOMESTRETCH_DATA=data, DJANGO_SETTINGS_MODULE="homestretch.settings")
    import django
    from django.core.management import call_command
    from django.db import connection

    django.setup()
    call_command("migrate", verbosity=0)
    from benchmarks.club import build, horse_name
    from stables.models import Horse
    from stables.models.results import ORDERS

    club = build(name="Long Acre", results=results, horses=results // STARTS_PER_HORSE)
    horse = Horse.objects.get(club=club, name=horse_name(123))
    rankings, season = f"{club.get_absolute_url()}rankings/?", club.seasons.all()[0].pk
    pages = {
        "horse": horse.get_absolute_url(),
        "stable": horse.stable.get_absolute_url(),
        **{f"horses by {order}": f"{rankings}sort={order}" for order in (*ORDERS, "bonus")},
        "horses by wins, rising": f"{rankings}sort=rising-wins",
        "one season's stakes": f"{rankings}season={season}&division=race-day:stakes",
        "one season's stakes by bonus": f"{rankings}season={season}&division=race-day:stakes&sort=bonus",
        "riders": f"{rankings}kind=rider",
        "stables": f"{rankings}kind=stable",
        "search for one horse": f"{rankings}q={horse.name.split()[0]}",
        "search for one horse by bonus": f"{rankings}q={horse.name.split()[0]}&sort=bonus",
        "search for two words": f"{rankings}q=duncor+thunder",
        "search for a tenth of them": f"{rankings}q=thunder",
    }
    connection.close()
    return pages


def _seconds(server: servers.Server, path: str) -> float:
    start = time.perf_counter()
    server.http.request("GET", path)
    response = server.http.getresponse()
    page = response.read()
    seconds = time.perf_counter() - start
    if response.status != 200 or b"<tbody>" not in page:
        raise RuntimeError(f"{path} answered {response.status}, or showed no rows.")
    return seconds


def measure(results: int, requests: int) -> int:
    machine = Machine.claim(sockets=2)
    timings: dict[str, list[float]] = defaultdict(list)
    with ExitStack() as stack:
        clubs = []
        for size in (SMALL, results):
            data, start = stack.enter_context(TemporaryDirectory()), time.perf_counter()
            with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as builder:
                pages = builder.submit(_fill, data, size).result()
            print(f"Built {size:,} results in {time.perf_counter() - start:.0f} s", file=sys.stderr)
            clubs.append((size, pages, stack.enter_context(servers.homestretch(machine, data))))
        # Turn and turn about, so that whatever else the machine is doing slows both alike.
        for turn in range(WARM_UP_REQUESTS + requests):
            for name in pages:
                for size, paths, server in clubs:
                    seconds = _seconds(server, paths[name])
                    if turn >= WARM_UP_REQUESTS:
                        timings[f"{name}, {size:,}"].append(seconds)
    middle = {name: median(seconds) for name, seconds in timings.items()}
    targets = [
        Target(name, middle[f"{name}, {results:,}"] / middle[f"{name}, {SMALL:,}"], at_most=TIMES_SLOWER)
        for name in pages
    ]
    return report(f"{results:,} results beside {SMALL:,}, {requests} requests of each page", timings, targets)


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.records", description=__doc__)
    parser.add_argument("--results", type=int, default=1_000_000)
    parser.add_argument("--requests", type=int, default=20)
    options = parser.parse_args()
    if options.results <= SMALL or options.requests < 1:
        parser.error(f"--results must be above {SMALL:,}, and --requests at least 1")
    return measure(options.results, options.requests)


if __name__ == "__main__":
    sys.exit(main())
