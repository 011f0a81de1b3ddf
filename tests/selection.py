"""Which tests a run includes, in what order, and on how many workers."""

import os
from pathlib import Path

import pytest

SLOW_FOLDERS = {"browser", "faults"}
DATABASE_FIXTURES = {"db", "transactional_db", "server", "blank_database", "migrated_database"}
LEFT_OUT = pytest.StashKey[int]()


def pytest_addoption(parser):
    parser.addoption("--slow", action="store_true", help="include the browser, fault and fuzz tests")


def includes_slow(config):
    option = config.option
    return bool(option.slow or option.file_or_dir or option.markexpr or option.keyword)


@pytest.hookimpl(tryfirst=True)
def pytest_xdist_auto_num_workers(config):
    named = config.option.file_or_dir
    if len(named) == 1 and not Path(named[0]).is_dir():
        return 0  # A file's tests all go to one worker anyway.
    return min(os.cpu_count() or 1, 8)


def follows_database_url(item):
    if "browser" in item.fixturenames or item.get_closest_marker("one_database"):
        return False  # Layout and scripts are the same on both. A browser test may still mark itself.
    return (
        item.get_closest_marker("django_db")
        or DATABASE_FIXTURES.intersection(item.fixturenames)
        or hasattr(item.module, "scratch_database")
    )


def pytest_itemcollected(item):
    if item.path.parent.name in SLOW_FOLDERS:
        item.add_marker("slow")
    if follows_database_url(item):
        item.add_marker("database")


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(config, items):
    slow = [item for item in items if item.get_closest_marker("slow")]
    if includes_slow(config):
        # The longest files go first, so that the workers end together.
        files = {item.path for item in slow}
        items.sort(key=lambda item: (item.path not in files, item.path.parent))
    else:
        items[:] = [item for item in items if not item.get_closest_marker("slow")]
        config.hook.pytest_deselected(items=slow)
        config.stash[LEFT_OUT] = getattr(config, "workeroutput", {})["left_out"] = len(slow)


def pytest_testnodedown(node):
    node.config.stash[LEFT_OUT] = getattr(node, "workeroutput", {}).get("left_out", 0)


def pytest_terminal_summary(terminalreporter, config):
    if count := config.stash.get(LEFT_OUT, 0):
        terminalreporter.write_line(f"{count} slow tests were left out. Add --slow to run them too.")
