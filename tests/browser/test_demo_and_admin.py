import pytest
from playwright.sync_api import expect

from tests.support.server import Server, scratch_database

PASSWORD = "a long passphrase"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    data = tmp_path_factory.mktemp("demo")
    with (
        scratch_database() as url,
        Server(data, DATABASE_URL=url, DJANGO_SUPERUSER_PASSWORD=PASSWORD) as running,
    ):
        made = running.run("demo")
        assert "/c/sample-downs/" in made.stdout, made.stderr
        assert "homestretch invite" in made.stdout
        yield running
    running.assert_no_traceback()


@pytest.mark.parametrize("size", ["desktop", "phone"])
def test_the_sample_club_fits_the_window(server, visitor, look, size):
    club = "/api/v1/clubs/sample-downs"
    horse, stable = (
        server.http.get(f"{club}/rankings/{kind}").json()["items"][0] for kind in ("horses", "stables")
    )
    pages = {
        "front": "/",
        "club": "/c/sample-downs/",
        "rankings": "/c/sample-downs/rankings/",
        "hall": "/c/sample-downs/championships/",
        "championship": server.http.get(f"{club}/championships").json()["items"][-1]["url"],
        "race": server.http.get(f"{club}/races").json()["items"][0]["url"],
        "horse": horse["url"],
        "stable": stable["url"],
    }
    page = visitor(phone=size == "phone")
    for name, path in pages.items():
        assert page.goto(path).ok
        look(page, f"demo-{name}-{size}")


def test_the_operator_changes_a_club_and_makes_a_token(server, visitor, look):
    assert "already here" in server.run("demo").stderr
    assert server.run("createsuperuser", "--noinput", "--username", "operator").returncode == 0
    page = visitor("/admin/")
    page.fill("[name=login]", "operator")
    page.fill("[name=password]", PASSWORD)
    page.press("[name=password]", "Enter")
    page.get_by_role("link", name="Clubs", exact=True).last.click()
    page.get_by_role("link", name="Sample Downs").click()
    page.fill("[name=currency]", "gold")
    look(page, "admin-club")
    page.click("[name=_save]")
    expect(page.locator(".messagelist")).to_contain_text("changed successfully")
    page.goto("/admin/live/game/")
    look(page, "admin-games")

    page.goto("/home/")
    page.get_by_text("Your account", exact=True).click()
    page.get_by_role("link", name="API tokens").click()
    page.get_by_label("Name").fill("Discord bot")
    page.get_by_role("button", name="Make a token").click()
    token = page.get_by_label("Your new token").input_value()
    look(page, "tokens")
    assert server.http.get("/api/v1/clubs", headers={"Authorization": f"Bearer {token}"}).is_success
