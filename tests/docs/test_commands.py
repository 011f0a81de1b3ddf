"""The manual's commands run as they are printed."""

import csv
import re
import shlex

import pytest
from django.core.management import get_commands, load_command_class

from stables.sheets import cells
from stables.sheets.columns import COLUMNS
from tests.support.manual import PAGES, ROOT, blocks
from tests.support.server import Server

IMPORTING = (ROOT / "docs/importing.md").read_text(encoding="utf-8")


@pytest.fixture
def typed(tmp_path, monkeypatch):
    """Runs a line of the manual in an installation with the given name."""
    monkeypatch.chdir(tmp_path)

    def run(line, installation="data"):
        done = Server(tmp_path / installation).run(*shlex.split(line, comments=True)[1:])
        assert done.returncode == 0, done.stderr
        return done.stdout

    return run


@pytest.mark.slow
def test_a_sheet_goes_in_comes_out_and_survives_a_backup(typed, tmp_path):
    (tmp_path / "results.csv").write_text(blocks("importing.md", "csv")[0])
    bring, export = blocks("importing.md", "sh")[0].splitlines()
    backup, restore = blocks("backup.md", "sh")[0].splitlines()
    assert "Added 3 results, 2 horses" in typed(bring)
    typed(backup)
    typed(restore, "new")
    typed(export, "new")
    horses = csv.DictReader((tmp_path / "horses.csv").read_text().splitlines())
    assert [(row["name"], row["starts"], row["wins"], row["earnings"]) for row in horses] == [
        ("Ember Lane", "2", "1", "600"),
        ("Salt Marsh", "1", "0", "200"),
    ]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_command_and_flag_that_is_named_exists(page):
    text = page.read_text(encoding="utf-8")
    for name, rest in re.findall(r"(?:^ *|`|run |app1 )homestretch ([a-z]+)([^`#\n]*)", text, re.M):
        parser = load_command_class(get_commands()[name], name).create_parser("homestretch", name)
        assert set(re.findall(r"--[a-z-]+", rest)) <= set(re.findall(r"--[a-z-]+", parser.format_help()))


@pytest.mark.parametrize("kind", COLUMNS)
def test_the_importing_page_lists_every_column(kind):
    row = next(line for line in IMPORTING.splitlines() if line.startswith(f"| {kind} |"))
    assert set(re.findall(r"`(\w+)`", row)) == set(COLUMNS[kind])


def test_the_positions_mean_what_the_importing_page_says():
    rows = IMPORTING.partition("| position | means |")[2].splitlines()[2:6]
    places, heats, outs, absent = (
        [cells.finish(cell) for cell in re.findall("`(.+?)`", row)] for row in rows
    )
    assert [finish.position for finish in places] == [1, 1, 1, 2, 3]
    assert {(finish.position, finish.dead_heat) for finish in heats} == {(1, True)}
    assert all(finish.out and not finish.position for finish in outs)
    assert set(absent) == {None}
