"""Real Chromium against a real server. Set SCREENSHOTS to a folder to keep the pictures that tests take."""

import os
from pathlib import Path

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect, sync_playwright

from benchmarks import chromium
from tests.support.needs import need

DESKTOP, PHONE = {"width": 1280, "height": 860}, {"width": 360, "height": 740}
AXE_OPTIONS = {
    # The themes differ only in colour, so one run of the other rules is enough.
    "dark": {"runOnly": ["color-contrast", "link-in-text-block"]},
    # This rule is slow, and what it finds is never rated serious.
    "light": {"rules": {"region": {"enabled": False}}},
}
VIOLATIONS = "async (options) => (await axe.run(options)).violations"

expect.set_options(timeout=15_000)


@pytest.fixture(scope="package")
def browser():
    with sync_playwright() as playwright:
        found = chromium.find(playwright)
        need(found, "a browser: put chromium on the PATH, or run `uv run playwright install chromium`")
        yield chromium.launch(playwright)


@pytest.fixture
def visitor(browser, server):
    """Makes pages, each with cookies of its own. A script error or a breach of the CSP fails the test."""
    contexts, faults = [], []

    def visit(path=None, *, phone=False, moving=False, **options):
        """Unless it is `moving`, a page has reduced motion, and so shows each result at once."""
        options = {
            "viewport": PHONE if phone else DESKTOP,
            "reduced_motion": "no-preference" if moving else "reduce",
        } | options
        context = browser.new_context(base_url=server.url, **options)
        context.set_default_timeout(15_000)
        contexts.append(context)
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(error.stack or error.message))
        page.on("console", lambda note: "Content Security Policy" in note.text and faults.append(note.text))
        page.on("dialog", lambda dialog: dialog.accept())
        if path:
            page.goto(path)
        return page

    yield visit
    for context in contexts:
        context.close()
    assert not faults


@pytest.fixture
def look():
    """Checks that a page fits its window, and keeps its picture if asked to."""

    def look_at(page, name):
        if folder := os.environ.get("SCREENSHOTS"):
            page.wait_for_timeout(1900)
            page.screenshot(path=Path(folder) / f"{name}.png", full_page=True)
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), f"{name} scrolls sideways"

    return look_at


@pytest.fixture(scope="package")
def audit():
    """Fails on anything serious or critical that axe-core finds on a page, in the light theme or the dark."""
    script = Axe().axe_script

    def audit_page(page):
        if not page.evaluate("'axe' in window"):
            page.evaluate(script)
        faults = []
        for theme, options in AXE_OPTIONS.items():
            page.emulate_media(color_scheme=theme)
            faults += [
                f"{theme}: {rule['id']} at {node['target']}: {node['failureSummary']}"
                for rule in page.evaluate(VIOLATIONS, options | {"resultTypes": ["violations"]})
                if rule["impact"] in ("serious", "critical")
                for node in rule["nodes"]
            ]
        page.emulate_media(color_scheme="null")
        assert not faults, "\n".join([page.url, *faults])

    return audit_page
