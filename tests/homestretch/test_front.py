"""Where the front page leads."""

import pytest

from races.systems import RACING_SYSTEMS
from tests.support.clubs import client_of, new_user


@pytest.mark.parametrize(("is_open", "link"), [(True, "/accounts/signup/?next="), (False, "")])
def test_starting_a_club_leads_to_sign_up_only_where_that_is_open(db, client, settings, is_open, link):
    settings.SIGNUP_OPEN = is_open
    assert f'href="{link}/clubs/new/"' in client.get("/").text


def test_it_says_who_it_is_for_and_what_each_game_is_like(db, client):
    text = client.get("/").text
    assert "guilds and tabletop groups" in text
    assert all(system.blurb and system.blurb in text for system in RACING_SYSTEMS.values())


def test_only_its_members_are_led_to_a_club(guild, client):
    visitors = (client_of(guild.owner), client_of(new_user("stranger")), client)
    assert [guild.url("club") in visitor.get("/").text for visitor in visitors] == [True, False, False]


def test_a_refused_quick_race_comes_back_on_the_whole_front_page(guild):
    answer = client_of(guild.owner).post("/quick/", {"names": ""})
    assert answer.status_code == 422
    assert guild.url("club") in answer.text
