import os
from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser
from django.template.defaultfilters import filesizeformat

from homestretch.backup.taking import take
from homestretch.management.base import PlainCommand


class Command(PlainCommand):
    help = "Copy everything, pictures included, into one file. Races can go on meanwhile."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE", help="a new file, or a backup to replace")

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        replacing = os.path.exists(file)
        manifest = take(file)
        size = filesizeformat(file.stat().st_size).replace("\xa0", " ")
        note = ", in place of the backup that was there" if replacing else ""
        self.stdout.write(f"Saved {manifest.rows:,} rows to {file} ({size}){note}.")
