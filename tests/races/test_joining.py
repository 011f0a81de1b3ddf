"""Players who join a quick room, and members who enter from a card's."""

import pytest
from django.test import Client
from hypothesis import given
from hypothesis import strategies as st

from clubs.access import Actor
from clubs.models import Role
from clubs.services import clubs
from dice.errors import Refused
from live import access
from live.models import Player, Room
from live.services import games, play
from races import stat_limits
from races.services import quick
from races.systems import RACING_SYSTEMS
from stables.models import Horse
from tests.busting.test_secret import game_paths
from tests.support.clubs import Guild, client_of, new_user
from tests.support.rooms import Evening

pytestmark = pytest.mark.django_db
HAZARD = {"body": 15, "agility": 14, "control": 13, "rider_control": 12, "threat": 2}
RIDE = {"name": "Dynamite", "riding": 12, "rider_strength": 10, "dice": "sealed"}


def errors(response):
    assert response.status_code == 422
    return " ".join(error for found in response.context["form"].errors.values() for error in found)


def rides(night, phone):
    return [rider.runner.name for rider in phone.get(night.url).context.get("riding", [])]


@pytest.mark.parametrize("dice", ["sealed", "typed"])
@pytest.mark.parametrize("system", RACING_SYSTEMS)
def test_a_race_with_too_few_runners_opens_everywhere_and_cannot_start(system, dice):
    night = Evening(system, dice=dice)
    night.host.raise_request_exception = True
    for name in ("Ash", "Elm"):
        for path in game_paths(night.on.game):
            assert night.host.get(path).status_code < 500, path
        for service, more in ((play.advance, {}), (play.intervene, {"kind": "pull-up", "post": 1})):
            with pytest.raises(Refused, match="more runner"):
                night.on.do(service, **more)
        assert night.host.post(f"{night.on.view.url}pace/", {"seconds": 3}).status_code == 422
        night.join(name)
    assert not night.on.view.short


@pytest.mark.parametrize("system", RACING_SYSTEMS)
def test_an_empty_race_takes_rivals_and_can_be_abandoned(system):
    night = Evening(system)
    first = night.on.do(play.abandon)
    assert [night.host.get(path).status_code for path in game_paths(first.game)].count(200) > 15
    games.run_again(game_id=first.game.id, actor=first.actor)
    for _ in range(2):
        game = night.on.game
        quick.add_rival(
            game=game, actor=first.actor, version=game.version, difficulty="hard", temperament="bold"
        )
    assert night.on.finish().state["status"] == "finished"


def test_joining_leaves_the_host_fresh_and_loses_nothing_of_theirs():
    night = Evening(names="Ash")
    seen = night.on
    night.join("Elm", shape="dragon", silk="purple")
    quick.add(game=seen.game, actor=seen.actor, version=seen.game.version, name="Oak")
    version = night.on.game.version
    night.join("Yew")
    play.advance(game_id=seen.game.id, actor=seen.actor, version=version)
    assert (night.names, night.on.state["round"]) == (["Ash", "Elm", "Oak", "Yew"], 1)
    assert night.on.game.looks[1].items() >= {"shape": "dragon", "silk": "purple"}.items()


def test_a_phone_has_one_runner_however_often_it_joins_and_a_name_is_used_once():
    night = Evening(names="Ash")
    phone = night.join("Elm")
    night.try_joining(phone, name="Elm Tree")
    assert (night.names, rides(night, phone)) == (["Ash", "Elm Tree"], ["Elm Tree"])
    assert "already called" in errors(night.try_joining(name="elm  tree"))
    assert "ride that one" in errors(night.try_joining(name="ASH"))
    assert Player.objects.count() == 1


def test_a_signed_in_player_has_their_runner_on_any_device():
    night, user = Evening(), new_user()
    night.try_joining(client_of(user), name="Elm")
    assert rides(night, client_of(user)) == ["Elm"]


