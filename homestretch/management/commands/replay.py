import json
import sys
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandParser

from dice.errors import Refused
from dice.record import Replayed, replay
from live.engine import systems

LARGEST_RECORD = 5_000_000


class Command(BaseCommand):
    help = "Play race records without a server or database, and check their seals."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("files", nargs="+", type=Path, metavar="FILE")
        parser.add_argument(
            "--json", action="store_true", dest="as_json", help="print one line of JSON per file"
        )

    def handle(self, *args: Any, files: list[Path], as_json: bool, **options: Any) -> None:
        failed = False
        for path in files:
            try:
                game = replay(_read(path), systems.rulebook())
            except Refused as error:
                self.stderr.write(f"{path}: {error}")
                failed = True
            else:
                self.stdout.write(json.dumps(game.summary()) if as_json else _report(path, game))
        if failed:
            sys.exit(1)


def _read(path: Path) -> object:
    try:
        with path.open("rb") as file:
            content = file.read(LARGEST_RECORD + 1)
    except OSError as error:
        raise Refused(f"{error.strerror}.") from error
    if len(content) > LARGEST_RECORD:
        raise Refused(f"A record is at most {LARGEST_RECORD:,} bytes.")
    try:
        return json.loads(content)
    except ValueError as error:
        raise Refused(f"This is not JSON: {error}.") from error
    except RecursionError as error:
        raise Refused("This JSON is nested too deeply to be a race record.") from error


def _report(path: Path, game: Replayed) -> str:
    state = "abandoned" if game.abandoned else "finished" if game.standing.finished else "unfinished"
    seal = {"verified": "; every die matches the seal", "unopened": "; the seal is not open yet", None: ""}
    heading = f"{path}: {game.rules.name}, {state} after round {game.standing.round}{seal[game.seal]}"
    return "\n  ".join([heading, *systems.get(game.rules.key).report(game.setup, game.standing)])
