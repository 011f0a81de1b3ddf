"""The host's own lines."""

import pytest

from dice.errors import Refused
from live.services import play
from tests.support.games import Hosted

pytestmark = pytest.mark.django_db


def say(race, text):
    play.say(game_id=race.game.id, actor=race.actor, text=text)


def test_every_line_is_on_the_replay_and_none_is_in_the_record(client):
    race = Hosted.new().advance()
    say(race, "A dog  on\nthe track!")
    assert race.state["aside"] == "A dog on the track!"
    say(race, "<b>Two</b> dogs!")
    assert race.advance().state["aside"] == ""
    race.finish()
    replay = client.get(f"{race.view.url}replay/").text
    assert replay.count("A dog on the track! &lt;b&gt;Two&lt;/b&gt; dogs!") == 1
    assert "dogs!" not in client.get(f"{race.view.url}record.json").text


def test_a_line_does_not_make_the_next_roll_stale():
    race = Hosted.new()
    say(race, "Here we go.")
    play.advance(game_id=race.game.id, actor=race.actor, version=race.game.version)
    assert race.view.standing.round == 1


@pytest.mark.parametrize("text", ["", " \n ", "x" * 281, "a\0b"], ids=["empty", "blank", "long", "control"])
def test_a_line_that_is_not_short_plain_text_is_refused(text):
    race = Hosted.new()
    before = race.state
    with pytest.raises(Refused, match="1 to 280"):
        say(race, text)
    assert race.state == before
