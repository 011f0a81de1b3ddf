"""Pasted rolls, all the way into a game."""

import re

import pytest

from dice.errors import Refused
from dice.paste import reader
from dice.paste.placing import UnknownSpeakers
from live import access
from live.selectors.history import record_of
from live.services import games, play
from tests.dice.test_paste import PASTES
from tests.support.games import Hosted

pytestmark = pytest.mark.django_db
NAMES = ["Ember Lane", "Comet", "Juno"]
RIDER = {"str": 10, "int": 10, "agi": 10}
HORSE = {"body": 12, "agility": 12, "control": 12, "rider_control": 14, "threat": 3}
# The heart of each refusal in pastes.json, whose own wording is only a guide.
CAUSES = "sorts its dice|Roll with (?:ul|ns)|Only the total is here|dropped or rerolled|Comet rolled twice|^Which.*|a d100.*"


def race(system="race-day", figures=None, **options):
    return Hosted.new(
        system, [{"name": name, **(figures or {})} for name in NAMES], options=options, sealed=False
    )


def paste(hosted, text, **more):
    return hosted.do(play.advance, dice=text, **more)


def dice_of(hosted):
    return record_of(game=hosted.game, actor=hosted.actor)["dice"]


def awaited(hosted):
    return [runner.name for runner in hosted.view.awaited]


def api(client, hosted, token=None, **body):
    return client.post(
        f"/api/v1/races/{hosted.game.id}/advance",
        {"version": hosted.view.version, **body},
        "application/json",
        headers={"Authorization": f"Bearer {token or access.host_token(hosted.game)}"},
    )


@pytest.mark.parametrize("case", PASTES, ids=lambda case: case["source"])
def test_each_sample_paste(client, case):
    kinds = [int(faces) for faces in re.findall(r"\dd(\d+)", case["text"])] or [10]
    hosted = race() if "field" in case else race("flat", RIDER | {"str": kinds[0], "int": kinds[-1]})
    answer = api(client, hosted, dice=case["text"])
    hosted.game.refresh_from_db()
    assert dice_of(hosted) == case.get("dice", [])
    if "refused" in case:
        assert answer.status_code == 422
        causes = re.findall(CAUSES, case["refused"])
        assert causes
        assert all(cause in answer.json()["detail"] for cause in causes)


def test_named_rolls_come_one_at_a_time_in_any_order():
    hosted = paste(race(), "Juno rolls 2 (1-10)")
    assert awaited(hosted) == ["Ember Lane", "Comet"]
    with pytest.raises(Refused, match="Juno rolled twice"):
        paste(hosted, "Juno: 9")
    with pytest.raises(Refused, match="takes 2 dice"):
        paste(hosted, "4")
    assert dice_of(paste(paste(hosted, "2: 7"), "4")) == [4, 7, 2]


def test_a_roll_that_comes_before_its_turn_waits_for_it():
    hosted = paste(race("flat", RIDER, jumps=[5]), "Juno: 1 2 3 4\nComet: 5 6 7 8")
    assert awaited(hosted) == ["Ember Lane"]
    assert dice_of(paste(hosted, "Ember Lane: 9 9 8 8")) == [9, 9, 5, 6, 1, 2, 8, 8, 7, 8, 3, 4]

    hosted = race("hazard", HORSE, checkpoints=9).advance(12, 11, 10)
    paste(hosted, "Juno rolls 5 (1-6)\nJuno rolls 9 (1-20)\nComet rolls 3 (1-6)")
    assert dice_of(paste(hosted, "Ember Lane: 3"))[3:] == [3, 3, 5, 9]
    assert hosted.view.standing.order == (1, 3, 2)


def test_a_rider_an_owner_and_a_stable_stand_for_their_runner(guild):
    horses = [
        guild.horse(),
        guild.horse(stable=guild.rival_stable),
        guild.horse(stable=guild.new_stable(guild.host)),
    ]
    hosted = guild.start(guild.race(horses, riders=[guild.rider("Isolde")]))
    paste(hosted, f"{horses[2].stable}: 2\n{guild.rival.username}: 7\nIsolde: 4")
    assert dice_of(hosted) == [4, 7, 2]