def test_a_typed_runner_is_claimed_once_and_not_from_under_a_riders_link():
    night = Evening(names="Ash, Elm, Oak")
    game = night.on.game
    keys, phone = [seat.key for seat in game.seats.all()], Client()
    Client().get(f"{game.get_absolute_url()}enter/?key={access.rider_tokens(game)[2]}")
    night.try_joining(phone, claim=keys[0])
    assert rides(night, phone) == ["Ash"]
    for key in (keys[0], keys[2], "nothing"):
        assert "just taken" in errors(night.try_joining(claim=key))
    assert "already" in errors(night.try_joining(phone, claim=keys[1]))
    assert list(Client().get(f"{night.url}join/").context["unclaimed"].values()) == ["Elm"]


def test_a_player_rolls_only_their_own_die_and_nobody_sees_one_early():
    night = Evening()
    ash, elm = night.join("Ash"), night.join("Elm")
    race = night.on.advance(defaults="none")
    first, second = ({"prompt": prompt["id"], "throw": "roll"} for prompt in race.state["awaiting"])
    assert ash.post(f"{race.view.url}answer/", second).status_code == 403
    assert ash.post(f"{race.view.url}advance/", {"version": race.game.version}).status_code == 403
    for phone in (ash, elm):
        assert "<kbd>" not in phone.get(night.url).text
        assert race.game.seed not in phone.get(night.url).text
    ash.post(f"{race.view.url}answer/", first)
    assert [die["post"] for die in race.state["landed"]] == [1]


def test_a_choice_at_the_gate_outlasts_a_newcomer():
    night = Evening("flat")
    game = night.on.game
    quick.revise(game=game, actor=night.on.actor, version=game.version, change=list, options={"aids": True})
    ash = night.join("Ash", crop="on")
    night.join("Elm", crop="on")
    ash.post(f"{night.on.view.url}answer/", {"prompt": night.on.state["awaiting"][0]["id"], "pick": 1})
    night.join("Oak", crop="on")
    assert [prompt["post"] for prompt in night.on.state["awaiting"]] == [2, 3]


def test_the_room_takes_twenty_runners_and_a_latecomer_is_in_the_next_race():
    night = Evening(names=", ".join(f"Runner {letter}" for letter in "abcdefghijklmnopqrs"))
    race = night.on.advance()
    late = night.join("Late")
    assert (len(night.names), rides(night, late)) == (19, [])
    assert "you are in the next race" in late.get(night.url).text
    assert "takes 20 runners" in errors(night.try_joining(name="Later"))
    games.run_again(game_id=race.finish().game.id, actor=race.actor)
    assert (len(night.names), rides(night, late)) == (20, ["Late"])


def test_players_keep_their_runners_and_stats_from_game_to_game():
    night = Evening("hazard", names="Typed")
    ash, elm = night.join("Ash", **HAZARD, shape="wolf"), night.join("Elm")
    before = night.on.game.entries
    assert before[1].items() >= HAZARD.items()
    assert night.press("next/", system="flat").status_code == 422
    night.on.do(play.abandon)
    night.host.post(f"{night.url}ride/", RIDE | {"rider": "Elm"})
    assert (rides(night, ash), rides(night, elm), night.on.game.looks[0]["shape"]) == (
        [],
        ["Dynamite"],
        "horse",
    )
    for system in ("flat", "hazard"):
        night.on.do(play.abandon)
        assert night.press("next/", system=system).status_code == 204
        assert (night.names, rides(night, ash), night.on.game.everyone_rolls) == (
            ["Typed", "Ash", "Elm"],
            ["Ash"],
            True,
        )
    assert (night.on.game.entries, night.on.game.looks[1]["shape"]) == (before, "wolf")


def test_two_broncs_in_one_room_share_no_secret_and_no_wound():
    night, salts = Evening(names="Ash, Elm"), set()
    for rider in ("Ash", "Elm"):
        night.on.do(play.abandon)
        night.host.post(f"{night.url}ride/", RIDE | {"rider": rider})
        assert night.on.view.secret
        night.host.post(f"{night.on.view.url}reveal/")
        salts.add(night.on.view.secret_salt)
    assert len(salts) == 2


