"""The systems in which riders choose, played live: seats, bad input, the clock, undo, cards and saved courses."""

from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from threading import Barrier

import pytest
from django.core.exceptions import PermissionDenied
from django.utils import timezone
from websockets.sync.client import connect

from clubs.access import COOKIE, Actor
from dice.errors import Refused
from live import access
from live.errors import Stale
from live.models import Game
from live.realtime import frames
from live.selectors.history import record_of
from live.services import clock, play
from races.models import Course
from stables.models import Injury, Result
from stables.services.horses import heal
from tests.support.clubs import Guild, client_of, new_user
from tests.support.games import Hosted, named

RIDER = {"str": 7, "int": 10, "agi": 10, "crop": True, "spurs": True}
HORSE = {"body": 10, "agility": 12, "control": 14, "threat": 3}
MOUNT = HORSE | {"rider_control": 16}


def flat(count=3, **more):
    return Hosted.new("flat", named(count, **RIDER), options={"aids": True}, **more)


def hazard(**more):
    return Hosted.new("hazard", named(3, **MOUNT), options={"checkpoints": 50}, **more)


def prompt_for(hosted, post):
    return next(prompt for prompt in hosted.view.awaiting if prompt.post == post)


def answer(hosted, post, *picks, actor=None, prompt=None):
    prompt = prompt or prompt_for(hosted, post)
    play.answer(game_id=hosted.game.id, actor=actor or hosted.rider(post), prompt_id=prompt.id, picks=picks)


def record(hosted):
    hosted.game.refresh_from_db()
    return record_of(game=hosted.game, actor=Actor())


def answer_by_api(server, race, prompt, pick, post=None):
    token = race["rider_tokens"][(post or prompt["post"]) - 1]
    return server.http.post(
        f"/api/v1/races/{race['id']}/answer",
        json={"prompt": prompt["id"], "answer": pick},
        headers={"Authorization": f"Bearer {token}"},
    )


# Bad input


@pytest.mark.parametrize(
    ("system", "figures", "options", "cause"),
    [
        ("flat", RIDER, {"jumps": [17]}, "cannot be 17: a jump's difficulty is from 5 to 100, in fives"),
        ("flat", RIDER, {"jumps": [None, 105]}, "jumps 2 cannot be 105"),
        ("flat", RIDER, {"rounds": 1, "jumps": [5, 5]}, "lists 2 rounds, and the race has 1"),
        ("flat", RIDER | {"agi": 0}, {}, "agi should be greater than or equal to 1, not 0"),
        ("hazard", MOUNT | {"body": 0}, {}, "body should be greater than or equal to 1, not 0"),
        ("hazard", MOUNT, {"track": []}, "track should have at least 1 item"),
    ],
)
def test_a_bad_course_or_stat_is_refused_with_the_cause(server, system, figures, options, cause):
    body = {"system": system, "entries": named(2, **figures), "options": options}
    refusal = server.http.post("/api/v1/races", json=body)
    assert refusal.status_code == 422
    assert cause in refusal.json()["detail"]


def test_a_bad_answer_is_refused_with_the_cause_and_changes_nothing(server):
    entries = named(2, **RIDER | {"spurs": False})
    race = server.race(system="flat", entries=entries, options={"aids": True}, dice="typed")
    path, first = f"/api/v1/races/{race['id']}", race["awaiting"][0]

    def refused(attempt, status, cause):
        before = server.http.get(path).json()
        refusal = attempt()
        assert (refusal.status_code, server.http.get(path).json()) == (status, before)
        assert cause in refusal.json()["detail"]

    refused(lambda: answer_by_api(server, race, first, 2), 422, "cannot choose 2 for aids, only 0 or 1")
    refused(lambda: server.act(race, choices=[0, 2]), 422, "Runner 2 cannot choose 2 for aids")
    refused(lambda: answer_by_api(server, race, first, 1, post=2), 403, "Runner 1, which is not your horse")
    refused(lambda: server.act(race, dice=[9, 1, 1, 1]), 422, "A d7 cannot show 9")
    die = server.act(race).json()["awaiting"][0]
    refused(lambda: answer_by_api(server, race, first, 1), 409, "That turn has passed")
    refused(lambda: answer_by_api(server, race, die, [9, 1]), 422, "A d7 cannot show 9")


def test_a_prompt_from_before_an_undo_has_passed(db):
    hosted = flat(sealed=False)
    old = prompt_for(hosted, 1)
    hosted.advance(*[1] * 6).undo()
    with pytest.raises(Stale, match="That turn has passed"):
        answer(hosted, 1, 2, prompt=old)


