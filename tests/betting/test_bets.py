import re
from datetime import timedelta

import pytest
from django.core.exceptions import PermissionDenied
from django.test import Client
from django.utils import timezone

from betting import selectors
from betting.models import Account, Bet
from betting.services import accounts, bets, opening
from chat.models import Message
from chat.services import webhooks
from clubs.access import Actor
from dice.errors import Refused
from dice.record import replay
from dice.sealed import commitment
from homestretch.services import deleting
from live.engine import systems
from live.errors import Stale
from live.models import Game
from live.selectors.history import record_of
from live.services import clock, corrections, games, play
from races.services import programme, quick
from stables.services import seasons
from tests.support import discord
from tests.support.betting import balance, bet, finish, guest, with_betting
from tests.support.broncs import quick_ride
from tests.support.clubs import client_of
from tests.support.games import Hosted, named
from tests.support.rooms import Evening

pytestmark = pytest.mark.django_db


def call(path, body=None, token=None):
    headers = {"Authorization": f"Bearer {token}"} if token else {}
    if body is None:
        return Client().get(f"/api/v1{path}", headers=headers)
    return Client().post(f"/api/v1{path}", body, "application/json", headers=headers)


def test_a_race_by_api_from_its_prices_to_its_payout():
    race = call("/races", {"system": "race-day", "entries": named(6), "betting": True}).json()
    path, room = f"/races/{race['id']}", f"/rooms/{race['room']}"
    assert (race["seal"], race["dice"], race["prices"]) == (
        None,
        "sealed",
        {"win": [5.48] * 6, "place": [2.8] * 6, "show": [1.9] * 6},
    )
    early_seed, token = Game.objects.get().seed, call(f"{room}/players", {"name": "Wren"}).json()["token"]
    slips = [{"key": f"bet {post}", "kind": "win", "post": post, "stake": 15} for post in range(1, 7)]
    assert [call(f"{path}/bets", slip, token).status_code for slip in [*slips, slips[0]]] == [201] * 7
    assert call(room).json()["players"] == [{"name": "Wren", "balance": 910}]
    for wrong in (
        {"stake": 0},
        {"stake": -5},
        {"stake": 911},
        {"stake": 1.5},
        {"stake": 10**30},
        {"post": 7},
        {"post": 0},
        {"kind": "each-way"},
        {"key": ""},
    ):
        assert call(f"{path}/bets", slips[0] | {"key": "new"} | wrong, token).status_code == 422, wrong
    assert call(f"{path}/bets", slips[0] | {"key": "new", "price": 5.49}, token).status_code == 409
    assert [
        call(f"{path}/bets", slips[0], other).status_code for other in (None, "nobody", race["host_token"])
    ] == [401, 403, 403]
    state = call(path).json()
    assert state["version"] == race["version"]
    while not state["finished"]:
        state = call(f"{path}/advance", {"version": state["version"]}, race["host_token"]).json()
        assert state["seal"]["sha256"] != commitment(early_seed)
        assert [
            call(f"{path}/bets", slips[0] | {"key": key}, token).status_code for key in ("late", "bet 1")
        ] == [409, 201]
    assert replay(call(f"{path}/record").json(), systems.rulebook()).standing.finished
    ledger = call(f"{room}/ledger", token=token).json()
    assert (
        call(room).json()["players"][0]["balance"]
        == 910 + 82 * state["positions"].count(1)
        == ledger["balance"]
    )
    assert sum(line["amount"] for line in ledger["lines"]) == ledger["balance"] == 1000 + ledger["profit"]


def test_a_race_without_betting_is_as_it_was_and_a_bronc_never_has_any():
    race = Hosted.new()
    assert "prices" not in race.state
    with pytest.raises(Refused, match="no betting"):
        bet(race, guest(race))
    assert not with_betting(quick_ride()).view.betting
    assert call("/races", {"system": "busting", "entries": [], "betting": True}).status_code == 422


def test_a_race_with_betting_has_no_nudges():
    with pytest.raises(Refused, match="no nudges"):
        with_betting().advance(1, 2, 3, 4).do(
            play.intervene, kind="nudge", post=1, amount=5, reason="A stunt"
        )


def test_a_dead_heat_pays_in_full_and_a_runner_that_is_out_loses():
    race = with_betting(entries=named(5))
    placed = [
        bet(race, guest(race), post, kind=kind)
        for post, kind in [(1, "win"), (2, "win"), (3, "place"), (3, "show"), (5, "show")]
    ]
    finish(race.pull_up(5), 9, 9, 5, 1)
    returned = [Bet.objects.get(pk=one.pk).returned for one in placed]
    assert returned == [placed[0].price, placed[1].price, 0, placed[3].price, 0]