def test_the_host_renames_in_mid_race_and_the_score_follows():
    night = Evening()
    night.join("Rude"), night.join("Elm")
    first = night.on.finish()
    games.run_again(game_id=first.game.id, actor=first.actor)
    night.on.advance()
    path = f"players/{night.player('Rude').pk}/rename/"
    assert night.press(path, name="elm").status_code == 422
    night.press(path, name="Kind")
    assert night.on.finish().state["entries"][0]["name"] == "Kind"
    assert {score["name"] for score in night.facts()["scores"]} == {"Kind", "Elm"}


@pytest.mark.parametrize("started", [False, True])
def test_a_removed_player_loses_their_runner_and_a_lock_keeps_them_out(started):
    night = Evening()
    rude, ash = night.join("Rude"), night.join("Ash")
    night.join("Elm")
    race = night.on.advance() if started else night.on
    night.press("settings/", joining="locked")
    night.press(f"players/{night.player('Rude').pk}/remove/")
    assert (rides(night, rude), rides(night, ash), len(night.names)) == ([], ["Ash"], 3 if started else 2)
    told = [b"The host has taken" in phone.get(night.url).content for phone in (rude, ash, Client())]
    assert told == [True, False, False]
    assert "locked" in errors(night.try_joining(rude, name="Rude"))
    assert night.try_joining(ash, name="Ashen").status_code == 302
    games.run_again(game_id=race.finish().game.id, actor=race.actor)
    assert night.names == ["Ashen", "Elm"]


def test_a_scratched_player_is_not_entered_again_unasked():
    night = Evening(names="Oak, Yew")
    phone, race = night.join("Ash"), night.on
    quick.scratch(game=race.game, actor=race.actor, version=race.game.version, post=3)
    games.run_again(game_id=race.finish().game.id, actor=race.actor)
    assert night.names == ["Oak", "Yew"]
    night.try_joining(phone, name="Ash")
    assert rides(night, phone) == ["Ash"]


def test_a_race_that_a_program_made_gives_no_runner_away(client):
    race = client.post(
        "/api/v1/races",
        {"system": "race-day", "entries": [{"name": "Ash"}, {"name": "Elm"}]},
        "application/json",
    ).json()
    assert "not taking runners" in errors(client.post(f"/room/{race['room']}/join/", {"name": "Oak"}))
    assert "/join/" not in client.get(race["url"]).text


def test_stats_keep_within_the_hosts_limits():
    night = Evening("hazard", names="Typed")
    night.join("Ash", **HAZARD | {"body": 20})
    limits = {f"{stat}_{end}": number for stat in HAZARD for end, number in (("least", 2), ("most", 15))}
    assert "already add up to 10" in errors(
        night.host.post(f"{night.url}limits/hazard/", limits | {"total": 9})
    )
    night.host.post(f"{night.url}limits/hazard/", limits | {"total": 50})
    assert "BODY is from 2 to 15" in errors(night.try_joining(name="Elm", **HAZARD | {"body": 16}))
    assert "add up to 56, and the host allows 50" in errors(night.try_joining(name="Elm", **HAZARD))
    night.join("Elm")
    night.join("Oak", body=15)
    typed, *theirs = night.on.game.entries
    assert [sum(entry[stat] for stat in HAZARD) <= 50 for entry in (typed, *theirs)] == [
        False,
        True,
        True,
        True,
    ]
    assert theirs[2]["body"] == 15


@given(
    st.sampled_from(["flat", "hazard"]), st.integers(1, 12), st.integers(0, 8), st.integers(0, 40), st.text()
)
def test_rolled_stats_always_pass_the_limits(key, least, spread, spare, token):
    system = RACING_SYSTEMS[key]
    ranges = {stat: [least, least + spread] for stat in stat_limits.stats_of(system)}
    room = Room(limits={key: ranges | {"total": least * len(ranges) + spare}})
    stat_limits.check(system, room, stat_limits.rolled(system, room, Player(token=token)))


