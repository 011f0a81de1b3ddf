"""The rules pages, and that their worked examples are what the engine does."""

import json
import re

import pytest

from dice.record import replay
from dice.saves import Save
from homestretch.views.rules import RULES, SLUGS
from live.engine import systems
from races.rules.purse import payouts
from tests.support.games import Hosted


def example(slug):
    """The rows of the worked example's table, and its record if it has one."""
    text = RULES.source(slug).split("## Worked example")[1].split("\n## ")[0]
    rows = [line.strip("| ").split(" | ") for line in text.splitlines() if line.startswith("| ")]
    record = re.search(r"```json\n(.*?)```", text, re.S)
    return rows[1:], record and json.loads(record[1])


def numbers(text):
    return [int(number) for number in re.findall(r"\d+", text)]


@pytest.mark.parametrize("slug", ["racing", "race-day", "flat", "hazard"])
def test_a_races_example_plays_out_round_by_round_as_its_table_says(db, slug):
    rows, record = example(slug)
    hosted = Hosted.new(record["system"], record["entries"], options=record.get("options"), sealed=False)
    choices = iter(record.get("choices", []))
    for number, row in enumerate(rows):
        for event in record.get("events", []):
            if event["round"] == number:
                hosted.pull_up(event["post"])
        dice = numbers(row[1])
        while dice:
            waiting = hosted.view.awaiting
            if waiting[0].options:
                hosted.advance(choices=[next(choices) for _ in waiting], defaults="none")
            else:
                hosted.advance(*(dice.pop(0) for _ in waiting), defaults="none")
        now = hosted.view.standing
        if slug == "hazard":
            standing = [hosted.view.setup.name(post) for post in now.order]
        else:
            standing = ["out" if why else str(score) for score, why in zip(now.scores, now.out, strict=True)]
        assert (now.round, ", ".join(standing)) == (number + 1, row[-1])
        for label, told in re.findall(r"(Paces|Jumps) ([\d, ]+)", row[2]):
            assert [effort.total for effort in getattr(now, label.lower()).values()] == numbers(told)
    assert now.finished
    assert replay(record, systems.rulebook()).standing == now


def test_the_purse_in_the_example_is_paid_as_told():
    positions = replay(example("racing")[1], systems.rulebook()).standing.positions
    assert f"the purse pays {', '.join(map(str, payouts(505, positions)))}." in RULES.source("racing")


def test_the_horseplay_examples_saves_go_as_told():
    rows, _ = example("horseplay")
    made = [Save("", *map(int, row[1:4])).made for row in rows]
    assert made == [row[-1] == "made" for row in rows] == [True, False, False]


def test_the_busting_example_ends_as_told():
    rows, record = example("busting")
    assert [die for row in rows for die in numbers(row[1])] == record["dice"]
    summary = replay(record, systems.rulebook()).summary()
    assert (summary["outcome"], summary["turns"]) == ("thrown", len(rows))
    assert summary["wound"] == {"location": "chest", "severity": "serious", "minutes": 0}


@pytest.mark.parametrize("slug", SLUGS)
def test_each_ruling_is_marked_as_ours_and_numbered_with_its_own_link(client, slug):
    page = client.get(f"/rules/{slug}/").text
    marked = re.findall(r'id="ruling-(\d+)">\n<p><a href="#ruling-\1">Our ruling \1</a>', page)
    assert marked == [str(number) for number in range(1, RULES.source(slug).count("\n> ") + 1)] != []
    assert "style=" not in page
    assert f'href="/rules/{slug}/"' in client.get("/rules/").text


@pytest.mark.parametrize("slug", SLUGS)
def test_links_between_the_pages_lead_somewhere(client, slug):
    for target, anchor in re.findall(r"\]\(([a-z-]+)\.md#?([a-z-]*)\)", RULES.source(slug)):
        assert f'href="/rules/{target}/{anchor and "#"}{anchor}"' in client.get(f"/rules/{slug}/").text
        assert not anchor or f'id="{anchor}"' in client.get(f"/rules/{target}/").text


@pytest.mark.parametrize(
    ("slug", "credit"),
    [
        ("race-day", "1999. Its authors ask for their consent"),
        ("flat", "text role-play community"),
        ("hazard", "Dice Goblin"),
        ("horseplay", "Dice Goblin"),
        ("busting", "Boot Hill, third edition"),
    ],
)
def test_each_game_credits_its_origin_and_claims_no_affiliation(slug, credit):
    origin = RULES.source(slug).split("## Origin")[1]
    assert credit in origin
    assert "not affiliated" in origin


def test_every_system_has_a_page_that_its_games_link_to(db, client):
    assert set(systems.rulebook()) <= set(SLUGS)
    assert 'href="/rules/race-day/"' in client.get(Hosted.new().game.get_absolute_url()).text
    assert client.get("/rules/polo/").status_code == 404
