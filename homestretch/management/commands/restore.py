from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from dice.errors import Refused
from homestretch.backup.restoring import restore


class Command(BaseCommand):
    help = "Load a backup into an empty installation, on SQLite or PostgreSQL. It overwrites nothing."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE", help="a file made by `homestretch backup`")

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        try:
            manifest = restore(file)
        except Refused as refusal:
            raise CommandError(str(refusal)) from refusal
        self.stdout.write(
            f"Restored {manifest.rows:,} rows, as they were at {manifest.taken_at:%Y-%m-%d %H:%M} UTC. "
            "Everyone will need to sign in again."
        )
