import pytest
from django.core.exceptions import PermissionDenied
from django.core.management import CommandError, call_command

from clubs.access import Actor, role_of
from clubs.models import Role, User
from clubs.services import clubs
from dice.errors import Refused
from tests.support.clubs import client_of, fresh, new_user, record_of

SIGN_UP = {"username": "wren", "password1": "a long gallop", "password2": "a long gallop"}


def invitation(guild, role=Role.OWNER):
    return clubs.invite(actor=Actor(guild.steward), club=guild.club, role=role)


@pytest.fixture
def command(monkeypatch, capsys):
    monkeypatch.setattr("homestretch.management.base.prepare", lambda: None)
    return lambda *arguments: (call_command(*arguments), capsys.readouterr().out.split()[-1])[1]


def test_an_invited_visitor_signs_up_with_no_mail_even_when_sign_up_is_closed(
    guild, client, settings, mailoutbox
):
    settings.SIGNUP_OPEN = False
    client.post("/accounts/signup/", SIGN_UP)
    assert not User.objects.filter(username="wren").exists()
    client.get(invitation(guild).get_absolute_url())
    client.post("/accounts/signup/", SIGN_UP)
    client.post("/join/")
    assert role_of(Actor(User.objects.get(username="wren")), guild.club.pk) == Role.OWNER
    assert not mailoutbox


def test_a_member_who_opens_an_invitation_goes_to_the_club_unless_it_offers_more(guild):
    client = client_of(guild.owner)
    page = client.get(invitation(guild).get_absolute_url(), follow=True)
    assert page.redirect_chain[-1][0] == guild.club.get_absolute_url()
    assert "Join the club" in client.get(invitation(guild, Role.HOST).get_absolute_url(), follow=True).text


def test_an_owners_link_works_for_everyone_until_it_is_withdrawn(guild):
    link = invitation(guild)
    for _ in range(2):
        assert clubs.join(user=new_user(), token=link.token) == guild.club
    clubs.withdraw_invitation(actor=Actor(guild.steward), invitation=link)
    with pytest.raises(Refused, match="withdrawn"):
        clubs.join(user=new_user(), token=link.token)


def test_a_hosts_link_works_once_and_is_not_spent_by_the_steward_who_tries_it(guild):
    link = invitation(guild, Role.HOST)
    for user in (guild.steward, guild.owner):
        clubs.join(user=user, token=link.token)
    assert [role_of(Actor(user), guild.club.pk) for user in (guild.steward, guild.owner)] == [
        Role.STEWARD,
        Role.HOST,
    ]
    with pytest.raises(Refused):
        clubs.join(user=guild.rival, token=link.token)


@pytest.mark.parametrize("role", [None, Role.HOST])
def test_the_last_steward_cannot_leave_or_step_down(guild, role):
    own = guild.steward.memberships.get()
    with pytest.raises(Refused, match="needs a steward"):
        clubs.set_role(actor=Actor(guild.steward), membership=own, role=role)
    guild.member(Role.STEWARD)
    clubs.set_role(actor=Actor(guild.steward), membership=own, role=role)
    assert role_of(Actor(guild.steward), guild.club.pk) == (role or 0)


def test_an_owner_who_leaves_loses_the_stable_and_its_record_stays(guild):
    guild.run(guild.horses(2))
    clubs.set_role(actor=Actor(guild.owner), membership=guild.owner.memberships.get(), role=None)
    with pytest.raises(PermissionDenied):
        guild.horse()
    assert record_of(guild.stable) == "2: 1-1-0"


def test_resetpassword_gives_a_new_password_and_signs_the_user_out(guild, command):
    client = client_of(guild.owner)
    password = command("resetpassword", guild.owner.username.upper())
    assert fresh(guild.owner).check_password(password)
    assert client.get("/home/").status_code == 302
    with pytest.raises(CommandError, match="no user"):
        command("resetpassword", "nobody")


def test_invite_prints_a_link_that_makes_a_steward(guild, command):
    client = client_of(user := new_user())
    client.get(command("invite", "--club", "willow downs"))
    client.post("/join/")
    assert role_of(Actor(user), guild.club.pk) == Role.STEWARD
    with pytest.raises(CommandError, match="Willow Downs"):
        command("invite", "--club", "UnknownAddress")


def test_discord_is_offered_only_when_it_is_configured(db, client, settings):
    assert "Discord" not in client.get("/accounts/login/").text
    settings.SOCIALACCOUNT_PROVIDERS = {"discord": {"APPS": [{"client_id": "1", "secret": "2"}]}}
    assert "/accounts/discord/login/" in client.get("/accounts/login/").text
    assert client.get("/accounts/discord/login/").status_code == 200


def test_an_impossible_club_address_is_not_found(db, client):
    assert client.get("/c/a%00b/").status_code == 404
