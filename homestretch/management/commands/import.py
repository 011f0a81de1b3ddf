import shlex
import sys
from io import TextIOWrapper
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError, CommandParser
from tqdm import tqdm

from clubs.access import OPERATOR
from dice.errors import counted
from homestretch.management.base import InstallationCommand
from stables.models import Batch
from stables.services import importing
from stables.sheets import files
from stables.sheets.cells import DAY_FIRST, MONTH_FIRST
from stables.sheets.columns import COLUMNS
from stables.sheets.sheet import Choices

SHOWN = 20


def _remark(row: int, column: str, text: str) -> str:
    return f"Row {row}{column and ', '}{column}: {text}."


class Command(InstallationCommand):
    help = (
        "Import a CSV, TSV or xlsx sheet, all or nothing. It makes the club, stable and horses where missing."
    )

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("kind", choices=list(COLUMNS))
        parser.add_argument("file", type=Path, metavar="FILE")
        parser.add_argument("--club", required=True, metavar="NAME")
        parser.add_argument("--stable", required=True, metavar="NAME", help="for rows that name no stable")
        order = parser.add_mutually_exclusive_group()
        for name in (DAY_FIRST, MONTH_FIRST):
            order.add_argument(
                f"--{name}",
                action="store_const",
                const=name,
                dest="dates",
                help="for dates such as 03/04/2026",
            )
        parser.add_argument(
            "--columns", metavar="A,B,,C", help="what each column holds, where the headings do not say"
        )
        parser.add_argument("--tab", default="", help="the workbook's tab")
        parser.add_argument("--encoding", default="", help="such as cp1252, if names come out wrong")
        parser.add_argument(
            "--answer",
            action="append",
            default=[],
            metavar="KEY=VALUE",
            help="answer a question that it asked",
        )
        parser.add_argument("--skip-problems", action="store_true", help="import the rows that have none")
        parser.add_argument("--dry-run", action="store_true", help="say what would happen, and save nothing")

    def handle(
        self, *args: Any, kind: str, file: Path, club: str, stable: str, dry_run: bool, **options: Any
    ) -> None:
        try:
            files.check_size(file.stat().st_size)
            data = file.read_bytes()
        except OSError as error:
            raise CommandError(f"{file}: {error.strerror}.") from error
        choices = Choices(
            columns=[name.strip().lower() for name in options["columns"].split(",")]
            if options["columns"]
            else None,
            answers=dict(answer.rpartition("=")[::2] for answer in options["answer"])
            | ({"dates": options["dates"]} if options["dates"] else {}),
            **{name: options[name] for name in ("tab", "encoding", "skip_problems")},
        )
        with importing.begun_by_operator(
            club=club, stable=stable, kind=kind, name=file.name, data=data, choices=choices
        ) as batch:
            importing.claim(
                actor=OPERATOR, batch=batch, state=Batch.State.READING if dry_run else Batch.State.WRITING
            )
            with tqdm(unit=" rows", disable=None, delay=1, leave=False) as bar:

                def report(stage: str, done: int, total: int) -> None:
                    bar.desc, bar.total = stage, total
                    bar.update(done - bar.n)

                importing.work(batch, report)
            self.tell(batch)
        if batch.state == Batch.State.DONE and not batch.club.memberships.exists():
            self.stdout.write(
                f"To become the club's steward: homestretch invite --club {shlex.quote(batch.club.name)}"
            )

    def tell(self, batch: Batch) -> None:
        if isinstance(sys.stdout, TextIOWrapper):  # On Windows, a pipe's encoding lacks most names' letters.
            sys.stdout.reconfigure(errors="replace")
        preview = batch.preview
        if "unused" in preview:
            used = (
                f"{heading} as {column}" for heading, column, _ in preview["columns"] if column and heading
            )
            self.stdout.write(f"Columns read: {', '.join(used) or 'as given'}.")
            self.stdout.write(f"Columns not used: {', '.join(preview['unused']) or 'none'}.")
        for correction in preview.get("corrections", [])[:SHOWN]:
            self.stdout.write(_remark(*correction))
        for key, text, options, answer in preview.get("questions", [])[:SHOWN]:
            if answer is None:
                flags = [
                    f"--{value}" if key == "dates" else f"--answer {shlex.quote(f'{key}={value}')} ({label})"
                    for value, label in options
                ]
                self.stderr.write(f"{text} Add {' or '.join(flags)}.")
        for problem in preview.get("problems", [])[:SHOWN]:
            self.stderr.write(_remark(*problem))
        if batch.error:
            columns = f" Use --columns, with names from: {', '.join(COLUMNS[batch.kind])}."
            hints = {"columns": columns, "problems": " Mend them, or add --skip-problems."}
            raise CommandError(batch.error + hints.get(preview["cause"], ""))
        for note in preview["notes"][:SHOWN]:
            self.stdout.write(_remark(*note))
        for one in preview["outcomes"][:SHOWN]:
            self.stdout.write(
                f"{one['name']} of {one['stable']}: {one['record']}, earnings {one['earnings']:,}"
            )
        counts = preview["counts"]
        added = ", ".join(
            counted(counts[f"{noun}s"], noun)
            for noun in ("result", "horse", "ancestor", "rider", "stable")
            if counts[f"{noun}s"]
        )
        changed = counts["changed"] + counts["corrected"] + counts["totals"]
        self.stdout.write(
            f"{'Added' if batch.state == Batch.State.DONE else 'Would add'} {added or 'nothing'}. "
            f"Changed {changed:,}, already there {counts['present']:,}, "
            f"skipped {counts['skipped'] + counts['problems']:,}."
        )