def test_typed_dice_are_not_asked_for_until_betting_closes_and_it_never_opens_again():
    race = with_betting()
    wren = guest(race)
    assert race.state["awaiting"] == []
    with pytest.raises(Stale, match="not begun"):
        play.answer(
            game_id=race.game.id,
            actor=race.rider(1),
            prompt_id=race.game.open_round["prompts"][0]["id"],
            picks=[3],
        )
    assert len(race.advance().state["awaiting"]) == 4
    with_betting(race.advance(1, 2, 3, 4).undo())
    with pytest.raises(Stale, match="closed"):
        bet(race, wren)


def test_a_correction_settles_again_and_the_ledger_says_why():
    race = with_betting()
    wren = guest(race)
    placed = bet(race, wren, post=2)
    finish(race, 1, 9, 5, 1)
    assert balance(race, wren) == 900 + placed.price
    race.game.refresh_from_db()
    corrections.correct(game_id=race.game.id, actor=race.actor, version=race.game.version, die=21, face=2)
    lines = selectors.ledger_of(Account.objects.get())
    assert [(line.reason, line.amount) for line in lines][::-1] == [
        ("opening", 1000),
        ("stake", -100),
        ("won", placed.price),
        ("unsettled", -placed.price),
        ("lost", 0),
    ]
    assert "took the finish back" in lines[1].note


def test_a_change_of_field_refunds_and_sets_new_prices():
    race = with_betting()
    wren = guest(race)
    old = bet(race, wren)
    quick.add(game=race.game, actor=race.actor, version=race.game.version, name="Late +9")
    assert (balance(race, wren), len(race.state["prices"]["win"])) == (1000, 5)
    with pytest.raises(Stale, match="price of Runner 1 is now"):
        bet(race, wren, price=old.price)
    bet(race, wren)
    opening.switch(room_id=race.game.room_id, actor=race.actor, on=False)
    assert (balance(race, wren), race.state["betting"]) == (1000, "closed")
    opening.switch(room_id=race.game.room_id, actor=race.actor, on=True)
    assert bet(race, wren).stake == 1000 - balance(race, wren)


def test_the_poor_are_made_up_when_the_next_race_opens_and_gain_no_rank():
    race = with_betting()
    broke, careful = guest(race, "Broke"), guest(race, "Careful")
    bet(race, broke, stake=1000), bet(race, careful, stake=850)
    finish(race, 1, 9, 1, 1)
    assert balance(race, broke) == 0
    again = Hosted(games.run_again(game_id=race.game.id, actor=race.actor))
    assert (again.view.bets_open, balance(race, broke), balance(race, careful)) == (True, 100, 150)
    assert [(str(account), account.profit) for account in selectors.leaders(Account.objects.all())] == [
        ("Careful", -850),
        ("Broke", -1000),
    ]
    assert selectors.form_of(again.game) == [[2], [1], [2], [2]]


def test_a_bettor_has_a_limit_and_takes_back_only_their_own(monkeypatch):
    monkeypatch.setattr(bets, "MOST_BETS", 2)
    race = with_betting()
    wren, jay = guest(race), guest(race)
    first, _ = bet(race, wren), bet(race, wren)
    with pytest.raises(PermissionDenied):
        bets.take_back(game_id=race.game.id, actor=jay, bet_id=first.pk)
    for _ in range(2):
        bets.take_back(game_id=race.game.id, actor=wren, bet_id=first.pk)
    assert balance(race, wren) == 900
    with pytest.raises(Refused, match="2 bets on this race"):
        bet(race, wren)


def test_a_player_backs_only_their_own_and_cannot_change_the_field_under_the_bets():
    night = Evening(names="Typed")
    ash, elm = night.join("Ash"), night.join("Elm")
    night.press("betting/", on="yes")
    slip = {
        "game": night.on.game.id,
        "key": "1",
        "kind": "win",
        "stake": 10,
        "price": night.on.view.betting.prices["win"][0],
    }
    assert "only your own" in night.press("bets/", ash, post=1, **slip).text
    assert "Returns" in night.press("bets/", ash, post=2, **slip).text
    night.join("Late"), night.try_joining(ash, name="Ash", shape="cat")
    night.press(f"players/{night.player('Elm').pk}/remove/", elm)
    assert night.try_joining(claim=night.on.game.seats.first().key).status_code == 422
    assert (night.names, Bet.objects.get().state) == (["Typed", "Ash", "Elm"], "open")


def test_a_first_bet_that_is_refused_joins_nobody():
    night, phone = Evening(names="Ash, Elm"), Client()
    night.press("betting/", on="yes")
    slip = {
        "game": night.on.game.id,
        "key": "1",
        "kind": "win",
        "post": 1,
        "price": night.on.view.betting.prices["win"][0],
        "name": "<b>Wren",
    }
    assert "The stake should be a whole number" in night.press("bets/", phone, other="lots", **slip).text
    assert "cannot stake 1,001" in night.press("bets/", phone, other="1001", **slip).text
    assert night.facts()["players"] == []
    assert "&lt;b&gt;Wren" in night.press("bets/", phone, other="1000", **slip).text
    assert "Bet placed" in phone.get(f"{night.url}ledger/").text


