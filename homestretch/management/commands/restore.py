from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from homestretch.backup.restoring import restore
from homestretch.management.base import PlainCommand


class Command(PlainCommand):
    help = "Load a backup into an empty installation, on SQLite or PostgreSQL. It overwrites nothing."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE", help="a file made by `homestretch backup`")

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        manifest = restore(file)
        self.stdout.write(
            f"Restored {manifest.rows:,} rows, as they were at {manifest.taken_at:%Y-%m-%d %H:%M} UTC. "
            "Everyone will need to sign in again."
        )
