import re

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from chat import markup
from chat.bulletins import Bulletin
from live.models import Game
from tests.support.broncs import quick_ride
from tests.support.games import Hosted

PIECES = [*"*_~`|<>[]()#-+\\@:.) \n1a", "@everyone", "<@1>", "https://", "discord.gg/x", "**", "🐎", "[/b]"]
awkward = st.lists(st.sampled_from(PIECES), max_size=12).map(lambda pieces: "".join(pieces) + "x")


@given(awkward)
@example("1. [prize](https://example.org) @here")
def test_any_name_reads_as_itself_in_discord(name):
    (message,) = markup.discord(Bulletin(name, name, [name]))
    kinds = [["strong_open", "text", "strong_close"], ["text"], ["text"]]
    for line, expected in zip(message.split("\n"), kinds, strict=True):
        tokens = MarkdownIt().enable("strikethrough").parse(line)
        assert {token.tag for token in tokens} <= {"p", "", "blockquote" if line[0] == ">" else "p"}
        parts = [part for token in tokens for part in token.children or () if part.content or part.tag]
        assert [part.type for part in parts] == expected
        assert "".join(part.content for part in parts).replace(markup.BREAK, "") == " ".join(name.split())
    assert not re.search(r"@\w|://|\w\.\w|(?<!\\)[|<]", message)


@given(awkward)
def test_any_name_is_text_in_bbcode(name):
    text = markup.bbcode(Bulletin(name, name, [name]))
    assert re.findall(r"\[.*?\]|[\[\]]", text) == ["[b]", "[/b]", "[i]", "[/i]"]
    assert not re.search(r"@\w|://", text)


@pytest.mark.parametrize("letter", ["*", "🐎", "@", "a"])
def test_a_long_result_is_split_and_never_cut(letter):
    lines = [f"{place}th {letter * 80}" for place in range(4, 44)]
    messages = markup.discord(Bulletin("Stakes", letter * 3000, lines))
    assert all(len(message.encode("utf-16-le")) <= 4000 for message in messages)
    read = "\n".join(messages).replace("\\", "").replace(markup.BREAK, "")
    assert read.split("\n")[-40:] == lines
    assert read.replace("**Stakes**", "").count(letter) == 3000 + 40 * 80


def test_a_round_is_copied_as_text_or_bbcode(db, client, settings):
    settings.PUBLIC_URL = "https://races.example.org"
    race = Hosted.new(entries=[{"name": "[b]Ash"}, {"name": "Elm & Oak"}], sealed=False)
    url = race.view.url
    assert "the runners\nRace Day, dice typed by hand\n#1 [b]Ash\n" in client.get(url + "copy/text/").text
    response = client.get(race.advance(3, 9).view.url + "copy/text/")
    assert response["Content-Type"] == "text/plain; charset=utf-8"
    assert response.text.split("\n") == [
        "Race Day · out of the gate",
        race.view.line,
        "1st #2 Elm & Oak (9)",
        "2nd #1 [b]Ash (3)",
        settings.PUBLIC_URL + url,
    ]
    assert client.get(url + "copy/bbcode/").text.endswith(
        f"2nd #1 ［b］Ash (3)\n[url]{settings.PUBLIC_URL}{url}[/url]"
    )
    assert client.get(url + "copy/html/").status_code == 404


def test_copied_text_links_to_the_seal_and_does_not_quote_it(db, client, settings):
    settings.PUBLIC_URL = "https://races.example.org"
    view = Hosted.new(sealed=True).view
    for style in ("text", "bbcode"):
        text = client.get(f"{view.url}copy/{style}/").text
        assert f"{settings.PUBLIC_URL}{view.url}dice/" in text
        assert view.seal[:8] not in text
    assert view.seal[:8] not in client.get(view.url).text
    assert view.seal in client.get(view.url + "dice/").text


def test_a_copied_ride_keeps_the_strength_secret(db, client):
    text = client.get(quick_ride(strength=23).advance(20).view.url + "copy/text/").text
    assert "Calamity on Widowmaker" in text
    assert "20 (d20)" in text
    assert "total" not in text
    assert "23" not in text.partition("http")[0]


@pytest.mark.parametrize("system", ["race-day", "flat", "hazard"])
def test_every_system_is_copied_from_gate_to_result(db, client, system):
    client.post("/quick/sample/", {"system": system})
    race = Hosted(Game.objects.get(system=system))
    while True:
        text = client.get(race.view.url + "copy/text/").text
        assert all(f"#{runner.post} {runner.name}" in text for runner in race.view.runners)
        assert race.view.line in text
        if race.view.over:
            break
        race.advance()
    assert "the result" in text
