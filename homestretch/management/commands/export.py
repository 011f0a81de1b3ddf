import os
import sys
from argparse import SUPPRESS
from typing import Any

from django.core.management.base import CommandError, CommandParser

from homestretch.management.base import InstallationCommand
from stables import tallies
from stables.selectors import identity, records
from stables.sheets import exporting


class Command(InstallationCommand):
    help = "Write a club's or a stable's records to standard output."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("kind", choices=exporting.KINDS)
        parser.add_argument("--club", required=True, metavar="NAME")
        parser.add_argument("--stable", metavar="NAME", help="only this stable's")
        parser.add_argument(
            "--format",
            choices=["csv", "xlsx"],
            dest="file_format",
            help="a file for Excel; the default is plain CSV, with no byte-order mark",
        )
        parser.add_argument(
            "--of", choices=list(records.MODELS), default="horse", help="what the rankings rank"
        )
        parser.add_argument("--scope", default=tallies.scope(), help=SUPPRESS)

    def handle(
        self,
        *args: Any,
        kind: str,
        club: str,
        stable: str | None,
        file_format: str | None,
        of: str,
        scope: str,
        **options: Any,
    ) -> None:
        found = self.club(club)
        only = identity.stable_called(found, stable) if stable else None
        if stable and not only:
            raise CommandError(f"{found} has no stable called “{stable}”.")
        rows = exporting.rows_of(kind, found, only, ranked=of, scope=scope)
        try:
            sys.stdout.buffer.writelines(
                exporting.as_file(rows, kind, file_format)
                if file_format
                else exporting.as_csv(rows, for_excel=False)
            )
            sys.stdout.flush()
        except BrokenPipeError:  # The reader has all that it wants, as with `| head`.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
