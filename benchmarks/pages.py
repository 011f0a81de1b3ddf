"""Every page, API call and command, in a club with a million results beside one with ten thousand.

The addresses are those of the tests' permissions table, which a test holds to every URL that there is.
"""

import argparse
import multiprocessing
import os
import subprocess
import sys
import time
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from functools import partial
from importlib import import_module
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks.machine import NOT_INHERITED

SMALL = 10_000
STARTS_PER_HORSE = 20
SHOWN = 12
# Where the table names a horse, rider or stable with no past, these ask about one with a long one.
LONG_LIVED = (
    *("/c/{club}/stables/{old_stable}/" + page for page in ("", "horses/", "riders/", "results/")),
    *("/c/{club}/horses/{old_horse}/" + page for page in ("", "results/", "edit/", "offer/")),
    *("/c/{club}/riders/{old_rider}/" + page for page in ("", "results/")),
    "/c/{club}/stables/{old_stable}/versus/?rival={other_stable}",
    "/c/{club}/riders/{old_rider}/versus/?rival={other_rider}",
    "/c/{club}/horses/{old_horse}/versus/?q=thunder",
    "/c/{club}/races/{old_race}/",
    "/c/{club}/races/{race}/candidates/?q=thunder",
    "/c/{club}/directory/?q=thunder",
    "/api/v1/clubs/{club}/stables/{old_stable}/results",
    "/api/v1/clubs/{club}/horses?stable={old_stable}",
    "/api/v1/clubs/{club}/rankings/horses",
)
CLUB = ("--club", "Willow Downs")
COMMANDS = (
    ("invite", *CLUB),
    ("resetpassword", "steward1"),
    ("replay", "record.json"),
    ("import", "results", "results.csv", *CLUB, "--stable", "Yard 1"),
    ("import", "horses", "horses.csv", *CLUB, "--stable", "Yard 1"),
    ("export", "horses", *CLUB),
    ("export", "results", *CLUB),
    ("demo",),
    ("backup", "backup.zip"),
    ("restore", "backup.zip"),
)

calls: dict[str, Any] = {}
"""In each club's process, its requests by name."""


