"""A whole game as Markdown, read back by a Markdown parser."""

from itertools import pairwise

import pytest
from markdown_it import MarkdownIt

from chat.markup import BREAK
from live.services import play
from tests.support.broncs import quick_ride
from tests.support.games import Hosted

pytestmark = pytest.mark.django_db


def read(client, game):
    """The tag and the text of each block. Any markup within one is an error."""
    tokens = (
        MarkdownIt("commonmark")
        .enable("strikethrough")
        .parse(client.get(f"{game.view.url}copy/markdown/").text)
    )
    blocks = [(opening.tag, token.children) for opening, token in pairwise(tokens) if token.children]
    assert {child.type for _, children in blocks for child in children} <= {"text", "link_open", "link_close"}
    return [
        (tag, "".join(child.content for child in children).replace(BREAK, "")) for tag, children in blocks
    ]


def headings(blocks):
    return [text for tag, text in blocks if tag.startswith("h")]


def test_it_has_the_field_every_call_and_the_result_and_names_stay_text(client):
    names = ["*Star* <b>x</b> &amp;", "# [a](b) `c`", "1. ~~Old~~"]
    race = Hosted.new(entries=[{"name": name} for name in names], sealed=False)
    assert headings(read(client, race)) == ["Race Day", "The runners"]
    race.advance(9, 9, 9).undo().advance(3, 2, 1).pull_up(3)
    play.say(game_id=race.game.id, actor=race.actor, text="A _shoe_ is lost.")
    assert headings(read(client, race))[2:] == ["Out of the gate", "Between rounds", "As it stands"]
    lines = [race.advance(2, 1).state["line"] for _ in range(5)]

    texts = [text for _, text in read(client, race)]
    assert [f"#{post} {name}" for post, name in enumerate(names, 1)] == texts[3:6]
    assert all(line in texts for line in lines)
    assert any(text.endswith("The host: A _shoe_ is lost.") for text in texts)
    assert texts[-5:-1] == [
        "The result",
        f"1st #1 {names[0]} (13)",
        f"2nd #2 {names[1]} (7)",
        f"out #3 {names[2]} (pulled up)",
    ]


def test_an_abandoned_ride_has_no_result_and_keeps_its_secret(client):
    blocks = read(client, quick_ride(23).advance(12).do(play.abandon))
    assert headings(blocks)[1:] == ["The runners", "Turn 1", "No result"]
    assert not any("23" in text for _, text in blocks[:-1])
