"""A stored game outlives a change to its rules. Here, version 2 of the hazard race renames three keys."""

from dataclasses import replace

import pytest

from dice.errors import Refused
from dice.record import replay
from dice.rules import Upgrade
from live.engine import systems
from live.models import Game
from live.selectors.history import past_views, record_of
from tests.support.clubs import fresh
from tests.support.games import Hosted, named

pytestmark = pytest.mark.django_db

HORSES = named(3, body=12, agility=12, control=12, rider_control=20, threat=3)
START, ROUND = [10, 10, 10], [5, 5, 20, 5, 20]


def renamed(old, new):
    return lambda stored: {new if key == old else key: value for key, value in stored.items() if key != new}


def strictly(old, new):
    """Fails if it is run twice, or on what version 2 wrote."""
    return lambda stored: renamed(old, new)(stored) | {new: stored[old]}


UPGRADE = Upgrade(
    options=strictly("bolting", "spooking"),
    entry=strictly("menace", "threat"),
    standing=strictly("line_up", "order"),
)


@pytest.fixture
def old_race(monkeypatch):
    """In the middle of round 3, as version 1 would have stored it."""
    race = Hosted.new("hazard", HORSES, options={"checkpoints": 2}, sealed=False)
    game, older = race.advance(*START).advance(*ROUND).advance(*ROUND[:2]).game, renamed("order", "line_up")
    race.before = race.state
    game.options = renamed("spooking", "bolting")(game.options)
    game.entries = [renamed("threat", "menace")(entry) for entry in game.entries]
    game.open_round["standing"] = older(game.open_round["standing"])
    for row in [game, *game.log.all()]:
        row.outcome |= {key: older(row.outcome[key]) for key in ("standing", "before")}
        del row.outcome["rules_version"]  # Version 0.1.0 wrote none.
        row.save()
    hazard = systems.get("hazard")
    monkeypatch.setattr(hazard, "rules", replace(hazard.rules, upgrades=[UPGRADE]))
    return race


def test_it_is_shown_as_it_was_and_reading_it_saves_nothing(old_race, client):
    assert old_race.state == old_race.before
    assert [past.standing.round for past in past_views(old_race.view)] == [0, 1, 2]
    assert client.get(old_race.view.url).status_code == 200
    assert fresh(old_race.game).rules_version == 1


def test_it_plays_on_and_is_saved_in_the_new_version(old_race):
    assert old_race.advance(*ROUND[2:]).state["round"] == 3
    stored = fresh(old_race.game)
    assert (stored.rules_version, stored.entries[0]["threat"], stored.options["spooking"]) == (2, 3, True)
    assert [past.standing.round for past in past_views(old_race.view)] == [0, 1, 2, 3]
    record = record_of(game=stored, actor=old_race.actor)
    assert replay(record, systems.rulebook()).standing == old_race.view.standing


def test_an_undo_goes_back_to_a_round_that_the_old_version_logged(old_race):
    assert old_race.advance(*ROUND[2:]).undo().undo().state["round"] == 1
    assert old_race.advance(*ROUND).state["positions"] == old_race.before["positions"]


def test_an_old_record_replays(old_race):
    stored = fresh(old_race.game)
    record = {
        "format": 1,
        "system": "hazard",
        "options": stored.options,
        "entries": stored.entries,
        "dice": START,
    }
    assert replay(record, systems.rulebook()).standing.round == 1
    with pytest.raises(Refused, match=r"Version 1 of .* cannot have stored this entry"):
        replay(record | {"entries": HORSES}, systems.rulebook())


def test_a_game_from_newer_rules_is_refused_and_left_alone(client, guild):
    race = guild.start(guild.race(guild.horses(2)))
    Game.objects.update(rules_version=99)
    with pytest.raises(Refused, match="needs version 99 of Race Day; this is 1"):
        race.advance(1, 2)
    for path in (f"/watch/{race.game.id}/", f"/api/v1/races/{race.game.id}"):
        response = client.get(path)
        assert (response.status_code, "needs version 99" in response.text) == (422, True)
    assert (fresh(race.game).version, fresh(race.game).rules_version) == (1, 99)
    client.force_login(guild.host)
    assert client.get("/lobby/").status_code == 200
