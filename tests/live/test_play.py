import json

import pytest
from django.core.exceptions import PermissionDenied

from clubs.access import Actor
from dice.errors import Refused
from dice.record import replay
from dice.sealed import commitment
from live import access
from live.engine import systems
from live.errors import Stale
from live.models import Game
from live.realtime import frames
from live.selectors.history import record_of
from live.services import games, play
from tests.support.games import Hosted

pytestmark = pytest.mark.django_db
SEED = "5e" * 32


def replayed(race):
    return replay(record_of(game=race.game, actor=Actor()), systems.rulebook())


def test_a_stale_write_changes_nothing():
    race = Hosted.new().advance()
    before = race.state
    for version in (1, 3):
        with pytest.raises(Stale):
            play.advance(game_id=race.game.id, actor=race.actor, version=version)
    assert race.state == before


def test_sealed_dice_replay_the_same_after_an_undo_and_the_undo_stays_on_show():
    race = Hosted.new().advance().advance()
    first = race.state
    again = race.undo().undo().advance().advance().state
    assert (again["scores"], again["line"]) == (first["scores"], first["line"])
    assert (again["version"], again["undos"]) == (first["version"] + 4, 2)
    assert race.game.log.filter(undone=True).count() == 2


def test_pulling_a_runner_up_moves_nobody_elses_dice():
    whole = Hosted.new(seed=SEED).finish().state
    short = Hosted.new(seed=SEED).advance().pull_up(1).finish()
    assert short.state["scores"][1:] == whole["scores"][1:]
    assert short.state["positions"][0] is None
    assert (replayed(short).standing, replayed(short).seal) == (short.view.standing, "verified")


def test_undo_takes_back_a_pull_up_before_the_round_ahead_of_it():
    race = Hosted.new(sealed=False).advance(3, 2, 1).pull_up(1).undo()
    assert (race.state["round"], race.state["positions"]) == (1, [1, 2, 3])
    assert race.undo().state["round"] == 0
    with pytest.raises(Refused, match="nothing to undo"):
        race.undo()


def test_a_typed_finish_can_be_corrected_but_a_sealed_one_cannot():
    race = Hosted.new(sealed=False)
    for _ in range(6):
        race.advance(5, 5, 4)
    assert race.undo().advance(1, 5, 10).state["positions"] == [3, 1, 1]
    with pytest.raises(Refused, match="seed was published"):
        Hosted.new().finish().undo()


@pytest.mark.parametrize(
    ("dice", "cause"),
    [
        ((), "3 dice are awaited"),
        ((1, 2), "takes 3 dice.*you gave 2"),
        ((1, 2, 3, 4), "1 die too many"),
        ((1, 11, 3), "cannot show 11.*Runner 2"),
    ],
)
def test_wrong_dice_name_the_cause_and_change_nothing(dice, cause):
    race = Hosted.new(sealed=False)
    before = race.state
    with pytest.raises(Refused, match=cause):
        race.advance(*dice)
    assert race.state == before


def test_nothing_rolls_after_the_finish_and_sealed_games_take_no_dice():
    with pytest.raises(Refused, match="is finished"):
        Hosted.new().finish().advance()
    with pytest.raises(Refused, match="sealed"):
        Hosted.new().advance(1, 2, 3)


@pytest.mark.parametrize("service", [play.advance, play.undo, play.abandon])
def test_only_the_host_can_act(service):
    race = Hosted.new().advance()
    for actor in (Actor(), race.rider(1), Hosted.new().actor):
        with pytest.raises(PermissionDenied):
            service(game_id=race.game.id, actor=actor, version=2)


@pytest.mark.parametrize("end", [Hosted.finish, lambda race: race.do(play.abandon)])
def test_the_seed_is_secret_until_the_end(client, end):
    race = Hosted.new(seed=SEED).advance()
    url = race.view.url

    def published():
        pages = [url, f"{url}dice/", f"{url}board/", f"{url}record.json", f"/api/v1/races/{race.game.id}"]
        return json.dumps([*(client.get(page).text for page in pages), *frames.current(race.game.id)[1]])

    assert commitment(SEED) in published()
    assert not any(secret in published() for secret in (SEED, race.game.key, access.host_token(race.game)))
    end(race)
    assert SEED in published()
    assert replayed(race).seal == "verified"


def test_running_again_makes_one_new_race_with_new_dice():
    race = Hosted.new().finish()
    first, second = (games.run_again(game_id=race.game.id, actor=race.actor) for _ in range(2))
    assert first == second
    assert Game.objects.count() == 2
    assert first.entries == race.game.entries
    assert first.seed not in ("", race.game.seed)


def test_the_check_page_notices_a_die_that_was_changed(client):
    race = Hosted.new().finish()
    event = race.game.log.first()
    event.dice[0][2] = event.dice[0][2] % 10 + 1
    event.save()
    assert "The seal is broken" in client.get(f"{race.view.url}dice/").text
