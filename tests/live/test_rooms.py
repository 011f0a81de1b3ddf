"""What is on in a room, who may learn of it, its code and its score."""

import json
import re
from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone
from websockets.sync.client import connect

from clubs.access import COOKIE, Actor
from live import access
from live.models import Event, Room
from live.selectors.rooms import evening, games_of
from live.services import games, guests, play, players, rooms
from races.services import running
from tests.support.broncs import LIGHT_FALL, mount, new_bronc, new_buster
from tests.support.clubs import Guild, client_of, fresh
from tests.support.games import Hosted, named
from tests.support.rooms import Evening

pytestmark = pytest.mark.django_db


@pytest.fixture
def committing(django_capture_on_commit_callbacks):
    return lambda: django_capture_on_commit_callbacks(execute=True)


def shown_at(client, address):
    return re.search(r'id="game"[^>]* data-url="([^"]*)"', client.get(address).text)[1]


def join(room, name, **more):
    return Client().post(f"/api/v1/rooms/{room}/players", {"name": name, **more}, "application/json")


def test_a_guest_joins_by_api_without_changing_the_game(client):
    race = Hosted.new()
    before = client.get(f"/api/v1/races/{race.game.id}").json()
    joined = join(before["room"], "Wren  Ashby")
    assert (joined.status_code, len(joined.json()["token"])) == (201, 64)
    for spelling in ("wren ashby", " WREN   ASHBY ", "Ｗren Ashby"):
        assert (refused := join(before["room"], spelling)).status_code == 422
        assert "already called" in refused.json()["detail"]
    assert [join(before["room"], name).status_code for name in ("", " ", "a\nb", "x" * 81)] == [422] * 4
    assert client.get(f"/api/v1/races/{race.game.id}").json() == before
    room = client.get(f"/api/v1/rooms/{before['room']}").json()
    assert (room["game"], room["players"]) == (race.game.id, [{"name": "Wren Ashby"}])


def test_a_room_has_a_limit_of_players_and_an_address_of_joins(monkeypatch):
    monkeypatch.setattr(players, "MOST_PLAYERS", 2)
    monkeypatch.setattr(guests, "JOINS_PER_HOUR", 3)
    room = Hosted.new().game.room_id
    answers = [join(room, f"Guest {number}") for number in range(4)]
    assert [answer.status_code for answer in answers] == [201, 201, 422, 429]
    assert "takes 2 players" in answers[2].json()["detail"]


def test_a_games_own_page_stays_on_it_while_its_screens_and_old_links_follow_the_room(client):
    first = Hosted.new().do(play.abandon)
    second = Hosted(games.run_again(game_id=first.game.id, actor=first.actor)).do(play.abandon)
    third = games.run_again(game_id=second.game.id, actor=first.actor)
    assert games.run_again(game_id=first.game.id, actor=first.actor) == third
    url, room = first.view.url, first.game.room.get_absolute_url()
    assert shown_at(client, url) == url
    assert f'href="{room}">Go to what is on now' in client.get(url).text
    for address in (room, f"{url}overlay/", f"{url}screen/", f"{url}frame/"):
        assert shown_at(client, address) == third.get_absolute_url()
    assert client.get(f"{url}next/")["Location"] == room
    assert client.get(f"{url}enter/?key={access.host_token(first.game)}")["Location"] == room
    assert 'id="go"' in client.get(room).text


def test_a_cookie_from_the_first_version_hosts_the_whole_room(client):
    race = Hosted.new().do(play.abandon)
    client.cookies[COOKIE] = access.host_token(race.game)
    client.get(race.view.url)
    del client.cookies[COOKIE]  # A browser sends it to that one game alone.
    assert 'id="go"' in client.get(client.post(f"{race.view.url}again/")["Location"]).text


