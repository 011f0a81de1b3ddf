"""`kill -9` the server again and again while hosts run club races, and audit the database after each.

    uv run python -m benchmarks.crashes [--kills 200] [--seconds S] [--database-url URL]

Each server is the real `serve` command, forked from this process to save importing Django 200 times.
"""

import argparse
import os
import random
import time
from tempfile import TemporaryDirectory

import django


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--kills", type=int, default=200)
    parser.add_argument("--seconds", type=float, default=float("inf"), help="stop sooner, after this long")
    parser.add_argument("--database-url", default="", help="an empty PostgreSQL database; SQLite without")
    options = parser.parse_args()
    deadline = time.monotonic() + options.seconds
    with TemporaryDirectory() as data:
        os.environ.update(
            DJANGO_SETTINGS_MODULE="homestretch.settings",
            HOMESTRETCH_DATA=data,
            HOMESTRETCH_URL="",
            DATABASE_URL=options.database_url,
            REDIS_URL="",
        )
        django.setup()
        from benchmarks.crash_meeting import Meeting  # Models load only once Django is set up.

        meeting = Meeting(random.Random())
        while meeting.kills < options.kills and time.monotonic() < deadline:
            meeting.play_until_killed()
            meeting.audit()
        print(meeting.summary())


if __name__ == "__main__":
    main()