def test_the_host_answers_for_anyone_but_never_over_a_riders_own_choice(db):
    hosted = flat()
    prompt = prompt_for(hosted, 1)
    answer(hosted, 1, 1)
    answer(hosted, 1, 2, prompt=prompt)
    with pytest.raises(Stale, match="Runner 1 has chosen already"):
        answer(hosted, 1, 0, prompt=prompt, actor=hosted.actor)
    answer(hosted, 2, 1, actor=hosted.actor)
    assert record(hosted.advance())["choices"] == [2, 1, 0]


@pytest.mark.parametrize("defaults", ["open", "all"])
def test_a_die_that_the_host_types_just_after_the_rider_does_not_land_on_the_next_horse(db, defaults):
    hosted = hazard(sealed=False).advance(9, 8, 7)
    seen = hosted.view.version
    answer(hosted, 1, 3)
    with pytest.raises(Stale, match="That turn has passed"):
        play.advance(game_id=hosted.game.id, actor=hosted.actor, version=seen, dice=[3], defaults=defaults)
    assert hosted.advance(3, defaults="open").view.shown.reached == 2


def test_nor_does_it_when_the_whole_field_throws_at_once(db):
    hosted = Hosted.new("flat", named(3, **RIDER), sealed=False)
    seen = hosted.view.version
    answer(hosted, 1, 2, 3)
    with pytest.raises(Stale):
        play.advance(game_id=hosted.game.id, actor=hosted.actor, version=seen, dice=[2, 3])
    assert record(hosted.advance(1, 1, 4, 4))["dice"] == [2, 3, 1, 1, 4, 4]


def test_nor_does_a_choice_that_the_host_lists(db):
    hosted = flat()
    seen = hosted.view.version
    answer(hosted, 1, 1)
    with pytest.raises(Stale):
        play.advance(game_id=hosted.game.id, actor=hosted.actor, version=seen, choices=[2])
    assert record(hosted.advance())["choices"] == [1, 0, 0]


# Choosing at the same time


def test_riders_who_answer_at_the_same_moment_are_all_accepted_and_the_host_stays_fresh(server):
    race = server.race(system="flat", entries=named(12, **RIDER), options={"aids": True})
    picks, gate = [post % 3 for post in range(12)], Barrier(12)

    def choose(prompt, pick):
        gate.wait()
        return answer_by_api(server, race, prompt, pick).status_code

    with ThreadPoolExecutor(12) as pool:
        assert list(pool.map(choose, race["awaiting"], picks)) == [200] * 12
    assert server.act(race, version=race["version"]).json()["round"] == 1
    assert server.http.get(f"/api/v1/races/{race['id']}/record").json()["choices"] == picks


def test_what_the_server_tells_everyone_is_the_same_whatever_a_rider_has_chosen(server):
    race = server.race(system="flat", entries=named(3, **RIDER), options={"aids": True})
    api = f"/api/v1/races/{race['id']}"

    def seen_after(pick):
        version = answer_by_api(server, race, race["awaiting"][0], pick).json()["version"]
        texts = [server.http.get(path).text for path in (api, f"{api}/record", f"{race['url']}board/")]
        for path in (race["socket"], race["json_socket"]):
            with connect(server.ws + path, proxy=None) as socket:
                texts.append(next(text for text in iter(lambda: socket.recv(10), None) if "version" in text))
        for spelling in ('"version": {}', '"version":{}', 'data-version="{}"'):
            texts = [text.replace(spelling.format(version), "") for text in texts]
        return texts

    assert seen_after(0) == seen_after(2)


@pytest.mark.parametrize("sealed", [True, False])
def test_no_page_but_the_riders_own_shows_a_pending_choice(db, client, monkeypatch, sealed):
    monkeypatch.setattr("django.middleware.csrf._mask_cipher_secret", lambda secret: "token" * 8)
    hosted = flat(sealed=sealed)
    prompt, url = prompt_for(hosted, 1), hosted.game.get_absolute_url()

    def seen_after(pick, token):
        answer(hosted, 1, pick, prompt=prompt)
        Game.objects.update(version=50)
        client.cookies[COOKIE] = token
        pages = ("", "panel/", "board/", "dice/", "runner/1/", "record.json")
        return [client.get(url + page).content for page in pages] + frames.snapshot(hosted.view)

    for token in ("", access.host_token(hosted.game), access.rider_tokens(hosted.game)[1]):
        assert seen_after(0, token) == seen_after(2, token)
    own = access.rider_tokens(hosted.game)[0]
    assert seen_after(0, own) != seen_after(2, own)


