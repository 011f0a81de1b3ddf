import pytest
from django.urls import reverse

from busting.services import rides
from clubs.access import Actor
from clubs.models import Invitation, Membership, PersonalToken, Role, User
from clubs.services import accounts, clubs
from homestretch.admin import site
from stables.models import Injury
from tests.homestretch.test_commands import homestretch
from tests.support.clubs import client_of, fresh


@pytest.fixture
def operator(db):
    return User.objects.create_superuser("operator", password="a long passphrase")


@pytest.fixture
def admin(operator):
    return client_of(operator)


@pytest.fixture
def secrets(guild, operator):
    """Makes a row of everything that the admin lists."""
    horses = guild.horses(2)
    guild.run(horses)
    game = guild.start(guild.race(horses, sealed=True)).game
    Injury.objects.create(horse=horses[0], severity="lesser", cause="a stone")
    bronc = rides.add_bronc(
        actor=Actor(guild.host), club=guild.club, values={"name": "Dynamite"}, strength=23, price=0
    )
    rider = guild.rider(riding=12, brawn=10)
    ride = rides.mount(
        actor=Actor(guild.host), bronc=bronc, rider=rider, destination=guild.stable, options={}, sealed=True
    )
    invitation = clubs.invite(actor=Actor(guild.steward), club=guild.club, role=Role.STEWARD)
    accounts.issue_token(user=guild.owner, name="Bot")
    hashes = [PersonalToken.objects.get().digest, operator.password.rpartition("$")[2]]
    return [game.seed, game.key, ride.seed, bronc.key, invitation.token, *hashes, "strength", "open_round"]


def url(row, action):
    arguments = [] if action in ("changelist", "add") else [row.pk]
    return reverse(f"admin:{row._meta.app_label}_{row._meta.model_name}_{action}", args=arguments)


def test_every_page_opens_and_none_shows_a_secret(admin, secrets):
    for model in site._registry:
        rows = list(model.objects.all())
        for address in [
            url(rows[0], "changelist") + "?q=",
            url(rows[0], "changelist") + "?q=a",
            *(url(row, "change") for row in rows),
        ]:
            page = admin.get(address)
            assert page.status_code == 200, address
            assert not [secret for secret in secrets if secret in page.text], address


@pytest.mark.parametrize(
    "query",
    ["live/game/?seed__startswith=a", "busting/bronc/?strength__gt=9", "clubs/user/?password__contains=a"],
)
def test_a_hidden_column_cannot_be_filtered_on(admin, query):
    assert admin.get(f"/admin/{query}").status_code == 400
    assert admin.get("/admin/live/game/?status__exact=open").status_code == 200


def test_nothing_can_be_added_and_records_cannot_be_changed_or_deleted(admin, secrets):
    for model in site._registry:
        row = model.objects.first()
        assert admin.post(url(row, "add")).status_code == 403
        if model._meta.app_label != "clubs":
            assert admin.post(url(row, "change"), {"name": "Forged"}).status_code == 403
        if model not in (Membership, Invitation, PersonalToken):
            assert admin.post(url(row, "delete"), {"post": "yes"}).status_code == 403
        selected = {"action": "delete_selected", "_selected_action": row.pk, "post": "yes"}
        admin.post(url(row, "changelist"), selected)
        assert fresh(row)


def test_tokens_invitations_and_members_can_be_removed(admin, secrets, guild):
    for row in (PersonalToken.objects.get(), Invitation.objects.first(), guild.owner.memberships.get()):
        assert admin.post(url(row, "delete"), {"post": "yes"}).status_code == 302
        assert not type(row).objects.filter(pk=row.pk).exists()
    assert fresh(guild.stable).horses.count() == 2


def test_the_last_steward_stays(admin, guild):
    last = guild.steward.memberships.get()
    for action, data in (("change", {"role": Role.OWNER}), ("delete", {"post": "yes"})):
        back = {"Referer": f"http://testserver{url(last, action)}"}
        assert "A club needs a steward" in admin.post(url(last, action), data, headers=back, follow=True).text
    admin.post(url(guild.host.memberships.get(), "change"), {"role": Role.STEWARD})
    admin.post(url(last, "change"), {"role": Role.OWNER})
    assert fresh(last).role == Role.OWNER


def test_a_club_can_be_renamed(admin, guild):
    admin.post(url(guild.club, "change"), {"name": "Renamed", "systems": "race-day"})
    assert fresh(guild.club).name == "Renamed"


def test_a_user_can_be_deactivated_but_not_promoted(admin, operator, guild):
    owner = client_of(guild.owner)
    admin.post(url(guild.owner, "change"), {"is_superuser": "on"})
    assert (fresh(guild.owner).is_active, fresh(guild.owner).is_superuser) == (False, False)
    assert owner.get("/home/").status_code == 302
    assert admin.post(url(operator, "change"), {}).status_code == 422
    assert fresh(operator).is_active


def test_signing_in_is_left_to_allauth(operator, client):
    login = {"username": "operator", "password": "a long passphrase"}
    assert client.post("/admin/login/", login)["Location"] == "/accounts/login/?next=/admin/"
    assert client.get("/admin/").status_code == 302
    signed_in = client.post("/accounts/login/?next=/admin/", {"login": "operator", **login}, follow=True)
    assert "Homestretch admin" in signed_in.text


def test_createsuperuser_works_on_a_fresh_data_folder(tmp_path):
    done = homestretch(tmp_path / "new", "createsuperuser", "--noinput", "--username", "operator")
    assert done.returncode == 0, done.stderr
