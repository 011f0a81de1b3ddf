import os
import sys
from argparse import SUPPRESS
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError, CommandParser

from clubs.models import Club
from homestretch.files import written_whole
from homestretch.management.base import InstallationCommand
from races.models import Championship
from races.selectors import championships
from stables import tallies
from stables.names import search_key
from stables.selectors import identity, records
from stables.sheets import exporting


def _championship(club: Club, name: str | None) -> Championship:
    for one in championships.of_club(club):
        if name is None or search_key(one.name) == search_key(name):
            return one
    raise CommandError(f"{club} has no championship{f' called “{name}”' if name else ''}.")


class Command(InstallationCommand):
    help = "Write a club's or a stable's records to a file, or to standard output."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("kind", choices=[*exporting.KINDS, "standings"])
        parser.add_argument("--club", required=True, metavar="NAME")
        parser.add_argument("--stable", metavar="NAME", help="only this stable's")
        parser.add_argument("--championship", metavar="NAME", help="whose standings; by default the newest's")
        parser.add_argument(
            "--output",
            type=Path,
            metavar="FILE",
            help="the file to write; a name that ends .xlsx makes a workbook",
        )
        parser.add_argument(
            "--format",
            choices=["csv", "xlsx"],
            dest="file_format",
            help="a file for Excel; the default is plain CSV, with no byte-order mark",
        )
        parser.add_argument(
            "--of", choices=list(records.MODELS), default="horse", help="what the rankings or standings rank"
        )
        parser.add_argument("--scope", default=tallies.scope(), help=SUPPRESS)

    def handle(
        self,
        *args: Any,
        kind: str,
        club: str,
        stable: str | None,
        championship: str | None,
        file_format: str | None,
        output: Path | None,
        of: str,
        scope: str,
        **options: Any,
    ) -> None:
        found = self.club(club)
        only = identity.stable_called(found, stable) if stable else None
        if stable and not only:
            raise CommandError(f"{found} has no stable called “{stable}”.")
        if kind != "standings":
            rows = exporting.rows_of(kind, found, only, ranked=of, scope=scope)
        elif only or of == "rider":
            raise CommandError("Standings rank all of a championship's horses, or its stables.")
        else:
            rows = championships.Table(_championship(found, championship)).sheet(of)
        if output and not file_format and output.suffix.lower() == ".xlsx":
            file_format = "xlsx"
        content = (
            exporting.as_file(rows, kind, file_format)
            if file_format
            else exporting.as_csv(rows, for_excel=False)
        )
        if output:
            _save(content, output)
            self.stdout.write(f"Wrote {output}")
        else:
            _print(content)


def _save(content: Iterable[bytes], path: Path) -> None:
    if path.exists() and not path.is_file():
        raise CommandError(f"Cannot write {path}: it is a folder or a device. Give --output a file's name.")
    try:
        with written_whole(path) as draft, draft.open("wb") as file:
            file.writelines(content)
    except OSError as error:
        raise CommandError(f"Cannot write {path}: {error.strerror}.") from error


def _print(content: Iterable[bytes]) -> None:
    try:
        sys.stdout.buffer.writelines(content)
        sys.stdout.flush()
    except BrokenPipeError:  # The reader has all that it wants, as with `| head`.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
