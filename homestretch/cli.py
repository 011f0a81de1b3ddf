"""The `homestretch` command, which is also `manage.py`."""

import atexit
import gc
import io
import os
import sys
from importlib.metadata import version

from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line

from homestretch.environment import make_data_folder

USAGE = """\
Homestretch: dice-driven horse races, live in the browser.

  homestretch serve [--open] [--share]       run the site; --share gives it a public address
  homestretch demo                           fill a sample club with a season of races
  homestretch replay [--json] FILE...        play race records, and check their seals
  homestretch import KIND FILE --club NAME --stable NAME
                                             import horses, riders or results
  homestretch export KIND --club NAME --output FILE
                                             write horses, riders, results, rankings or standings
  homestretch backup FILE                    copy everything into one file, even during a race
  homestretch restore FILE                   load a backup into an empty installation
  homestretch createsuperuser                make an operator's account for /admin/
  homestretch resetpassword USERNAME         give a user a new password
  homestretch invite --club NAME             print a link that makes its holder a steward

Add --help to a command for its options. `homestretch help` lists Django's commands too.
"""


def main() -> None:
    # Starting makes many objects that all stay, and collecting among them, then and at the exit, is a fifth of its time.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "homestretch.settings")
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # A name may have letters that the console's encoding lacks.
            stream.reconfigure(errors="backslashreplace")
    match sys.argv[1:]:
        case [] | ["-h" | "--help"]:
            print(USAGE, end="")
        case ["--version"]:
            print(version("homestretch"))
        case _:
            try:
                import homestretch.settings  # noqa: F401  Django would hide a bad setting until its first use.

                if sys.argv[1] != "replay":
                    make_data_folder()
                execute_from_command_line()
            except ImproperlyConfigured as error:
                sys.exit(str(error))