# The time limit


def let_time_pass(monkeypatch, **delta):
    later = timezone.now() + timedelta(**delta)
    monkeypatch.setattr(timezone, "now", lambda: later)
    clock.play_due_games()


def test_the_time_limit_takes_the_defaults_of_only_those_who_have_not_chosen(db, monkeypatch):
    hosted = flat().advance()
    clock.limit_choices(game_id=hosted.game.id, actor=hosted.actor, seconds=30)
    due = hosted.view.due_at
    let_time_pass(monkeypatch, seconds=20)
    answer(hosted, 2, 2)
    assert (len(hosted.view.awaiting), hosted.view.due_at) == (2, due)
    let_time_pass(monkeypatch, seconds=11)
    assert (hosted.view.awaiting, hosted.view.due_at, hosted.view.standing.round) == ([], None, 1)
    assert record(hosted.advance())["choices"][3:] == [0, 2, 0]


def test_with_no_limit_a_race_waits_for_days_and_with_one_a_hazard_round_goes_on(db, monkeypatch):
    hosted = hazard(sealed=False).advance(9, 8, 7).advance(2, defaults="none")
    let_time_pass(monkeypatch, days=30)
    assert [prompt.purpose for prompt in hosted.view.awaiting] == ["fatigue"]
    clock.limit_choices(game_id=hosted.game.id, actor=hosted.actor, seconds=15)
    let_time_pass(monkeypatch, seconds=16)
    assert (hosted.view.shown.order, hosted.view.due_at) == ((2, 1, 3), None)


def test_only_the_host_sets_a_time_limit_and_only_a_sensible_one(db):
    hosted = flat()
    with pytest.raises(PermissionDenied):
        clock.limit_choices(game_id=hosted.game.id, actor=hosted.rider(1), seconds=30)
    with pytest.raises(Refused, match="from 5 seconds"):
        clock.limit_choices(game_id=hosted.game.id, actor=hosted.actor, seconds=1)


# Undo


@pytest.mark.parametrize("again", [[], [2, 0, 1]], ids=["unasked", "sent again"])
def test_a_sealed_flat_round_replays_with_the_same_choices(db, again):
    hosted = flat().advance(choices=[2, 0, 1])
    first = record(hosted)
    assert hosted.undo().view.awaiting == []
    with pytest.raises(Refused, match="Runner 1 chose 2 before the undo"):
        hosted.advance(choices=[0, 0, 1])
    assert record(hosted.advance(choices=again)) == first


def test_a_sealed_hazard_round_replays_with_the_same_choices(db):
    hosted = hazard(seed="5" * 64)
    while not hosted.advance(defaults="none").view.awaiting:
        pass
    while waiting := hosted.view.awaiting:
        answer(
            hosted, waiting[0].post, next(pick for pick in waiting[0].options if pick != waiting[0].default)
        )
    first = record(hosted)
    assert first["choices"]
    assert record(hosted.undo().advance(defaults="none")) == first


def test_a_typed_round_may_be_chosen_afresh_after_an_undo(db):
    hosted = flat(sealed=False).advance(*[1] * 6, choices=[2, 2, 2]).undo()
    assert record(hosted.advance(*[1] * 6, choices=[0, 1, 0]))["choices"] == [0, 1, 0]


# On a club's card


@pytest.fixture
def guild(db):
    return Guild(systems=["race-day", "flat", "hazard"])


def carded(guild, system, **options):
    stables = (guild.stable, guild.rival_stable)
    horses = [guild.horse(stable=stable, injury_slots=2, **HORSE) for stable in stables]
    figures = {"strength": 7, "intelligence": 10, "agility": 10, "control": 16, "crop": True}
    riders = [guild.rider(stable=stable, **figures) for stable in stables]
    return guild.start(guild.race(horses, riders=riders, system=system, options=options)), horses, riders


def test_a_jumps_race_on_a_card_runs_on_the_riders_figures_and_is_recorded(guild):
    hosted, horses, riders = carded(guild, "flat", rounds=1, jumps=[10])
    with pytest.raises(Refused, match="A d7 cannot show 8"):
        hosted.advance(8)
    hosted.advance(7, 10, 1, 1, 5, 5, 5, 6)
    assert set(
        Result.objects.values_list("horse", "rider", "position", "out", "race_class", "bonus_change")
    ) == {
        (horses[0].pk, riders[0].pk, None, "fell", "jumps", None),
        (horses[1].pk, riders[1].pk, 1, "", "jumps", None),
    }


