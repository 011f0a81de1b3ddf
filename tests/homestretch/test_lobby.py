import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.support.clubs import Guild, client_of
from tests.support.games import Hosted

pytestmark = pytest.mark.django_db


def busy_club(name, **settings):
    guild = Guild(f"{name} Downs", **settings)
    guild.start(guild.race(guild.horses(2), name=f"{name} Stakes"))
    guild.card(name=f"{name} Night")
    return guild


def test_the_lobby_shows_public_clubs_and_the_viewers_own():
    busy_club("Open", public=True)
    own = busy_club("Own", public=False)
    busy_club("Hidden", public=False)
    quick = Hosted.new()
    for viewer, seen in ((None, {"Open"}), (own.owner, {"Open", "Own"})):
        page = client_of(viewer).get("/lobby/").text
        for kind in ("Downs", "Stakes", "Night"):
            assert {name for name in ("Open", "Own", "Hidden") if f"{name} {kind}" in page} == seen
        assert quick.game.id not in page


def test_the_lobby_takes_as_many_queries_for_four_clubs_as_for_one():
    client = client_of(busy_club("Own").owner)

    def queries():
        with CaptureQueriesContext(connection) as captured:
            client.get("/lobby/")
        return len(captured)

    few = queries()
    for name in "ABC":
        busy_club(name, public=True)
    assert queries() == few