def _prepare(data: str, results: int) -> list[str]:
    os.environ.update(HOMESTRETCH_DATA=data, DJANGO_SETTINGS_MODULE="homestretch.settings")
    import django
    from django.conf import settings
    from django.core.management import call_command

    django.setup()
    settings.ALLOWED_HOSTS.append("testserver")
    call_command("migrate", verbosity=0)
    call_command("createcachetable")
    from benchmarks.club import FIELD, add_races, fill, horse_name
    from clubs.models import Club, Role
    from races.models import Race
    from stables.models import Horse, Rider, Stable

    table = import_module("tests.homestretch.test_permissions")
    names, clients, bearers = table.scene(public=True)
    club = Club.objects.get(slug=names["club"])
    for stable in Stable.objects.filter(club=club):
        Stable.objects.filter(pk=stable.pk).update(name=f"Barn {stable.pk}", name_key=f"barn {stable.pk}")
    for rider in Rider.objects.filter(club=club):
        Rider.objects.filter(pk=rider.pk).update(name=f"Jockey {rider.pk}", name_key=f"jockey {rider.pk}")
    fill(club, results=results, horses=results // STARTS_PER_HORSE)
    add_races(Race.objects.get(pk=names["finished"]), results // FIELD)
    old, other = (Stable.objects.get(club=club, name=name) for name in ("Yard 1", "Yard 2"))
    Stable.objects.filter(pk=old.pk).update(owner=club.memberships.get(role=Role.STEWARD).user)
    names |= {
        "old_stable": old.pk,
        "other_stable": other.pk,
        "old_rider": old.riders.all()[0].pk,
        "other_rider": other.riders.all()[0].pk,
        "old_horse": Horse.objects.get(club=club, name=horse_name(123)).pk,
        "old_race": Race.objects.latest("pk").pk,
    }
    for row in (*table.ROWS, *(table.get(path, table.STEWARD)[0] for path in LONG_LIVED)):
        allowed = table.MEMBERS if row.allowed is table.READERS else row.allowed
        if allowed:
            who = "steward" if "steward" in allowed else min(allowed)
            calls[f"{row.method} {row.path}"] = partial(
                table.attempt, row, names, clients[who], bearers.get(who)
            )
    record = clients["steward"].get(f"/watch/{names['live']}/record.json")
    Path(data, "record.json").write_bytes(record.content)
    Path(data, "horses.csv").write_text("name\n" + "".join(f"Newcomer {at}\n" for at in range(100)))
    lines = "".join(f"2026-01-01,Cup {at},{horse_name(at)},1\n" for at in range(100))
    Path(data, "results.csv").write_text("date,race,horse,position\n" + lines)
    return list(calls)


def _request(name: str) -> float:
    """Processor time, which other work on the machine changes much less than it does the clock's."""
    start = time.process_time()
    response, _ = calls[name]()
    if response.status_code >= 500:
        print(f"FAILED: {name} answered {response.status_code}.", flush=True)
    return time.process_time() - start


def _command(data: str, arguments: tuple[str, ...]) -> float:
    folder = Path(data, "restored") if arguments[0] == "restore" else Path(data)
    start = sum(os.times()[2:4])
    subprocess.run(
        [Path(sys.executable).with_name("homestretch"), *arguments],
        cwd=data,
        env=os.environ | {"HOMESTRETCH_DATA": str(folder)},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        check=True,
    )
    return sum(os.times()[2:4]) - start


def _table(title: str, rows: dict[str, list[float]]) -> None:
    print(f"\n| {title} | small, ms | large, ms | ratio |\n|---|---|---|---|")
    for name, (small, large) in rows.items():
        print(f"| `{name}` | {1000 * small:,.1f} | {1000 * large:,.1f} | {large / small:.1f} |", flush=True)


def measure(results: int, requests: int, commands: bool) -> None:
    for name in NOT_INHERITED:
        os.environ.pop(name, None)
    with ExitStack() as stack:
        folders = [stack.enter_context(TemporaryDirectory()) for _ in range(2)]
        clubs = [
            stack.enter_context(ProcessPoolExecutor(1, multiprocessing.get_context("spawn"))) for _ in folders
        ]
        building = [
            club.submit(_prepare, data, size)
            for club, data, size in zip(clubs, folders, (SMALL, results), strict=True)
        ]
        names, _ = (built.result() for built in building)
        timings: dict[tuple[str, int], list[float]] = defaultdict(list)
        for _ in range(1 + requests):
            for name in names:
                for which, club in enumerate(clubs):
                    timings[name, which].append(club.submit(_request, name).result())
        middle = {name: [median(timings[name, which][1:]) for which in (0, 1)] for name in names}
        ratios = {name: large / small for name, (small, large) in middle.items()}
        print(f"{results:,} results beside {SMALL:,}: {len(names)} requests, each the median of {requests}.")
        print(
            f"In the large club the median request takes {1000 * median(pair[1] for pair in middle.values()):.1f} ms."
        )
        print(
            f"{sum(ratio <= 1.5 for ratio in ratios.values())} take at most 1.5 times as long as in the small."
        )
        _table("slowest", dict(sorted(middle.items(), key=lambda row: -row[1][1])[:SHOWN]))
        _table("worst ratios", dict(sorted(middle.items(), key=lambda row: -ratios[row[0]])[:SHOWN]))
        if commands:
            _table("command", {})
            for command in COMMANDS:
                small, large = (_command(data, command) for data in folders)
                print(
                    f"| `{' '.join(command[:2])}` | {1000 * small:,.0f} | {1000 * large:,.0f} | {large / small:.1f} |",
                    flush=True,
                )


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.pages", description=__doc__)
    parser.add_argument("--results", type=int, default=1_000_000)
    parser.add_argument("--requests", type=int, default=3)
    parser.add_argument("--no-commands", dest="commands", action="store_false")
    options = parser.parse_args()
    if options.results < SMALL or options.requests < 1:
        parser.error(f"--results must be at least {SMALL:,}, and --requests at least 1")
    measure(options.results, options.requests, options.commands)


if __name__ == "__main__":
    main()
