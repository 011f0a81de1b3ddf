"""Entries, courses and settings that must not be lost without a word, and pages that must not misreport."""

from datetime import timedelta

from django.test import Client
from django.utils import timezone

from clubs.access import Actor
from clubs.models import User
from races.models import Card, Course, Entry
from races.services import automatic_cards, entries, programme
from stables.models import Horse
from stables.services import seasons
from stables.services.horses import decide_bonus, save_horse
from tests.support.clubs import client_of, fresh, picture
from tests.support.forms import Page, form_at


def test_host_and_owner_are_told_of_an_entry_that_the_start_left_out(guild):
    race = guild.race(guild.horses(2, stable=guild.rival_stable))
    entries.enter(actor=Actor(guild.owner), race=race, horse=guild.horse("Latecomer"))
    host = client_of(guild.host)
    assert "Start without Latecomer" in host.get(race.get_absolute_url()).text
    guild.start(race)
    assert "by the start: Latecomer" in host.get(race.get_absolute_url()).text
    assert "1 left out" in host.get(race.card.get_absolute_url()).text
    assert "left out: not accepted in time" in client_of(guild.owner).get("/home/").text


def test_a_sellers_rider_comes_off_an_open_entry(guild):
    guild.race([horse := guild.horse()], riders=[guild.rider()])
    guild.transfer(horse, guild.rival_stable)
    assert Entry.objects.get().rider is None


def test_a_guests_courses_come_with_them(db):
    user, client = User.objects.create_user("ash"), Client()
    (session := client.session)["guest"] = "visitor"
    session.save()
    for keeper, name, length in [
        (f"user:{user.pk}", "Hill", 1),
        ("guest:visitor", "Hill", 2),
        ("guest:visitor", "Vale", 3),
    ]:
        Course.objects.create(keeper=keeper, system="flat", name=name, options={"length": length})
    client.force_login(user)
    own = Course.objects.filter(keeper=f"user:{user.pk}")
    assert dict(own.values_list("name", "options__length")) == {"Hill": 1, "Hill 2": 2, "Vale": 3}


def test_a_self_running_card_stays_one_when_copied_and_unticking_it_pauses_its_race(guild):
    card = guild.card(automatic=True, post_time=timezone.now() - timedelta(minutes=1))
    race = guild.race(guild.horses(2), card=card, sealed=True)
    automatic_cards.run_due_cards()
    Card.objects.update(automatic=False)  # As at the end of the evening.
    assert programme.copy_card(actor=Actor(guild.host), card=fresh(card)).automatic
    automatic_cards.switch(actor=Actor(guild.host), card=card, on=True)
    client = client_of(guild.host)
    form_at(client, guild.url("edit-card", card.pk), "automatic").send(client, automatic=None)
    assert (fresh(race).game.paused, fresh(race).game.due_at) == (True, None)
    assert not programme.copy_card(actor=Actor(guild.host), card=fresh(card)).automatic


def test_an_empty_card_cannot_be_set_to_run_itself_in_the_past(guild):
    client = client_of(guild.host)
    form = form_at(client, guild.url("new-card"), "post_time")
    assert "That time has passed" in form.send(client, post_time="2020-01-01T20:00", automatic="on").text
    assert not Card.objects.exists()


def test_a_chosen_picture_outlives_another_error(guild):
    client, url = client_of(guild.owner), guild.url("add-horse-or-rider", guild.stable.pk, "horse")
    refused = client.post(url, {"name": "Ash", "birth_year": "long ago", "upload": picture()})
    Page(refused).forms[0].send(client, birth_year="")
    assert Horse.objects.get().picture


def test_after_a_void_the_pages_show_what_was_struck_and_what_each_ran_on(guild):
    horses = guild.horses(5)
    void, later = guild.run(horses), guild.run(horses)
    guild.void(void)
    client = client_of(guild.owner)
    assert '<s class="finish">1st</s>' in client.get(void.get_absolute_url()).text
    assert "ran on +2; since recounted as" in client.get(later.get_absolute_url()).text


def test_an_opening_bonus_works_after_a_fresh_season_and_leaves_the_old_one_be(guild):
    winner, *_ = horses = guild.horses(5)
    guild.run(horses)
    seasons.open_season(actor=Actor(guild.steward), club=guild.club, name="Spring", carries_bonus=False)
    save_horse(actor=Actor(guild.owner), horse=winner, values={"opening_bonus": 4})
    decide_bonus(actor=Actor(guild.host), horse=winner, seen=4, approve=True)
    winner = fresh(winner)
    assert (winner.bonus, list(winner.results.values_list("bonus_before", "bonus_after"))) == (4, [(0, 2)])
