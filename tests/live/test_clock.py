"""Games and cards that run themselves."""

from datetime import timedelta

import pytest
from django.urls import reverse
from django.utils import timezone

from clubs.access import Actor
from dice.errors import Refused
from live.errors import Stale
from live.models import Game
from live.services import clock
from races.models import Card
from races.services import automatic_cards, running
from tests.support.clubs import client_of, fresh
from tests.support.games import Hosted

pytestmark = pytest.mark.django_db


@pytest.fixture
def wait(monkeypatch):
    """Lets so many seconds pass, and then has the clock tick."""
    now = [timezone.now()]
    monkeypatch.setattr(timezone, "now", lambda: now[0])

    def let_pass(seconds, *, tick=True):
        now[0] += timedelta(seconds=seconds)
        if tick:
            clock.play_due_games()
            automatic_cards.run_due_cards()

    return let_pass


def paced(race, seconds):
    clock.set_pace(game_id=race.game.id, actor=race.actor, seconds=seconds)
    return race


def automatic_card(guild, *sizes):
    card = guild.card(post_time=timezone.now() + timedelta(seconds=60), round_seconds=5, gap_seconds=30)
    races = [guild.race(guild.horses(size), card=card, sealed=True) for size in sizes]
    automatic_cards.switch(actor=Actor(guild.host), card=card, on=True)
    return card, *races


def test_a_race_keeps_its_pace_pauses_and_resumes(wait):
    race = paced(Hosted.new(), 5)
    wait(4)
    assert race.state["round"] == 0
    wait(1)
    assert race.state["round"] == 1
    paced(race, None)
    wait(3600)
    assert (race.state["round"], race.state["round_seconds"]) == (1, None)
    paced(race, 5)
    wait(3600)
    wait(0)
    assert race.state["round"] == 2, "rounds that were missed are not played in a rush"
    for _ in range(4):
        wait(5)
    assert race.state["finished"]
    assert race.game.due_at is None


@pytest.mark.parametrize(("sealed", "seconds"), [(False, 5), (True, 0), (True, 86401)])
def test_a_pace_that_cannot_be_kept_is_refused(sealed, seconds):
    with pytest.raises(Refused):
        paced(Hosted.new(sealed=sealed), seconds)


def test_of_two_clocks_that_saw_a_round_due_one_plays_it(wait):
    race = paced(Hosted.new(), 5)
    wait(5, tick=False)
    clock.tick(game_id=race.game.id)
    with pytest.raises(Stale):
        clock.tick(game_id=race.game.id)
    assert race.state["round"] == 1


def test_a_game_that_fails_holds_up_no_other_and_is_tried_again_later(wait, caplog):
    broken, sound = paced(Hosted.new(), 1), paced(Hosted.new(), 2)
    row = Game.objects.filter(pk=broken.game.id)
    row.update(system="gone")
    wait(2)
    wait(1)
    assert sound.state["round"] == 1
    assert len(caplog.records) == 1
    row.update(system="race-day")
    wait(10)
    assert broken.state["round"] == 1


def test_a_card_starts_at_post_time_pauses_resumes_and_goes_on_after_its_gap(wait, guild):
    card, first, second = automatic_card(guild, 2, 2)
    wait(59)
    assert fresh(first).status == "upcoming"
    wait(1)
    wait(5)
    automatic_cards.switch(actor=Actor(guild.host), card=card, on=False)
    wait(600)
    assert guild.hosted(first).state["round"] == 1
    automatic_cards.switch(actor=Actor(guild.host), card=card, on=True)
    for _ in range(5):
        wait(5)
    wait(29)
    assert (fresh(first).status, fresh(second).status) == ("finished", "upcoming")
    wait(1)
    assert fresh(second).status == "live"
    for _ in range(7):
        wait(30)
    assert (fresh(second).status, fresh(card).automatic) == ("finished", False)


def test_a_card_paused_in_its_last_race_can_be_resumed_from_its_page(wait, guild):
    card, _ = automatic_card(guild, 2)
    wait(60)
    automatic_cards.switch(actor=Actor(guild.host), card=card, on=False)
    assert "Let it run itself" in client_of(guild.host).get(card.get_absolute_url()).text


def test_of_two_clocks_that_saw_a_card_due_one_starts_a_race(wait, guild, monkeypatch):
    automatic_card(guild, 2, 2)
    hold = running.hold_card

    def hold_after_the_other_clock(card):
        monkeypatch.setattr(running, "hold_card", hold)
        automatic_cards.run_due_cards()
        return hold(card)

    monkeypatch.setattr(running, "hold_card", hold_after_the_other_clock)
    wait(60)
    assert Game.objects.count() == 1
    assert Card.objects.get().automatic


def test_a_card_that_cannot_start_says_why(wait, guild):
    card, race = automatic_card(guild, 1)
    wait(60)
    card = fresh(card)
    assert not card.automatic
    assert card.stalled.startswith(f"{race} could not start. ")
    for page in (card.get_absolute_url(), card.follow_url, guild.club.get_absolute_url(), reverse("home")):
        assert "could not start" in client_of(guild.host).get(page).text


def test_a_card_that_fails_holds_up_no_other(wait, guild):
    (broken, race), (_, sound) = automatic_card(guild, 2), automatic_card(guild, 2)
    broken.races.update(system="gone")
    wait(60)
    assert (fresh(race).status, fresh(sound).status) == ("upcoming", "live")
    assert "could not start" in fresh(broken).stalled
