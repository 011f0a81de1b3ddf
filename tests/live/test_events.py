"""What the engine announces, and that a handler is part of the change."""

from collections import defaultdict

import pytest

from dice.errors import Refused
from live.engine import events
from live.services import corrections, play
from tests.support.games import Hosted

pytestmark = pytest.mark.django_db


@pytest.fixture
def heard(monkeypatch):
    names = []
    monkeypatch.setattr(
        events, "_handlers", defaultdict(list, {kind: [*its] for kind, its in events._handlers.items()})
    )
    for kind in events.GameEvent.__subclasses__():
        events.subscribe(kind, lambda event: names.append(type(event).__name__))

    def since_last_time():
        told, names[:] = " ".join(names), []
        return told

    return since_last_time


def test_each_change_announces_what_happened_and_then_that_it_is_done(heard):
    race = Hosted.new(sealed=False)
    assert heard() == "Creating Created"
    race.pull_up(3)
    assert heard() == "Intervened Changed"
    for _ in range(6):
        race.advance(2, 1)
    assert heard() == "RoundPlayed Changed " * 5 + "RoundPlayed Finished Changed"
    corrections.correct(game_id=race.game.id, actor=race.actor, version=race.game.version, die=11, face=3)
    assert heard() == "Retracted RoundPlayed Finished Corrected Changed"
    race.undo()
    assert heard() == "Retracted Undone Changed"
    race.do(play.abandon)
    assert heard() == "Abandoned Changed"


def test_voiding_is_announced(guild, heard):
    race = guild.run(guild.horses(2))
    heard()
    guild.void(race)
    assert heard() == "Voided Changed"


def test_a_handler_that_refuses_takes_the_whole_change_back(heard):
    def refuse(event):
        raise Refused("Not now.")

    race = Hosted.new()
    events.subscribe(events.Changed, refuse)
    with pytest.raises(Refused, match="Not now"):
        race.advance()
    assert (race.state["round"], race.game.log.count()) == (0, 0)
