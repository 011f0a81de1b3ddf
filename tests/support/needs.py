import os

import pytest


def need(present, what):
    """Skip, saying why, where something outside the project is missing. CI has everything, so there it fails."""
    if not present:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {what}")