def test_names_stay_text_on_every_page_of_a_room():
    night, name = Evening(), '<img src=x>"{0}'
    phone = night.join(name)
    night.join("Elm")
    games.run_again(game_id=night.on.finish().game.id, actor=night.on.actor)
    for client in (night.host, phone):
        pages = [client.get(night.url + path).text for path in ("", "board/", "screen/", "join/", "ride/")]
        assert "&lt;img" in pages[0]
        assert not any("<img src=x" in page for page in pages)


def test_a_newcomer_is_entered_wholly_or_not_at_all():
    guild = Guild(approves_entries=False)
    race = guild.race(race_class="equine")
    invitation = clubs.invite(actor=Actor(guild.steward), club=guild.club, role=Role.OWNER)
    client = client_of(user := new_user())
    page = client.get(invitation.get_absolute_url(), follow=True).text
    action, form = (
        f"/room/{race.card.room_id}/horse/",
        {"key": invitation.token, "name": "First Light", "race": race.pk},
    )
    assert f'action="{action}"' in page
    assert "cannot run in an equine race" in errors(client.post(action, form | {"shape": "wolf"}))
    assert (user.memberships.count(), Horse.objects.count()) == (0, 0)
    assert client.post(action, form | {"shape": "horse"})["Location"] == race.card.follow_url
    entry = race.entries.get()
    assert (entry.status, entry.horse.stable.owner, user.memberships.get().club) == (
        "accepted",
        user,
        guild.club,
    )


def test_a_cards_room_offers_a_member_only_the_horses_that_can_run(guild):
    card, fit = guild.card(), guild.horse("Fit", body=10, agility=10, control=10, threat=1)
    guild.horse("Plain"), guild.horse("Theirs", stable=guild.rival_stable)
    rider = guild.rider(control=10)
    guild.race([fit], card=card), guild.race(card=card, system="hazard")
    page = client_of(guild.owner).get(card.follow_url).text
    assert (page.count(">Plain</button>"), page.count(f">Fit <span>ridden by {rider}")) == (1, 1)
    assert "Theirs" not in page
    assert "Plain" not in client_of(new_user()).get(card.follow_url).text


def test_a_phone_that_never_heard_the_answer_to_joining_has_its_runner():
    night, phone = Evening(), Client()
    phone.get(night.url)
    before = phone.cookies.__class__(phone.cookies)
    night.try_joining(phone, name="Ash")
    phone.cookies = before
    assert rides(night, phone) == ["Ash"]


def test_a_runners_link_makes_another_phone_that_player_until_they_are_removed():
    night, spare = Evening(), Client()
    night.join("Ash"), night.join("Elm")
    race = night.on.advance()
    spare.get(f"{race.view.url}enter/?key={access.rider_tokens(race.game)[0]}")
    assert spare.get(night.url).context["player"].name == "Ash"
    night.press(f"players/{night.player('Ash').pk}/remove/")
    assert rides(night, spare) == []
    assert "just taken" in errors(night.try_joining(spare, claim=race.game.seats.first().key))


def test_points_and_stats_stay_with_whoever_earned_them_whatever_they_are_called():
    night, claimer = Evening("hazard", names="Typed"), Client()
    night.join("Ash")
    elm, race = night.join("Elm"), night.on.finish()
    before = {score["name"]: score["points"] for score in night.facts()["scores"]}
    night.press(f"players/{night.player('Ash').pk}/remove/")
    night.try_joining(elm, name="Ash")
    night.join("Late")
    assert night.press(f"players/{night.player('Late').pk}/rename/", name="typed").status_code == 422
    night.host.post(f"{night.url}ride/", RIDE | {"rider": "Typed"})
    night.try_joining(claimer, claim=night.on.game.seats.get().key)
    night.try_joining(claimer, name="Mine")
    after = sorted((score["name"], score["points"]) for score in night.facts()["scores"])
    assert after == sorted(
        [("Ash (removed)", before["Ash"]), ("Ash", before["Elm"]), ("Mine", before["Typed"])]
    )
    night.on.do(play.abandon)
    night.press("next/", system="hazard")
    assert night.on.game.entries[0] == race.game.entries[0] | {"name": "Mine"}


