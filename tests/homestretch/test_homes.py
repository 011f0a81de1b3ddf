"""A club's home, an owner's, and entering from a horse's page."""

import re
from datetime import timedelta

from django.utils import timezone
from django.utils.html import strip_tags

from clubs.access import Actor
from races.services import entries, programme
from stables.services.horses import offer
from tests.support.clubs import client_of


def words(user, url):
    return " ".join(strip_tags(client_of(user).get(url).text).split())


def banner(user, url="/home/"):
    return re.findall(r"data-tab-title>(.*?)</strong>", client_of(user).get(url).text)


def in_hours(hours):
    return timezone.now() + timedelta(hours=hours)


def test_the_club_counts_down_to_its_next_night_and_not_to_a_forgotten_one(guild):
    assert "No race night is planned" in words(guild.owner, guild.url("club"))
    guild.race(card=guild.card(name="Forgotten", post_time=in_hours(-30)))
    guild.card(name="Later", post_time=in_hours(50))
    friday = guild.card(name="Friday", post_time=in_hours(20))
    field = [guild.horse("Comet"), guild.horse("Dancer", stable=guild.rival_stable), guild.horse("Dropped")]
    race = guild.race(field, card=friday)
    entries.scratch(actor=Actor(guild.host), entry=field[2].entries.get())
    for _ in range(5):
        guild.race(card=friday)

    page = client_of(guild.owner).get(guild.url("club")).text
    assert re.findall(r'data-counts-down datetime="(.*?)"', page) == [friday.post_time.isoformat()]
    said = words(guild.owner, guild.url("club"))
    assert re.search(
        f"Next race night Friday.*CometYours ?Dancer{guild.rival_stable}.*2 more races.*Forgotten.*Later",
        said,
    )
    assert "Dropped" not in said

    guild.start(race)
    assert re.search("Live now Race 1.*Under way Friday", words(guild.owner, guild.url("club")))
    assert "data-counts-down" not in client_of(guild.owner).get(guild.url("club")).text


def test_the_banner_is_for_the_owner_of_a_runner_from_the_gate_to_the_finish(guild):
    comet, waiting = guild.horse("Comet"), guild.horse(stable=guild.rival_stable)
    third_stable = guild.new_stable(guild.steward)
    race = guild.race([comet, *guild.horses(3, stable=third_stable)])
    entries.enter(actor=Actor(guild.rival), race=race, horse=waiting)
    assert banner(guild.owner) == []

    hosted = guild.start(race)
    for url in (
        "/home/",
        "/lobby/",
        race.card.get_absolute_url(),
        guild.url("club"),
        comet.get_absolute_url(),
        guild.stable.get_absolute_url(),
    ):
        assert banner(guild.owner, url) == ["Comet is at the gate"]
    assert banner(guild.steward) == ["3 of your horses are at the gate"]
    assert banner(guild.rival) == banner(guild.host) == []
    hosted.advance(1, 2, 3, 4)
    assert banner(guild.owner) == ["Comet is racing now"]
    guild.finish(race)
    assert banner(guild.owner) == []


def test_an_owners_home_leads_from_joining_to_a_first_entry(guild):
    user, race = guild.member(), guild.race(name="The Cup")
    assert "To race at Willow Downs you need a stable" in words(user, "/home/")
    stable = guild.new_stable(user, "New Yard")
    said = words(user, "/home/")
    assert ("New Yard has no horse yet" in said, "Open your stable" in said) == (True, False)
    horse = guild.horse("Comet", stable=stable)
    assert "Race night is taking entries, and you have none yet" in words(user, "/home/")
    entries.enter(actor=Actor(user), race=race, horse=horse)
    said = words(user, "/home/")
    assert "Comet in The Cup" in said
    assert "What to do next" not in said
    offer(actor=Actor(guild.owner), horse_or_rider=guild.horse("Gift"), to=stable)
    assert f"What to do next {guild.stable} offers you Gift" in words(user, "/home/")


def test_a_home_stays_awake_only_near_the_start_of_a_night_that_its_owner_has_entered(guild):
    guild.race([guild.horse()], card=guild.card(post_time=in_hours(2)))
    guild.race([guild.horse(stable=guild.rival_stable)], card=guild.card(post_time=in_hours(4)))
    awake = ["data-stay-awake" in client_of(user).get("/home/").text for user in (guild.owner, guild.rival)]
    assert awake == [True, False]


def test_a_horse_is_entered_and_withdrawn_on_its_own_page(guild):
    horse, race, owner = guild.horse("Comet"), guild.race(name="The Cup"), client_of(guild.owner)
    page, enter = horse.get_absolute_url(), guild.url("enter-from-horse", horse.pk, race.pk)
    withdraw = guild.url("withdraw-from-horse", horse.pk, race.pk)
    assert enter in owner.get(page).text
    assert "The Cup" not in words(guild.rival, page)
    assert client_of(guild.rival).post(enter).status_code == 403

    assert "Comet is entered in The Cup." in owner.post(enter, follow=True).text
    assert (enter in owner.get(page).text, withdraw in owner.get(page).text) == (False, True)
    assert "The Cup" in words(guild.rival, page)
    assert client_of(guild.rival).post(withdraw).status_code == 403
    assert owner.post(withdraw).url == page
    assert not race.entries.exists()

    programme.save_card(
        actor=Actor(guild.host), club=guild.club, card=race.card, values={"entries_open": False}
    )
    assert "No race is taking entries" in words(guild.owner, page)
    assert "Entries for this race night are closed" in owner.post(enter).text


def test_a_horses_page_offers_its_free_riders_or_says_what_is_in_the_way(guild):
    horse, card = guild.horse("Comet"), guild.card()
    guild.race(card=card, race_class="ne")
    guild.race(guild.horses(6), card=card, race_class="equine")
    flat = guild.race(card=card, system="flat")
    said = words(guild.owner, horse.get_absolute_url())
    assert re.search("cannot run in a non-equine race.*This race is full.*Comet needs a rider", said)

    stats = {"strength": 10, "intelligence": 10, "agility": 10}
    busy, free, _ = guild.rider("Busy", **stats), guild.rider("Free", **stats), guild.rider("No stats")
    entries.enter(actor=Actor(guild.owner), race=flat, horse=guild.horse(), rider=busy)
    owner = client_of(guild.owner)
    assert re.findall(r"<option value=\"\d+\">(.*?)<", owner.get(horse.get_absolute_url()).text) == ["Free"]
    owner.post(guild.url("enter-from-horse", horse.pk, flat.pk), {"rider": free.pk})
    assert horse.entries.get().rider == free


def test_a_horses_page_says_when_every_rider_is_taken(guild):
    rider = guild.rider(strength=10, intelligence=10, agility=10)
    guild.race([guild.horse()], riders=[rider], system="flat")
    assert "Every rider in the stable is already riding" in words(
        guild.owner, guild.horse().get_absolute_url()
    )