def test_a_race_that_runs_itself_counts_down_for_bets_and_then_goes():
    race = with_betting(sealed=True)
    clock.set_pace(game_id=race.game.id, actor=race.actor, seconds=2)
    assert race.view.due_at > timezone.now() + timedelta(seconds=25)
    Game.objects.update(due_at=timezone.now())
    clock.tick(game_id=race.game.id)
    assert (race.view.bets_open, race.view.standing.round) == (False, 1)
    assert race.view.due_at < timezone.now() + timedelta(seconds=3)
    assert replay(record_of(game=race.finish().game, actor=race.actor), systems.rulebook()).standing.finished


@pytest.fixture
def card(guild):
    made = guild.card()
    opening.switch(room_id=made.room_id, actor=Actor(guild.host), on=True)
    return made


def test_a_members_balance_lasts_the_season_and_a_guests_the_room(guild, card):
    guild.club.currency = "gold"
    guild.club.save()
    webhooks.connect(actor=Actor(guild.steward), club=guild.club, address=discord.new_address())
    horses, fan = guild.horses(2), Actor(guild.rival)
    race = guild.start(first := guild.race(horses, card=card))
    visitor, placed = guest(race, "Visitor"), bet(race, fan, stake=200)
    bet(race, visitor, stake=100)
    for host in (guild.host, guild.steward):
        with pytest.raises(PermissionDenied, match="hosts cannot bet"):
            bet(race, Actor(host))
    guild.finish(first)
    assert (
        selectors.name_among_all(Account.objects.get(player__name="Visitor"), first.game) == "Visitor (guest)"
    )
    gain = placed.would_return - 200
    assert re.search(
        rf"Biggest winner in the betting: {guild.rival}, up {gain} gold", Message.objects.last().text
    )

    copy = programme.copy_card(actor=Actor(guild.host), card=type(card).objects.get(pk=card.pk))
    later = guild.start(guild.race(horses, card=copy))
    assert (later.view.bets_open, balance(later, fan), balance(later, visitor)) == (True, 1000 + gain, 1000)
    assert selectors.form_of(later.game) == [[1], [2]]
    page = client_of(guild.owner).get(guild.url("bettors")).text
    assert (str(guild.rival) in page, "Visitor" in page) == (True, False)

    bet(later, fan, stake=1000 + gain)
    guild.void(first)
    assert (balance(later, fan), balance(race, visitor)) == (-gain, 1000)
    seasons.open_season(actor=Actor(guild.steward), club=guild.club, name="Spring", carries_bonus=True)
    assert balance(later, fan) == 1000


def test_a_stewards_grant_and_reset_are_on_show_and_the_club_can_still_be_deleted(guild, card):
    race = guild.start(first := guild.race(guild.horses(2), card=card))
    fan, membership = Actor(guild.rival), guild.rival.memberships.get()
    bet(race, fan, post=2), bet(race, guest(race))
    guild.finish(first)
    accounts.adjust(actor=Actor(guild.steward), membership=membership, amount=50, why="Best costume")
    assert Account.objects.filter(user=guild.rival).values_list("balance", "profit").get() == (950, -100)
    accounts.adjust(actor=Actor(guild.steward), membership=membership, amount=None, why="A fresh start")
    assert Account.objects.filter(user=guild.rival).values_list("balance", "profit").get() == (1000, 0)
    page = client_of(guild.owner).get(guild.url("bettors")).text
    assert ("Best costume" in page, "A fresh start" in page) == (True, True)
    deleting.close_club(actor=Actor(guild.steward), club=guild.club)
    deleting.delete_closed_clubs()
    assert not Account.objects.exists()


def test_a_player_who_sits_out_and_joins_again_keeps_their_losses_and_points():
    night = Evening(names="Oak, Yew", dice="typed")
    ann = night.join("Ann")
    race, player = with_betting(night.on), night.player("Ann")
    bet(race, Actor(tokens=[player.token]), post=3)
    finish(race, 9, 5, 1)
    night.press(f"players/{player.pk}/remove/", ann)
    assert night.try_joining(ann, name="Ann").status_code == 302
    facts = night.facts()
    assert facts["players"] == [{"name": "Ann", "balance": 900}]
    assert [(score["name"], score["points"]) for score in facts["scores"]][-1] == ("Ann", 4)


@pytest.mark.parametrize("others", [["Oak"], ["Oak", "Yew"]])
def test_a_host_who_removes_a_player_during_the_betting_removes_their_runner(others):
    night = Evening()
    for name in [*others, "Rude"]:
        night.join(name)
    race = with_betting(night.on)
    bet(race, wren := guest(race))
    night.press(f"players/{night.player('Rude').pk}/remove/")
    assert (night.names, balance(night.on, wren)) == (others, 1000)
    assert night.host.get(night.url).status_code == 200