def test_limits_that_are_set_between_races_hold_in_the_next():
    night = Evening("hazard")
    night.join("Ash", **HAZARD)
    race = night.on.do(play.abandon)
    limits = {f"{stat}_{end}": number for stat in HAZARD for end, number in (("least", 2), ("most", 10))}
    night.host.post(f"{night.url}limits/hazard/", limits)
    assert games.run_again(game_id=race.game.id, actor=race.actor).entries[0]["body"] == 10


def test_with_typed_dice_no_player_can_close_the_field_by_throwing():
    night = Evening(dice="typed")
    ash, _ = night.join("Ash"), night.join("Elm")
    assert 'name="throw"' not in ash.get(night.url).text
    night.join("Oak")
    race = night.on.advance()
    ash.post(f"{race.view.url}answer/", {"prompt": race.state["awaiting"][0]["id"], "throw": "7"})
    assert [(die["post"], die["face"]) for die in race.state["landed"]] == [(1, 7)]


def test_a_newcomer_who_goes_back_for_another_race_has_one_horse_and_keeps_their_rider(guild):
    card, client = guild.card(), client_of(guild.member())
    form = {"name": "First Light", "shape": "horse", "rider_name": "Jo", "rider_control": 12}
    form |= {f"horse_{stat}": 10 for stat in ("body", "agility", "control", "threat")}
    for race in (guild.race(card=card), guild.race(card=card, system="hazard")):
        assert client.post(f"{card.follow_url}horse/", form | {"race": race.pk}).status_code == 302
    horse = Horse.objects.get()
    assert [str(entry.rider) for entry in horse.entries.order_by("pk")] == ["None", "Jo"]


def stats_of(night, name):
    entry = next(entry for entry in night.on.game.entries if entry["name"] == name)
    return {key: entry[key] for key in HAZARD}


@pytest.mark.parametrize("races_missed", [0, 1])
def test_a_player_who_sits_out_comes_back_with_their_stats(races_missed):
    night = Evening("hazard", names="Oak, Yew")
    ash = night.join("Ash", **HAZARD)
    night.press(f"players/{night.player('Ash').pk}/remove/", ash)
    assert night.names == ["Oak", "Yew"]
    for _ in range(races_missed):
        night.on.do(play.abandon)
    night.try_joining(ash, name="Ash")
    for _ in range(races_missed):
        night.press("next/", system="hazard")
    assert stats_of(night, "Ash") == HAZARD


def test_stats_that_come_after_the_start_are_for_the_next_race_and_nobody_sits_out_of_this_one():
    night = Evening("hazard", names="Oak, Yew")
    ash, race = night.join("Ash", **HAZARD), night.on.advance()
    assert night.press(f"players/{night.player('Ash').pk}/remove/", ash).status_code == 422
    assert night.try_joining(ash, name="Ash", **HAZARD | {"body": 9}).status_code == 302
    night.join("Late", **HAZARD)
    assert (rides(night, ash), stats_of(night, "Ash")) == (["Ash"], HAZARD)
    race.do(play.abandon)
    night.press("next/", system="hazard")
    assert (stats_of(night, "Ash")["body"], stats_of(night, "Late")) == (9, HAZARD)
    assert not night.player("Ash").next_stats


def test_stats_typed_while_the_host_changes_the_game_wait_for_their_own_rules():
    night = Evening("hazard", names="Oak, Yew")
    ash = night.join("Ash", **HAZARD)
    night.on.do(play.abandon)
    night.press("next/", system="flat")
    night.try_joining(ash, name="Ash", str=25)
    night.try_joining(ash, name="Ash", stats_for="hazard", **HAZARD | {"body": 9})
    assert next(entry["str"] for entry in night.on.game.entries if entry["name"] == "Ash") == 25
    night.on.do(play.abandon)
    night.press("next/", system="hazard")
    assert stats_of(night, "Ash")["body"] == 9
