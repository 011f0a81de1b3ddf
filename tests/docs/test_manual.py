"""The manual's links lead somewhere, and its examples run."""

import json
import re
import subprocess
import sys

import pytest
from django.utils.text import slugify

from api.urls import api
from dice.paste.reader import read_rolls
from dice.record import replay
from live.engine import systems
from tests.support.manual import PAGES, ROOT, blocks


def run(script, *arguments):
    done = subprocess.run(
        [sys.executable, "-c", script, *map(str, arguments)], capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_each_link_leads_to_a_file_and_each_page_is_in_the_readme(page):
    for target in re.findall(r"\]\((?!https?:|/)([^)#]+)", page.read_text(encoding="utf-8")):
        assert (page.parent / target).exists(), target
    if page.name != "README.md":
        assert f"({page.relative_to(ROOT).as_posix()})" in (ROOT / "README.md").read_text(encoding="utf-8")


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CONTRIBUTING.md"], ids=lambda page: page.name)
def test_each_link_to_a_heading_finds_it(page):
    for target, anchor in re.findall(r"\]\(([\w./-]+\.md)?#([^)]+)\)", page.read_text(encoding="utf-8")):
        text = (page.parent / (target or page.name)).read_text(encoding="utf-8")
        assert anchor in map(slugify, re.findall(r"^#+ (.+)", text, re.M)), f"{target}#{anchor}"


def test_the_ways_of_typing_dice_all_read_alike():
    lines = blocks("typed-dice.md", "text")[0].splitlines()
    assert {tuple(die.face for roll in read_rolls(line) for die in roll.dice) for line in lines} == {
        (2, 4, 6, 2, 3, 6)
    }


def test_the_example_record_is_a_finished_match():
    summary = replay(json.loads(blocks("api.md", "json")[0]), systems.rulebook()).summary()
    assert (summary["finished"], summary["scores"], summary["positions"]) == (True, [2, 0], [1, None])


def test_the_api_page_names_every_call_about_games():
    text = (ROOT / "docs/api.md").read_text(encoding="utf-8")
    paths = [path.removeprefix("/api/v1") for path in api.get_openapi_schema()["paths"]]
    assert [path for path in paths if not path.startswith("/clubs") and f"{path}`" not in text] == []


def test_the_api_example_runs_a_race_whose_dice_the_dice_example_checks(server, tmp_path):
    told = run(blocks("api.md", "python")[0], server.url).splitlines()
    assert len(told) == 7
    (record := tmp_path / "race.json").write_bytes(
        server.http.get(f"{told[0].split()[-1]}record.json").content
    )
    assert run(blocks("dice.md", "python")[0], record) == "The dice are true.\n"