def test_a_signed_in_owner_gets_the_prompt_for_their_own_horse_alone(guild):
    hosted, _, _ = carded(guild, "flat", aids=True)
    url, mine, theirs = hosted.game.get_absolute_url(), prompt_for(hosted, 1), prompt_for(hosted, 2)
    owner = client_of(guild.owner)
    page = owner.get(url).text
    assert (f'value="{mine.id}"' in page, f'value="{theirs.id}"' in page) == (True, False)
    assert 'name="prompt"' not in client_of(guild.member()).get(url).text
    assert owner.post(f"{url}answer/", {"prompt": theirs.id, "pick": 1}).status_code == 403
    owner.post(f"{url}answer/", {"prompt": mine.id, "pick": 1})
    assert hosted.view.awaiting == [theirs]


def hurt_and_thrown(guild):
    hosted, horses, riders = carded(guild, "hazard", checkpoints=1)
    return hosted.advance(9, 8).advance(2, 20, 20, 3, choices=["push"]), horses, riders


def test_injuries_land_on_the_horse_and_the_thrown_rider(guild):
    _, horses, riders = hurt_and_thrown(guild)
    assert set(Injury.objects.values_list("horse", "rider", "severity")) == {
        (horses[0].pk, None, "lesser"),
        (None, riders[0].pk, "moderate"),
    }
    for patient in (horses[0], riders[0]):
        assert "Heal" in client_of(guild.owner).get(patient.get_absolute_url()).text


def test_injuries_fill_slots_from_race_to_race_until_they_are_healed(guild):
    _, horses, riders = hurt_and_thrown(guild)

    def next_race():
        return guild.start(guild.race(horses, riders=riders, system="hazard", options={"checkpoints": 1}))

    second = next_race().advance(9, 8).advance(2, 20, 3, choices=["push"])
    assert second.view.standing.out == ("injured", None)
    with pytest.raises(Refused, match="every injury slot filled"):
        next_race()
    heal(actor=Actor(guild.owner), injury=horses[0].injuries.first())
    assert [entry["injuries"] for entry in next_race().game.entries] == [1, 0]


def test_correcting_a_typed_finish_takes_its_injuries_back(guild):
    hosted, horses, _ = hurt_and_thrown(guild)
    hosted.undo().advance(2, 10, 3, choices=["push"])
    assert not Injury.objects.exists()
    assert Result.objects.get(position=1).horse == horses[0]


# Saved courses


def design(client, system, action, **values):
    return client.post(f"/designer/{system}/", {"design": action, "ties": "dead-heat", **values}).text


@pytest.mark.parametrize("signed_in", [False, True])
def test_a_course_is_saved_loaded_and_forgotten_by_its_keeper_alone(db, signed_in):
    keeper, stranger = client_of(new_user() if signed_in else None), client_of(None)
    design(keeper, "flat", "save", course_name="Hedge Lane", rounds=2, **{"jumps-2": 15})
    design(keeper, "flat", "save", course_name="Hedge Lane", rounds=3, **{"jumps-3": 35})
    course = Course.objects.get()
    assert course.options == {"rounds": 3, "jumps": [None, None, 35]}
    assert " selected>35<" in design(keeper, "flat", "load", course=course.pk, rounds=5)
    for action in ("load", "forget"):
        assert "Hedge Lane" not in design(stranger, "flat", action, course=course.pk, rounds=5)
    assert Course.objects.exists()
    design(keeper, "flat", "forget", course=course.pk, rounds=5)
    assert not Course.objects.exists()


def test_a_track_is_saved_and_loaded(db, client):
    row = {"track-1-kind": "Ghost", "track-1-saves": "body control", "track-1-spooks": "on"}
    design(client, "hazard", "save", course_name="The Moor", **row)
    course = Course.objects.get()
    assert course.options == {"track": [{"kind": "Ghost", "saves": ["body", "control"], "spooks": True}]}
    assert 'value="Ghost"' in design(client, "hazard", "load", course=course.pk)


@pytest.mark.parametrize(
    ("name", "jump", "cause"), [("", 10, "name cannot be empty"), ("Hedge Lane", 17, "cannot be 17")]
)
def test_a_bad_course_is_not_saved(db, client, name, jump, cause):
    assert cause in design(client, "flat", "save", course_name=name, rounds=1, **{"jumps-1": jump})
    assert not Course.objects.exists()
