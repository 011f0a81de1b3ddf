"""A large import beside a bare `bulk_create`, an export's memory, and a race's rounds during both.

With --shapes, the memory and time that the worst sheets take instead.
"""

import argparse
import multiprocessing
import os
import shutil
import sys
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ProcessPoolExecutor
from datetime import UTC, datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import servers, sheet_shapes
from benchmarks.machine import NOT_INHERITED, Machine
from benchmarks.report import Target, report
from benchmarks.rounds import Race
from stables.sheets.rows import MOST_ROWS

FIELD = 10
STARTS_PER_HORSE = 20
IDLE_ROUNDS = 60
REST_SECONDS = 0.05
STALL_MS = 1000
MOST_MB = 500
STEPS = {"preview": "reading", "import": "writing", "forgotten": "reading"}

type Cost = tuple[float, int]
"""Seconds, and the peak resident memory of the process in KiB."""


def _rows(results: int) -> Iterator[tuple[datetime, str, int, int, int]]:
    """Date, race, horse, position and earnings, in races of ten."""
    for at in range(results):
        race, place = divmod(at, FIELD)
        day = datetime(2000, 1, 1, 12, tzinfo=UTC) + timedelta(race // 8)
        yield day, f"Race {race}", at % (results // STARTS_PER_HORSE), place + 1, max(3 - place, 0) * 100


def _load(results: int, bare: bool) -> float:
    from clubs.access import OPERATOR
    from clubs.services.clubs import found_club
    from stables.models import Batch, Horse, Result
    from stables.services import importing, stables

    club = found_club(actor=OPERATOR, name="Long Acre")
    stable = stables.save_stable(actor=OPERATOR, club=club, values={"name": "Yard"})
    if bare:
        named = range(results // STARTS_PER_HORSE)
        horses = Horse.objects.bulk_create(
            Horse(club=club, stable=stable, name=f"Horse {at}") for at in named
        )
        rows, ids = list(_rows(results)), {"club_id": club.pk, "stable_id": stable.pk}
        start = time.perf_counter()
        Result.objects.bulk_create(
            Result(
                **ids,
                horse_id=horses[at].pk,
                race_key=race,
                race_name=race,
                run_at=day,
                position=place,
                earnings=won,
            )
            for day, race, at, place, won in rows
        )
    else:
        lines = (f"{day:%F},{race},Horse {at},{place},{won}" for day, race, at, place, won in _rows(results))
        data = "\n".join(["date,race,horse,position,earnings", *lines]).encode()
        start = time.perf_counter()
        batch = importing.begin(actor=OPERATOR, stable=stable, kind="results", name="results.csv", data=data)
        importing.claim(actor=OPERATOR, batch=batch, state=Batch.State.WRITING)
        importing.work(batch)
    seconds = time.perf_counter() - start
    if Result.objects.shown().count() != results:
        raise RuntimeError("Some results were not saved.")
    return seconds


def _open_club() -> float:
    from clubs.access import OPERATOR
    from clubs.services.clubs import found_club
    from stables.services import stables

    stables.save_stable(
        actor=OPERATOR, club=found_club(actor=OPERATOR, name="Long Acre"), values={"name": "Yard"}
    )
    return 0


def _take(file: Path, kind: str, step: str) -> float:
    """Processor seconds to preview or to import a file."""
    from clubs.access import OPERATOR
    from dice.errors import Refused
    from stables.models import Batch, ImportedRow, Stable
    from stables.services import importing

    if step == "forgotten":
        ImportedRow.objects.all().delete()
    start, stable = time.process_time(), Stable.objects.get(name="Yard")
    try:
        key = importing.begin(
            actor=OPERATOR, stable=stable, kind=kind, name=file.name, data=file.read_bytes()
        ).pk
        importing.claim(
            actor=OPERATOR, batch=(batch := Batch.objects.get(pk=key)), state=Batch.State(STEPS[step])
        )
        importing.work(batch)
        outcome = batch.error or {name: count for name, count in batch.preview["counts"].items() if count}
    except Refused as refusal:
        outcome = str(refusal)
    print(f"{file.name}, {file.stat().st_size / 1e6:.1f} MB, {step}: {outcome}", flush=True)
    return time.process_time() - start


def _export(file_format: str) -> float:
    from clubs.models import Club
    from stables.sheets import exporting

    start = time.perf_counter()
    for _ in exporting.as_file(exporting.rows_of("results", Club.objects.get()), "results", file_format):
        pass
    return time.perf_counter() - start


def _in_installation(data: str, job: Callable[..., float], *arguments: object) -> Cost:
    """Django is set up for that data folder, so this needs a process of its own."""
    for name in NOT_INHERITED:
        os.environ.pop(name, None)
    os.environ.update(HOMESTRETCH_DATA=data, DJANGO_SETTINGS_MODULE="homestretch.settings")
    import django
    from django.core.management import call_command

    django.setup()
    if job in (_load, _open_club):
        call_command("migrate", verbosity=0)
    seconds = job(*arguments)
    # Not getrusage, whose peak is inherited from the parent.
    return seconds, int(Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[0])


def _rounds(server: servers.Server) -> Iterator[float]:
    """The seconds of each request, in one Race Day after another. Opening a race writes too, so it counts."""
    while True:
        start = time.perf_counter()
        race = Race(server, "race-day", {}, {})
        yield time.perf_counter() - start
        while not race.state["finished"]:
            time.sleep(REST_SECONDS)
            yield race.advance()


def measure(large: int) -> int:
    machine, small = Machine.claim(sockets=1), large // 10
    timings: dict[str, list[float]] = defaultdict(list)
    peaks: dict[str, int] = {}
    with (
        TemporaryDirectory() as bare,
        TemporaryDirectory() as few,
        TemporaryDirectory() as many,
        ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), max_tasks_per_child=1) as pool,
        servers.homestretch(machine, many) as server,
    ):
        rounds = _rounds(server)

        def run(name: str, data: str, job: Callable[..., float], *arguments: object) -> None:
            cost: Future[Cost] = pool.submit(_in_installation, data, job, *arguments)
            while not cost.done():  # The race runs throughout, so that every job has the same company.
                seconds = next(rounds)
                if data == many:
                    timings[f"rounds during {name}"].append(seconds)
            seconds, peaks[name] = cost.result()
            timings[name].append(seconds)

        timings["rounds, idle"] = [next(rounds) for _ in range(7 + IDLE_ROUNDS)][7:]
        run(f"bulk_create of {large:,}", bare, _load, large, True)
        for size, data in ((small, few), (large, many)):
            run(f"import of {size:,}", data, _load, size, False)
            for file_format in ("csv", "xlsx"):
                run(f"{file_format} of {size:,}", data, _export, file_format)

    whole = timings[f"import of {large:,}"][0]
    targets = [
        Target("import against bulk_create", whole / timings[f"bulk_create of {large:,}"][0], at_most=3),
        Target(
            f"import of {large:,} against {small:,}", whole / timings[f"import of {small:,}"][0], at_most=12
        ),
    ]
    for file_format in ("csv", "xlsx"):
        low, high = (peaks[f"{file_format} of {size:,}"] / 1024 for size in (small, large))
        targets.append(
            Target(
                f"peak memory for {file_format}, {high:.0f} against {low:.0f} MiB", high / low, at_most=1.2
            )
        )
    targets += [
        Target(f"worst of {len(seconds)} {name}", 1000 * max(seconds), at_most=STALL_MS, unit="ms")
        for name, seconds in timings.items()
        if name.startswith("rounds during")
    ]
    return report(f"{large:,} results beside {small:,}", timings, targets)


def measure_shapes(names: Sequence[str], steps: Sequence[str]) -> int:
    targets = []
    with (
        TemporaryDirectory() as empty,
        ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), max_tasks_per_child=1) as pool,
    ):
        pool.submit(_in_installation, empty, _open_club).result()
        for name in names:
            with TemporaryDirectory() as data:
                shutil.copytree(empty, data, dirs_exist_ok=True)
                kind, make = sheet_shapes.SHAPES[name]
                (file := Path(data, name)).write_bytes(make())
                for step in steps:
                    seconds, peak = pool.submit(_in_installation, data, _take, file, kind, step).result()
                    what = f"{name}, {step}, in {seconds:.1f} processor seconds"
                    targets.append(Target(what, peak * 1024 / 1e6, at_most=MOST_MB, unit="MB"))
                    print(targets[-1], flush=True)
    return report("The peak memory of the worst sheets", {}, targets)


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.sheets", description=__doc__)
    parser.add_argument("--results", type=int, default=100_000)
    parser.add_argument("--shapes", nargs="*", choices=sheet_shapes.SHAPES, help="these, or all of them")
    parser.add_argument(
        "--steps",
        nargs="+",
        choices=STEPS,
        default=["preview", "import", "preview", "forgotten"],
        help="what is done with each shape; after an import, a preview remembers every row, "
        "and one that has forgotten them must pair each with a result",
    )
    options = parser.parse_args()
    if options.shapes is not None:
        return measure_shapes(options.shapes or list(sheet_shapes.SHAPES), options.steps)
    if not 2000 <= options.results <= MOST_ROWS:
        parser.error(f"--results must be from 2,000 to {MOST_ROWS:,}")
    return measure(options.results)


if __name__ == "__main__":
    sys.exit(main())
