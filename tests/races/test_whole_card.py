"""Making up all of a card's fields from the card's own page."""

import pytest

from clubs.access import Actor
from dice.errors import Refused
from races.selectors import cards
from races.services import entries
from stables.services import horses
from tests.support.clubs import client_of


def seen(card):
    return {entry.pk: entry.fingerprint for entry in cards.awaiting_host(card)}


def test_a_cards_entries_are_accepted_together_or_not_at_all(guild):
    card, (steady, changing) = guild.card(), guild.horses(2)
    for horse in (steady, changing):
        entries.enter(actor=Actor(guild.owner), race=guild.race(card=card), horse=horse)
    stale = seen(card)
    horses.save_horse(actor=Actor(guild.owner), horse=changing, values={"body": 18})
    with pytest.raises(Refused, match="have changed"):
        entries.accept_on_card(actor=Actor(guild.host), card=card, seen=stale)
    assert len(seen(card)) == 2
    entries.accept_on_card(actor=Actor(guild.host), card=card, seen=seen(card))
    assert not seen(card)


def test_filling_a_card_leaves_alone_fields_that_are_ready_started_or_have_an_entry_waiting(guild):
    card = guild.card()
    guild.start(guild.race(guild.horses(2), card=card))
    guild.race(guild.horses(2), card=card)
    entries.enter(actor=Actor(guild.owner), race=guild.race(card=card), horse=guild.horse())
    guild.race(guild.horses(1), card=card, race_class="equine")
    for _ in range(2):
        entries.fill_card(actor=Actor(guild.host), card=card)
        assert [race.accepted for race in cards.programme(card)] == [2, 2, 0, 5]


def test_only_a_host_is_shown_the_entries_that_wait(guild):
    race = guild.race()
    entries.enter(actor=Actor(guild.owner), race=race, horse=guild.horse())
    for user, shown in ((guild.host, True), (guild.owner, False)):
        assert ("Accept 1 entry" in client_of(user).get(race.card.get_absolute_url()).text) is shown


def test_accepting_on_one_card_does_not_reach_the_entries_of_another(guild):
    race = guild.race()
    entries.enter(actor=Actor(guild.owner), race=race, horse=guild.horse())
    entries.accept_on_card(actor=Actor(guild.host), card=guild.card(), seen=seen(race.card))
    assert len(seen(race.card)) == 1


def test_another_race_starts_from_the_conditions_of_the_last_but_not_its_name(guild):
    client, add = client_of(guild.host), guild.url("add-race", guild.card().pk, "race-day")
    race = {"name": "The Plate", "class": "ne", "ties": "dead-heat", "dice": "typed", "purse": 70}
    initial = client.post(add, race | {"another": ""}, follow=True).context["form"].initial
    assert {name: initial[name] for name in race} == race | {"name": ""}
    elsewhere = guild.race(race_class="ne")
    assert "class" not in client.get(f"{add}?like={elsewhere.pk}").context["form"].initial


def test_the_next_race_is_the_first_later_one_that_is_still_to_run(guild):
    card = guild.card()
    first, second, third = (guild.race(guild.horses(2), card=card) for _ in range(3))
    guild.start(second)
    assert [cards.following(race) for race in (first, third)] == [third, None]


def test_a_page_left_open_after_signing_out_reloads(guild, client):
    answer = client.get(guild.card().get_absolute_url(), headers={"HX-Request": "true"})
    assert (answer.headers["HX-Refresh"], answer.text) == ("true", "")
