"""A slip put right: by correcting the die, or by Undo."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from busting import selectors
from busting.services import health, rides
from clubs.access import COOKIE, Actor
from dice.errors import Refused
from dice.record import replay
from live import access
from live.engine import systems
from live.errors import Unconfirmed
from live.selectors.history import history, record_of
from live.services import clock, corrections, games, play
from stables.models import Injury
from stables.services.horses import heal
from tests.live.test_pasting import HORSE, RIDER, dice_of, paste, race
from tests.support.broncs import LIGHT_FALL, mount, new_bronc, new_buster, ride_entry
from tests.support.clubs import fresh
from tests.support.clubs import record_of as record
from tests.support.games import Hosted, named

pytestmark = pytest.mark.django_db

GAMES = {
    "race-day": (named(3), {"ties": "run-off"}),
    "flat": (
        named(3, **RIDER, crop=True),
        {"rounds": 3, "jumps": [10, None, 5], "aids": True, "ties": "run-off"},
    ),
    "hazard": (named(3, **HORSE), {}),
    "busting": ([ride_entry()], {}),
}
SAME = ("status", "round", "scores", "positions", "outcome", "wound", "carry", "entries")


def correct(hosted, die, face, **more):
    hosted.game, made = corrections.correct(
        game_id=hosted.game.id, actor=hosted.actor, version=hosted.view.version, die=die, face=face, **more
    )
    return made


def play_on(hosted, answer):
    """Answer each thing that is asked, for as long as `answer` has something for it."""
    asked = []
    while (due := hosted.view.awaiting) and (pick := answer(due[0])) is not None:
        asked.append((due[0], pick))
        if due[0].faces:
            paste(hosted, f"lane {due[0].post}: {pick}", defaults="none")
        else:
            play.answer(game_id=hosted.game.id, actor=hosted.actor, prompt_id=due[0].id, picks=[pick])
    return asked


@pytest.mark.slow
@pytest.mark.parametrize("system", GAMES)
@settings(max_examples=25)
@given(lot=st.randoms(use_true_random=True), length=st.integers(4, 40))
def test_correcting_a_die_equals_having_typed_it_rightly(system, lot, length):
    entries, options = GAMES[system]
    slipped, rightly = (Hosted.new(system, entries, options=options, sealed=False) for _ in range(2))
    turns = iter(range(length))

    def at_random(prompt):
        if next(turns, None) is not None:
            return lot.randint(1, prompt.faces) if prompt.faces else lot.choice(prompt.options)
        return None

    asked = play_on(slipped, at_random)
    dice = [(prompt, face) for prompt, face in asked if prompt.faces]
    index = lot.randrange(len(dice))
    dice[index] = (dice[index][0], lot.randint(1, dice[index][0].faces))
    choices = {prompt.slot: pick for prompt, pick in asked if not prompt.faces}
    left = list(dice)

    def as_meant(prompt):
        if not prompt.faces:
            return choices[prompt.slot] if choices.get(prompt.slot) in prompt.options else None
        return left.pop(0)[1] if left and left[0][0].slot == prompt.slot else None

    made = correct(slipped, index, dice[index][1])
    play_on(rightly, as_meant)
    assert dice_of(slipped) == dice_of(rightly)
    assert [face for _, _, face in made.dice] == [face for _, face in left]
    assert {key: slipped.state.get(key) for key in SAME} == {key: rightly.state.get(key) for key in SAME}
    assert slipped.view.shown == rightly.view.shown
    assert (
        replay(record_of(game=slipped.game, actor=slipped.actor), systems.rulebook()).standing
        == slipped.view.standing
    )


def test_the_api_corrects_by_index_and_the_correction_stays_on_show(client):
    hosted = race().advance(1, 2, 3).advance(4, 5, 6).pull_up(3).advance(7, 8)

    def post(**body):
        token = {"Authorization": f"Bearer {access.host_token(hosted.game)}"}
        return client.post(f"/api/v1/races/{hosted.game.id}/correct", body, "application/json", headers=token)

    version = hosted.game.version
    assert [
        post(version=version, index=index, face=face).status_code
        for index, face in ((8, 1), (-1, 1), (0, 11))
    ] == [422] * 3
    state = post(version=version, index=3, face=10).json()
    assert (state["scores"], state["positions"], state["corrections"]) == ([18, 15, 9], [1, 2, None], 1)
    assert state["dropped"] == {"dice": [], "choices": [], "events": []}
    assert post(version=version, index=3, face=10).status_code == 409
    assert (
        "Ember Lane, first turn: the d10 (call) was corrected from 4 to 10"
        in client.get(hosted.view.url + "dice/").text
    )
    assert "1 correction" in client.get(hosted.view.url).text


def test_what_no_longer_fits_is_dropped_and_shown_to_the_host(client):
    hosted = race("hazard", HORSE, checkpoints=9).advance(12, 11, 10).advance(3, 5, 9, 3).pull_up(1)
    made = correct(hosted, 4, 3)
    assert (dice_of(hosted)[3:], [face for _, _, face in made.dice], made.events) == (
        [3, 3],
        [9, 3],
        [("pull-up", 1)],
    )
    client.cookies[COOKIE] = access.host_token(hosted.game)
    panel = client.get(hosted.view.url + "panel/").text
    assert "Round 2: Comet 9, Juno 3" in panel
    assert "The pull-up of Ember Lane" in panel


def test_a_die_that_came_out_of_turn_is_corrected_too_and_the_others_stay():
    hosted = paste(race(), "Juno: 2\nComet: 7")
    correct(hosted, "1:3:call:1", 9)
    assert dice_of(paste(hosted, "4")) == [4, 7, 9]


def test_sealed_dice_cannot_be_corrected():
    with pytest.raises(Refused, match="Sealed dice cannot be corrected"):
        correct(Hosted.new().advance(), 0, 1)


def test_what_the_host_said_stays_with_its_round_in_the_replay(client):
    hosted = race().advance(1, 2, 3).advance(4, 5, 6)
    play.say(game_id=hosted.game.id, actor=hosted.actor, text="What a turn!")
    correct(hosted.advance(1, 1, 1), 0, 9)
    frames = client.get(hosted.view.url + "replay/").text.split('<template class="frame">')[1:]
    assert ["What a turn!" in frame for frame in frames] == [False, False, True, False]


def test_correcting_a_finish_corrects_the_records(guild):
    first, second = guild.horses(2)
    hosted = guild.hosted(guild.run([first, second]))
    correct(hosted, 1, 10)
    assert (hosted.state["status"], record(first), record(second)) == ("finished", "1: 0-1-0", "1: 1-0-0")


@pytest.mark.parametrize("by_undo", [False, True])
def test_an_injury_that_was_healed_stays_healed(guild, by_undo):
    horses = guild.horses(2, **{name: HORSE[name] for name in ("body", "agility", "control", "threat")})
    riders = [guild.rider(control=14) for _ in horses]
    hosted = guild.start(guild.race(horses, riders=riders, system="hazard", options={"checkpoints": 1}))
    hosted.advance(12, 11).advance(2, 20, 5, 3, choices=["push"])
    heal(actor=Actor(guild.owner), injury=Injury.objects.get())
    hosted.undo().advance(2, 19, 5, 3) if by_undo else correct(hosted, 3, 19)
    assert hosted.state["status"] == "finished"
    assert Injury.objects.get().healed_at


def test_undoing_a_typed_round_keeps_the_riders_choices_as_the_defaults():
    hosted = race("flat", RIDER | {"crop": True}, aids=True).advance(5, 5, 5, 5, 1, 1, choices=[0, 1, 0])
    scores = hosted.state["scores"]
    assert [prompt["default"] for prompt in hosted.undo().state["awaiting"]] == [0, 1, 0]
    assert hosted.advance(5, 5, 5, 5, 1, 1).state["scores"] == scores == [2, 3, 1]
    assert hosted.undo().advance(5, 5, 5, 5, 1, 1, choices=[1, 0, 0]).state["scores"] == [3, 2, 1]


def test_undo_pauses_a_race_that_runs_itself():
    hosted = Hosted.new().advance()
    clock.set_pace(game_id=hosted.game.id, actor=hosted.actor, seconds=5)
    assert (hosted.undo().game.pace, hosted.game.due_at) == (None, None)


@pytest.fixture(params=["quick", "club"])
def ride(request):
    if request.param == "quick":
        return Hosted(rides.start_quick(entry=ride_entry(), options={}, sealed=False))
    guild = request.getfixturevalue("guild")
    return mount(guild, new_bronc(guild), new_buster(guild))


def test_a_remount_with_no_dice_gives_way_to_a_correction(ride):
    remount = games.run_again(game_id=ride.advance(*LIGHT_FALL).game.id, actor=ride.actor)
    correct(ride, 0, 15)
    assert (ride.state["status"], selectors.condition_of_game(ride.game).lost) == ("running", 0)
    assert (fresh(remount).status, ride.game.is_on) == ("abandoned", True)
    again = Hosted(
        games.run_again(game_id=ride.advance(*LIGHT_FALL).game.id, actor=ride.actor), ride.actor
    ).advance(15)
    with pytest.raises(Refused, match="another ride"):
        ride.undo()
    assert again.state["status"] == "running"


@pytest.mark.parametrize("by_undo", [False, True])
def test_a_night_of_rest_outlasts_the_correction_of_a_wound(ride, by_undo):
    ride.advance(*LIGHT_FALL).do(health.rest_after, minutes=180)
    ride.undo().advance(*LIGHT_FALL[:2], 11, 4) if by_undo else (correct(ride, 2, 11), correct(ride, 3, 4))
    assert (ride.state["wound"]["severity"], selectors.condition_of_game(ride.game).lost) == ("serious", 1)


def test_the_referee_is_asked_before_a_die_shows_the_strength_and_a_correction_hides_it_again(
    ride, django_capture_on_commit_callbacks
):
    first = ride.advance(*LIGHT_FALL).game
    ride = Hosted(games.run_again(game_id=first.id, actor=ride.actor), ride.actor).advance(19)
    with pytest.raises(Unconfirmed, match="shows everyone the Strength"):
        ride.advance(19, confirmed=False)
    assert ride.view.secret
    with django_capture_on_commit_callbacks(execute=True):
        ride.advance(19)
    assert fresh(first).revealed
    with django_capture_on_commit_callbacks(execute=True):
        correct(ride, 1, 9)
    assert ride.view.secret
    assert not fresh(first).revealed
    assert [step.kind for step in history(ride.view) if not step.undone] == ["round", "correction", "round"]
