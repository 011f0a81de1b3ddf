"""Players roll their own dice, and their screens say what is at stake."""

import html
import re
from datetime import timedelta

import pytest
from django.core.exceptions import PermissionDenied
from django.test import Client
from django.utils import timezone

from dice.errors import Refused
from dice.sealed import sealed_die
from live.errors import Stale
from live.selectors.history import record_of
from live.services import clock, games, play
from races.services import quick
from tests.support.broncs import quick_ride
from tests.support.games import Hosted, named

pytestmark = pytest.mark.django_db

SEED = "5" * 64
GAMES = {
    "race-day": (named(3), {}),
    "flat": (named(3, str=12, int=12, agi=12, crop=True), {"aids": True, "jumps": [5]}),
    "hazard": (named(3, body=12, agility=14, control=12, rider_control=16, threat=3), {}),
    "busting": ([{"name": "Dust", "strength": 20, "rider": "Wren", "riding": 12}], {}),
}


def everyone(race, on=True):
    play.let_everyone_roll(game_id=race.game.id, actor=race.actor, on=on)
    return race


def new(system="race-day", *, sealed=True):
    entries, options = GAMES[system]
    return Hosted.new(system, entries, options=options, sealed=sealed, seed=SEED if sealed else None)


def press(race):
    """The host's big button."""
    return race.advance(defaults="open")


def answer(race, post, picks=("roll",), *, actor=None, prompt=None):
    prompt = prompt or next(prompt.id for prompt in race.view.awaiting if prompt.post == post)
    play.answer(game_id=race.game.id, actor=actor or race.rider(post), prompt_id=prompt, picks=list(picks))
    return race


def screen(race, post, page="panel/"):
    client = Client()
    client.get(f"{race.view.url}enter/?key={race.rider(post).tokens[0]}")
    return " ".join(html.unescape(re.sub(r"<[^>]+>", " ", client.get(race.view.url + page).text)).split())


@pytest.mark.parametrize("system", GAMES)
@pytest.mark.parametrize("players_tap", [True, False])
def test_it_is_the_game_that_the_seal_has_fixed_whoever_rolls(system, players_tap):
    race, plain = everyone(new(system)), new(system).finish()
    while not (view := race.view).over:
        if players_tap and view.awaiting:
            last = view.awaiting[-1]
            own = next(prompt for prompt in view.awaiting if prompt.post == last.post)
            assert own.faces is None or view.system.stakes(view, own)
            answer(race, own.post, ["roll" if own.faces else own.default])
        else:
            press(race)
    ours, theirs = (record_of(game=one.game, actor=one.actor) for one in (race, plain))
    assert (ours["dice"], ours["choices"], view.standing) == (
        theirs["dice"],
        theirs["choices"],
        plain.view.standing,
    )


def test_a_die_lands_for_all_when_its_player_taps_and_no_sooner(client):
    race = everyone(new())
    with pytest.raises(Stale, match="has not begun"):
        answer(race, 1, prompt=race.game.open_round["prompts"][0]["id"])
    assert (race.state["status"], race.state["awaiting"]) == ("gate", [])

    assert (press(race).state["status"], race.state["landed"]) == ("running", [])
    face, used = sealed_die(SEED, "1:2:call:1", 10), race.view.awaiting[1].id
    state = answer(race, 2).state
    assert state["landed"] == [{"post": 2, "purpose": "call", "faces": 10, "face": face}]
    assert ([prompt["post"] for prompt in state["awaiting"]], state["round"]) == ([1, 3], 0)
    assert re.findall(r"<kbd>(\d+)", client.get(f"{race.view.url}board/").text) == [str(face)]
    assert list(race.game.open_round["given"].values()) == [face]
    assert f"you rolled {face}" in screen(race, 2)

    with pytest.raises(Stale, match="rolled already"):
        answer(race, 2, prompt=used)
    with pytest.raises(PermissionDenied):
        answer(race, 1, actor=race.rider(2))
    with pytest.raises(Refused, match="seal has fixed"):
        answer(race, 1, [10])
    assert (press(race).state["round"], race.state["scores"][1], race.state["awaiting"]) == (1, face, [])


def test_a_rivals_die_lands_as_the_round_begins():
    race = everyone(new())
    quick.add_rival(
        game=race.game, actor=race.actor, version=race.view.version, difficulty="even", temperament="bold"
    )
    state = press(race).state
    assert ([die["post"] for die in state["landed"]], [prompt["post"] for prompt in state["awaiting"]]) == (
        [4],
        [1, 2, 3],
    )


def test_the_time_limit_rolls_for_a_sleeper_and_leaves_the_next_round_to_the_host(monkeypatch):
    race = everyone(new())
    clock.limit_choices(game_id=race.game.id, actor=race.actor, seconds=15)
    assert race.view.due_at is None
    answer(press(race), 1)
    later = timezone.now() + timedelta(seconds=16)
    monkeypatch.setattr(timezone, "now", lambda: later)
    clock.play_due_games()
    assert (race.state["round"], race.view.due_at) == (1, None)


def test_a_host_who_rolls_for_a_player_who_has_just_rolled_does_not_roll_for_the_next():
    race = press(press(press(everyone(new("hazard")))))
    seen = race.view.version
    answer(race, race.view.awaiting[0].post)
    with pytest.raises(Stale):
        play.advance(game_id=race.game.id, actor=race.actor, version=seen, defaults="open")


