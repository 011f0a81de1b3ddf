"""A benchmark's command line: whole numbers, with the defaults that its figures are published for."""

import argparse
import inspect
import sys
from collections.abc import Callable
from typing import NoReturn


def _positive(text: str) -> int:
    if not text.isdecimal() or not int(text):
        raise argparse.ArgumentTypeError("must be a whole number, at least 1")
    return int(text)


def run(measure: Callable[..., int]) -> NoReturn:
    """Offer each of a function's parameters as an option, and exit with its result."""
    parser = argparse.ArgumentParser(description=sys.modules[measure.__module__].__doc__)
    for name, parameter in inspect.signature(measure).parameters.items():
        parser.add_argument(
            f"--{name}", type=_positive, default=parameter.default, help="default: %(default)s"
        )
    sys.exit(measure(**vars(parser.parse_args())))
