"""Finds and starts Chromium, for the benchmarks, the manual's pictures and the browser tests."""

import shutil
from pathlib import Path

from playwright.sync_api import Browser, Playwright

# The headless shell needs under half the processor time of the whole browser.
NAMES = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]


def find(playwright: Playwright) -> str | None:
    """The system's, or failing that Playwright's own."""
    paths = (*map(shutil.which, NAMES), playwright.chromium.executable_path)
    return next((path for path in paths if path and Path(path).exists()), None)


def launch(playwright: Playwright) -> Browser:
    return playwright.chromium.launch(executable_path=find(playwright), args=QUIET)