def test_one_browser_hosts_any_number_of_rooms_and_finds_the_latest(client):
    urls = [client.post("/quick/sample/")["Location"] for _ in range(30)]
    assert 'id="go"' in client.get(urls[0]).text
    listed = [room.id for room, _, _ in client.get("/").context["recent_rooms"]]
    assert [games_of(room)[0].get_absolute_url() for room in listed] == urls[:-7:-1]
    assert not Client().get("/").context["recent_rooms"]


def test_a_cards_link_leads_to_the_race_that_was_started_last_and_then_to_one_left_running(
    guild, client, committing
):
    card = guild.card()
    first, second, third = (
        guild.race(guild.horses(2), card=card, name=name) for name in ("One", "Two", "Three")
    )
    assert "One" in client.get(card.follow_url).text
    guild.finish(first)
    guild.start(second).do(play.abandon)
    running.reopen(actor=Actor(guild.host), race=second)
    assert re.search(r"Next</b> <span[^>]*>Two", client.get(card.follow_url).text)
    again, last = guild.start(fresh(second)), guild.start(third)
    for address in (card.follow_url, f"/follow/{card.room_id}/", f"/follow/{card.room_id}/screen/"):
        assert shown_at(client, address) == last.view.url
    with committing():
        guild.finish(third)
    assert shown_at(client, card.follow_url) == again.view.url


@pytest.mark.parametrize("public", [False, True])
def test_a_private_clubs_game_shows_its_room_only_to_members_and_its_riders(public):
    guild = Guild(public=public)
    race = guild.race(guild.horses(2))
    game, room = guild.start(race).game, race.card.room
    url, outsider, rider = game.get_absolute_url(), Client(), Client()
    for path in (
        *(url + page for page in ("", "overlay/", "screen/", "board/", "panel/", "share/", "replay/")),
        f"/api/v1/races/{game.id}",
    ):
        assert public or room.id not in outsider.get(path).text, path
    assert outsider.get(f"/api/v1/races/{game.id}").json()["room"] == (room.id if public else None)
    rider.get(f"{url}enter/?key={access.rider_tokens(game)[0]}")
    assert room.id in rider.get(url).text
    assert room.id in client_of(guild.owner).get(url).text
    assert bool(fresh(room).code) == public
    assert rooms.configure(room_id=room.id, actor=Actor(guild.host), code_wanted=True).code


def test_a_riders_link_lasts_through_a_card_and_through_other_riders_turns(guild):
    card, horses = guild.card(), guild.horses(2)
    first, second = guild.race(horses, card=card), guild.race(horses[::-1], card=card)
    link = guild.start(first).rider(1)
    guild.finish(first)
    assert access.seats_of(guild.start(second).game, link) == [2]

    bronc, slim, dusty = new_bronc(guild), new_buster(guild), new_buster(guild)
    link = mount(guild, bronc, slim).advance(*LIGHT_FALL).rider(1)
    between = mount(guild, bronc, dusty).advance(*LIGHT_FALL)
    ride = mount(guild, bronc, slim)
    assert [access.seats_of(one.game, link) for one in (between, ride)] == [[], [1]]
    assert ride.game.room_id == between.game.room_id
    for page in ("/home/", guild.url("club")):
        assert ride.view.url in client_of(guild.rival).get(page).text


def test_a_code_is_read_however_it_is_typed_and_wrong_ones_are_limited(client, monkeypatch):
    monkeypatch.setattr(guests, "WRONG_CODES_PER_HOUR", 3)
    night = Evening()
    code = night.room.code
    for typed in (code, code.lower(), f" {code[:3]}-{code[3:]} ", code, code):
        assert client.post("/go/", {"code": typed})["Location"] == night.url
    for typed in ("AAAAAA", "-", "AAAAAA"):
        assert "No room has that code" in client.post("/go/", {"code": typed}).text
    assert "3 wrong codes have been typed" in client.post("/go/", {"code": code}).text
    assert Client(REMOTE_ADDR="192.0.2.7").post("/go/", {"code": code}).status_code == 302


