import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from django.utils import timezone

from busting.models import Attempt
from clubs.models import Club, User
from dice.errors import Refused
from homestretch.services import deleting, demo
from races.selectors import cards
from stables.bookkeeping import bonuses
from stables.models import Horse, Result
from stables.selectors import pedigree
from tests.support.clubs import record_of
from tests.support.server import SQLITE_FILE, Server


@pytest.mark.django_db
def test_the_demo_is_a_true_season(client, monkeypatch):
    monkeypatch.setattr(demo, "REST", 0)
    club = demo.build()
    races = list(cards.finished(club))[::-1]
    assert len(races) >= 30
    assert {race.system for race in races} == {"race-day", "flat", "hazard"}
    assert {race.options.get("class") for race in races} >= {"equine", "ne", "stakes"}
    assert [race.pk for race in races] == sorted(race.pk for race in races)
    assert all(
        race.card.post_time < race.finished_at == race.game.ended_at < timezone.now() for race in races
    )

    # Each race started on the bonuses that the ledger, in its dated order, says it did.
    bonuses.recompute(club, Horse.objects.values_list("pk", flat=True))
    for race in races:
        if race.system == "race-day":
            ledger = {
                line.horse.name: line.bonus_before for line in Result.objects.filter(game_id=race.game_id)
            }
            assert ledger == {entry["name"]: entry["bonus"] for entry in race.game.entries}

    horse = Horse.objects.get(name="Ember Lane")
    assert record_of(horse).startswith(f"{horse.results.count()}:")
    assert all(pedigree.generations(horse)[1])
    assert Attempt.objects.get().outcome
    assert club.cards.get(post_time__gt=timezone.now(), entries_open=True).races.first().entries.exists()
    assert not User.objects.exists()
    for page in (club, horse, races[-1], races[-1].game):
        assert client.get(page.get_absolute_url()).status_code == 200
    with pytest.raises(Refused, match="already here"):
        demo.build()


@pytest.mark.django_db
def test_a_demo_that_is_interrupted_leaves_its_name_free(monkeypatch):
    def interrupt(*arguments):
        raise KeyboardInterrupt

    monkeypatch.setattr(demo, "_play_out", interrupt)
    with pytest.raises(KeyboardInterrupt):
        demo.build()
    deleting.delete_closed_clubs()
    assert not Club.objects.exists()


@pytest.mark.slow
def test_a_race_goes_on_while_the_demo_is_made_and_its_link_has_the_servers_port(tmp_path):
    with Server(tmp_path) as server, ThreadPoolExecutor() as pool:
        making, weeks_seen = pool.submit(server.run, "demo"), set()
        while not making.done():
            server.act(server.race()).raise_for_status()
            with closing(sqlite3.connect(tmp_path / SQLITE_FILE)) as database:
                weeks_seen.add(database.execute("SELECT count(*) FROM races_card").fetchone())
            time.sleep(0.3)
        assert len(weeks_seen) > 3
        assert f"{server.url}/c/sample-downs/" in making.result().stdout
        server.assert_no_traceback()
