import os
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.template.defaultfilters import filesizeformat

from dice.errors import Refused
from homestretch.backup.taking import take


class Command(BaseCommand):
    help = "Copy everything, pictures included, into one file. Races can go on meanwhile."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE", help="a new file, or a backup to replace")

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        replacing = os.path.exists(file)
        try:
            manifest = take(file)
        except Refused as refusal:
            raise CommandError(str(refusal)) from refusal
        size = filesizeformat(file.stat().st_size).replace("\xa0", " ")
        note = ", in place of the backup that was there" if replacing else ""
        self.stdout.write(f"Saved {manifest.rows:,} rows to {file} ({size}){note}.")