def test_an_owner_of_two_runners_must_say_which(guild):
    hosted = guild.start(
        guild.race([guild.horse("Ash"), guild.horse("Elm"), guild.horse(stable=guild.rival_stable)])
    )
    with pytest.raises(Refused, match="may mean Ash and Elm"):
        paste(hosted, f"{guild.owner.username} rolls 4 (1-10)")


def test_strangers_are_asked_about_once_and_remembered_into_the_next_race(client):
    hosted, text = race(), "Ash rolls 7 (1-10)\nBryn rolls 2 (1-10)\nCass rolls 4 (1-10)\nDov rolls 9 (1-10)"
    assert api(client, hosted, dice=text).status_code == 422
    speakers = {"Ash": 2, "Bryn": 3, "Cass": 1, "Dov": "nobody"}
    assert api(client, hosted, dice=text, speakers=speakers).status_code == 200
    assert dice_of(paste(hosted, text)) == [4, 7, 2] * 2
    again = Hosted(games.run_again(game_id=hosted.do(play.abandon).game.id, actor=hosted.actor))
    assert dice_of(paste(again, text)) == [4, 7, 2]
    play.forget_speakers(game_id=again.game.id, actor=again.actor)
    with pytest.raises(UnknownSpeakers):
        paste(again, text)


def test_a_speaker_follows_their_stable_down_the_card(guild):
    card, stables = guild.card(), [guild.stable, guild.rival_stable]
    first, second = (
        guild.race([guild.horse(stable=one) for one in order], card=card)
        for order in (stables, stables[::-1])
    )
    paste(guild.start(first), "Ash: 7\nBryn: 2", speakers={"Ash": 1, "Bryn": 2})
    assert dice_of(paste(guild.start(second), "Ash: 7\nBryn: 2")) == [2, 7]


def test_one_stranger_is_the_announcer_until_a_second_speaks_and_then_their_dice_move():
    hosted = paste(paste(race("flat", RIDER), "Ash rolls 7 (1-10)"), "Ash rolls 8 (1-10)")
    assert dice_of(hosted) == [7, 8]
    with pytest.raises(UnknownSpeakers, match="Which runners do Ash and Bryn roll for"):
        paste(hosted, "Bryn: 1 2")
    paste(hosted, "Bryn: 1 2", speakers={"Ash": 3, "Bryn": 1})
    assert dice_of(paste(hosted, "5 5")) == [1, 2, 5, 5, 7, 8]


@pytest.mark.parametrize(("before", "text"), [("Juno: 1 2", "Ash: 7 8"), ("", "Commet: 7 8")])
def test_a_stranger_is_asked_about_after_a_named_roll_or_if_it_is_nearly_a_runners_name(before, text):
    hosted = paste(race("flat", RIDER), before) if before else race("flat", RIDER)
    with pytest.raises(UnknownSpeakers, match="Which runner does"):
        paste(hosted, text)


def test_nothing_is_read_for_someone_who_may_not_roll(client, monkeypatch):
    monkeypatch.setattr(reader, "lines_of", lambda text: pytest.fail("The text was read."))
    hosted = race("flat", RIDER)
    assert api(client, hosted, token="wrong", dice="\ufdfa" * 4000).status_code == 403
    sent = {"version": 1, "dice": "1", "throw": "1", "prompt": hosted.state["awaiting"][0]["id"]}
    for action in ("advance", "read-dice", "answer"):
        assert client.post(f"{hosted.view.url}{action}/", sent).status_code == 403


def test_a_rider_enters_their_own_paste_and_nobody_elses():
    hosted = race("flat", RIDER)
    own = {
        "game_id": hosted.game.id,
        "actor": hosted.rider(2),
        "prompt_id": hosted.state["awaiting"][2]["id"],
    }
    with pytest.raises(Refused, match="only the dice for Comet"):
        play.answer(**own, picks="Juno: 3 4")
    play.answer(**own, picks="@Tam 🎲\nResult: 2d10 (3, 4)\nTotal: 7")
    assert awaited(hosted) == ["Ember Lane", "Juno"]
