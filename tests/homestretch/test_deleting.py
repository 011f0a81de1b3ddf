"""Deleting an account or a club, and the other ways in which people come and go."""

import pytest
from django.apps import apps

from chat.services import webhooks
from clubs import selectors
from clubs.access import Actor
from clubs.models import Club, Role, User
from clubs.services import clubs
from dice.errors import Refused
from homestretch.services import deleting
from stables import access
from stables.pictures import shrink
from stables.services.crests import present_club
from stables.services.horses import offer, set_picture
from tests.support import discord
from tests.support.broncs import LIGHT_FALL, mount, new_bronc, new_buster, remount
from tests.support.clubs import Guild, client_of, fresh, picture, record_of
from tests.support.forms import form_at
from tests.support.sheets import bring, draft


def everything():
    kept = ("clubs", "stables", "races", "busting", "live")
    models = [model for model in apps.get_models() if model._meta.app_label in kept and model is not User]
    return {model: set(model._base_manager.values_list("pk", flat=True)) for model in models}


def fill(guild):
    webhooks.connect(actor=Actor(guild.steward), club=guild.club, address=discord.new_address())
    horses = [guild.horse(sire="Thunder"), guild.horse(stable=guild.rival_stable)]
    set_picture(actor=Actor(guild.owner), horse_or_rider=horses[0], webp=shrink(picture()))
    present_club(actor=Actor(guild.steward), club=guild.club, description="", upload=picture())
    guild.run(horses, riders=[guild.rider()])
    guild.start(guild.race(horses))
    guild.transfer(guild.horse(), guild.rival_stable)
    remount(mount(guild, new_bronc(guild), new_buster(guild)).advance(*LIGHT_FALL))
    bring(guild, "results", "horse,position\nOld Timer,1")
    bring(guild, "horses", "horse,starts\nOld Timer,9")
    draft(guild, "horses", "name\nNewcomer")
    return horses


def test_a_deleted_club_is_shut_at_once_and_then_goes_whole_leaving_others_be(guild):
    fill(guild)
    before = everything()
    fill(doomed := Guild("Short Acre"))
    client = client_of(doomed.steward)
    assert doomed.url("export", "results", "xlsx") in client.get(doomed.url("delete-club")).text
    assert client.post(doomed.url("delete-club"), {"name": "Long Acre"}).status_code == 422
    assert client.post(doomed.url("delete-club"), {"name": "short acre"}).status_code == 302
    assert client_of(doomed.owner).get(doomed.url("club")).status_code == 404
    assert selectors.find_club("Short Acre") is None
    deleting.delete_closed_clubs()
    assert everything() == before


def test_a_deleted_users_name_goes_and_their_stable_passes_to_the_club(guild):
    own, rival = fill(guild)
    guild.owner.set_password("a long way round")
    guild.owner.save()
    name, client = guild.owner.username, client_of(guild.owner)
    assert f"results.xlsx?stable={guild.stable.pk}" in client.get("/accounts/delete/").text
    assert "not your password" in client.post("/accounts/delete/", {"name": name, "password": "a guess"}).text
    client.post("/accounts/delete/", {"name": name, "password": "a long way round"})
    assert not User.objects.filter(username=name).exists()
    assert client.get("/home/").status_code == 302
    assert (record_of(own), record_of(rival), access.keeps(Actor(guild.host), fresh(guild.stable))) == (
        "1: 1-0-0",
        "1: 0-1-0",
        True,
    )
    for url in (guild.url("imports"), guild.url("members"), guild.stable.get_absolute_url()):
        assert name not in client_of(guild.steward).get(url).text
    offer(actor=Actor(guild.rival), horse_or_rider=rival, to=guild.stable)
    assert "which the hosts keep" in client_of(guild.host).get(guild.url("club")).text


def test_a_clubs_only_steward_hands_over_first(guild):
    with pytest.raises(Refused, match="only steward"):
        deleting.delete_account(guild.steward)
    guild.member(Role.STEWARD)
    deleting.delete_account(guild.steward)
    assert guild.club.memberships.filter(role=Role.STEWARD).count() == 1


def test_a_removed_member_stays_out_until_invited_again_and_keeps_their_stable(guild):
    old_link = clubs.invite(actor=Actor(guild.steward), club=guild.club, role=Role.OWNER)
    clubs.set_role(actor=Actor(guild.steward), membership=guild.owner.memberships.get(), role=None)
    with pytest.raises(Refused, match="You were removed"):
        clubs.join(user=guild.owner, token=old_link.token)
    client = client_of(guild.steward)
    form_at(client, guild.url("edit-stable", guild.stable.pk), "owner").send(client, name="Renamed")
    assert (fresh(guild.stable).name, fresh(guild.stable).owner) == ("Renamed", guild.owner)
    clubs.join(
        user=guild.owner,
        token=clubs.invite(actor=Actor(guild.steward), club=guild.club, role=Role.OWNER).token,
    )
    assert access.keeps(Actor(guild.owner), guild.stable)


@pytest.mark.parametrize(("sent", "kept"), [("Asia/Calcutta", "Asia/Calcutta"), ("Etc/Unknown", "UTC")])
def test_a_club_takes_its_founders_time_zone(guild, sent, kept):
    client = client_of(guild.owner)
    form_at(client, "/clubs/new/", "time_zone").send(client, name="Afar", time_zone=sent)
    form_at(client, "/c/afar/settings/", "time_zone").send(client, name="Far Afield")
    assert Club.objects.get(name="Far Afield").time_zone == kept