def test_a_hidden_code_is_new_is_on_no_screen_and_is_needed_to_join(client, monkeypatch):
    monkeypatch.setattr(guests, "WRONG_CODES_PER_HOUR", 2)
    night = Evening()
    seen = night.room.code
    night.press("settings/", code_hidden="yes")
    code = night.room.code
    assert code != seen
    for viewer, path in [(client, ""), (client, "board/"), (night.host, "screen/"), (night.host, "frame/")]:
        assert code not in viewer.get(night.url + path).text
    assert night.facts()["code"] is None
    client.post("/go/", {"code": code})
    assert f'value="{code}"' in client.get(night.url).text
    assert [join(night.id, "Wren", code=typed).status_code for typed in ("", seen, code.lower())] == [
        422,
        422,
        201,
    ]
    assert [join(night.id, "Jay", code=typed).status_code for typed in ("é", code)] == [422, 429]


def test_a_code_lapses_after_twelve_hours_with_nothing_done(client):
    idle, rolling = Hosted.new(), Hosted.new().advance()
    code = idle.game.room.code
    Room.objects.update(active_at=timezone.now() - timedelta(hours=12, minutes=1))
    rooms.let_codes_lapse()
    assert [bool(fresh(race.game.room).code) for race in (idle, rolling)] == [False, True]
    assert client.post("/go/", {"code": code}).status_code == 422
    assert rooms.configure(room_id=idle.game.room_id, actor=idle.actor).code
    Event.objects.update(at=timezone.now() - timedelta(hours=13))
    Room.objects.update(active_at=timezone.now() - timedelta(hours=13))
    rooms.let_codes_lapse()
    assert not Room.objects.exclude(code="").exists()


def test_the_score_shares_a_dead_heat_and_follows_an_undo():
    race = Hosted.new(entries=named(4), sealed=False).pull_up(4)
    for _ in range(6):
        race.advance(5, 5, 1)
    second = Hosted(games.run_again(game_id=race.game.id, actor=race.actor))
    for _ in range(6):
        second.advance(1, 2, 4, 3)

    def scores():
        return [tuple(score) for score in evening(race.game.room_id).scores]

    assert scores() == [
        (1, "Runner 3", "14", 1),
        (2, "Runner 2", "12", 1),
        (3, "Runner 1", "11", 1),
        (4, "Runner 4", "6", 0),
    ]
    second.undo()
    assert scores() == [
        (1, "Runner 1", "8", 1),
        (1, "Runner 2", "8", 1),
        (3, "Runner 3", "4", 0),
        (4, "Runner 4", "0", 0),
    ]
    assert [game.result for game in evening(race.game.room_id).games] == [
        "won by Runner 1 & Runner 2",
        "not finished",
    ]


def test_the_framed_view_has_no_controls_even_for_the_host():
    night = Evening(names="Ash, Elm")
    assert not re.search(r'hx-post|method="post"|csrf', night.host.get(f"{night.url}frame/").text)


def test_a_rooms_socket_follows_its_games_and_sums_up_a_crowd(server):
    race = server.race()
    room = race["room"]
    with connect(f"{server.ws}/ws/{room}/json/") as bot, connect(f"{server.ws}/ws/{room}/page/") as page:
        assert json.loads(bot.recv(5))["id"] == race["id"]
        server.act(race, "abandon")
        second = server.act(race, "again").json()
        server.act(race, "say", text="A word on the old race.")
        server.act(race | second)
        heard = []
        while (second["id"], 1) not in heard:
            heard.append(((state := json.loads(bot.recv(5)))["id"], state["round"]))
            assert not state["aside"]
        for number in range(40):
            server.http.post(
                f"/api/v1/rooms/{room}/players", json={"name": f"Guest {number}"}
            ).raise_for_status()
        last = re.search(r'id="money" hidden data-version="\d+"', server.http.get(f"/room/{room}/").text)[0]
        summaries = []
        while not summaries or last not in summaries[-1]:
            summaries += [frame] if 'id="money"' in (frame := page.recv(5)) else []
        assert len(summaries) < 30