def test_it_can_be_undone_switched_off_and_finished_in_mid_round():
    race = answer(press(everyone(new())), 1)
    assert (race.undo().state["landed"], race.state["awaiting"]) == ([], [])
    assert press(everyone(answer(press(race), 1), on=False)).state["round"] == 1
    assert press(everyone(race)).advance().state["round"] == 2


def test_dice_that_have_landed_stay_on_the_board_when_the_host_takes_the_rest_back():
    race = answer(press(everyone(press(new()))), 2)
    shown = race.view.system.board(race.view)
    assert everyone(race, on=False).view.system.board(race.view) == shown


def test_with_typed_dice_race_day_players_tap_the_face_that_they_threw():
    race = new(sealed=False)
    with pytest.raises(Refused, match="the host’s"):
        answer(race, 2, [7])
    assert "tap what it shows" in screen(everyone(race), 2)
    assert answer(race, 2, [7]).advance(3, 4).state["scores"] == [3, 7, 4]


def test_it_goes_on_into_a_rerun_and_a_cards_next_race(guild):
    race = everyone(new()).finish()
    assert games.run_again(game_id=race.game.id, actor=race.actor).everyone_rolls
    card = guild.card()
    everyone(guild.start(guild.race(guild.horses(2), card=card, sealed=True))).finish()
    assert guild.start(guild.race(guild.horses(2), card=card, sealed=True)).game.everyone_rolls


@pytest.mark.parametrize(
    ("dice", "post", "told"),
    [
        ([1], 1, "Runner 2 challenges you! You need 4 to 14 (55%) to keep your place."),
        ([5, 4, 3], 2, "A passing train! You need 4 to 14 (55%) to get past Runner 1."),
        ([5, 4, 2, 20], 2, "Your horse spooks! You need 1 to 16 (80%) to stay in the saddle."),
        ([5, 6], 2, "You make your move. You need 5 to 16 (60%) to get past Runner 1."),
        (
            [5, 4, 2, 20, 20],
            2,
            "You are out of the race: thrown. 4 (d6), A snake: spooks, and throws the rider",
        ),
        ([2], 1, "You are 2nd of 3. You did not choose, so it was chosen for you: to slow."),
    ],
)
def test_a_hazard_riders_screen_says_what_is_happening(dice, post, told):
    assert told in screen(new("hazard", sealed=False).advance(12, 11, 10).advance(*dice), post)


def test_a_flat_riders_screen_has_the_jump_then_the_outcome_and_their_place():
    race = answer(new("flat", sealed=False), 1, [1]).advance(6, 6, 9, 9, 1, 1)
    assert "A jump of 5! You need 6 or more from the two dice (93%), or you fall." in screen(race, 1)
    race.advance(6, 6, 6, 6, 1, 1)
    assert (
        "You are 2nd of 3, 1 behind Runner 2. Pace: 6 (d12) + 6 (d12) + crop 1 = 13, for 2 points"
        in screen(race, 1)
    )
    assert "You are 1st of 3. You did not choose, so it was chosen for you: to just ride." in screen(race, 2)
    assert "You are out of the race: fell." in screen(race, 3)


def test_a_bronc_riders_screen_tells_nothing_of_the_strength_and_has_no_sharing_tools(client):
    weak, strong = (quick_ride(strength, riding=12).advance(1) for strength in (16, 20))
    assert screen(weak, 1) == screen(strong, 1)
    assert "You need 12 or less (60%), or you fall." in screen(weak, 1)
    assert "Share this" not in screen(weak, 1, page="")
    assert "Share this" in client.get(weak.view.url).text


def test_a_nudge_after_a_roll_is_told_apart_from_it():
    race = (
        new(sealed=False).advance(4, 1, 1).do(play.intervene, kind="nudge", post=1, amount=5, reason="A leap")
    )
    assert "bonus 0 + 4 (d10) = 4 +5 from the host: A leap" in screen(race, 1)


def test_a_rider_who_chooses_is_told_so_and_nobody_else_is():
    race = press(new("flat"))
    assert "chosen for you" in screen(race, 1)
    assert "You chose crop." in screen(answer(race, 1, [1]), 1)
    assert "chosen for you" not in screen(race, 1)
    assert "You chose" not in screen(race, 2)


def test_a_tap_that_comes_after_the_host_has_taken_the_dice_back_says_why():
    prompt = (race := press(everyone(new()))).view.awaiting[0].id
    with pytest.raises(Refused, match="the host rolls"):
        play.answer(
            game_id=everyone(race, on=False).game.id, actor=race.rider(1), prompt_id=prompt, picks="roll"
        )


def test_a_die_with_a_name_is_not_late_because_another_player_has_thrown():
    race = everyone(new(sealed=False)).advance(1, 2, 3)
    seen = {"game_id": race.game.id, "actor": race.actor, "version": race.game.version}
    answer(race, 1, [4])
    for late in ("5 6", "Runner 1: 5"):
        with pytest.raises(Stale, match="That turn has passed"):
            play.advance(**seen, dice=late, defaults="open")
    play.advance(**seen, dice="Runner 3: 6", defaults="open")
    answer(race, 2, [5])
    assert race.state["scores"] == [5, 7, 9]
    with pytest.raises(Stale):
        play.advance(**seen, dice="Runner 2: 1", defaults="open")
