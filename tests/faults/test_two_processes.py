"""Two real servers on one PostgreSQL and Redis, which go away and come back."""

import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import psycopg
import pytest
from websockets.exceptions import InvalidStatus

from tests.chat.test_outbox import CALLS
from tests.faults.spectators import hear, reaches
from tests.live.test_sockets import change, listen
from tests.support.discord import until

A_CARD_THAT_RUNS_ITSELF = """
from django.utils import timezone
from chat.services import webhooks
from clubs.access import Actor
from races.services import programme
from tests.support.clubs import Guild
guild = Guild()
card = guild.card(round_seconds=1, gap_seconds=1)
guild.race(guild.horses(3), card=card, sealed=True, options=dict(ties="dead-heat"))
webhooks.connect(actor=Actor(guild.steward), club=guild.club, address={address!r})
values = dict(automatic=True, post_time=timezone.now())
programme.save_card(actor=Actor(guild.host), club=guild.club, card=card, values=values)
"""


def rows(cluster, query, *values):
    with psycopg.connect(cluster.postgres.url) as database:
        return database.execute(query, values).fetchall()


def health(server):
    response = server.http.get("/healthz")
    return response.status_code, [part for part, state in response.json().items() if state != "ok"]


@contextmanager
def away(service, cluster):
    service.stop()
    try:
        yield
    finally:
        service.start()
        until(lambda: all(health(server) == (200, []) for server in cluster.servers))


def assert_redis_carries_rounds(cluster):
    """The sweep could bring a round too, but only Redis can tell one process of the other's crowd."""
    first, second = cluster.servers
    race = first.race()
    with (
        listen(first, race["socket"]) as here,
        listen(second, race["socket"]) as there,
        listen(second, race["socket"]),
    ):
        hear(here, ">3 watching<")
        hear(there, ">3 watching<")
        for server in (first, second):
            change(server, race)
            reaches(here, race)
            reaches(there, race)


def test_rounds_reach_spectators_on_both_and_the_crowd_adds_up(cluster):
    assert_redis_carries_rounds(cluster)


def test_one_click_sent_to_both_plays_one_round(cluster):
    race = cluster.servers[0].race()
    with ThreadPoolExecutor() as threads:
        answers = threads.map(lambda server: server.act(race, version=race["version"]), cluster.servers * 3)
        assert sorted(answer.status_code for answer in answers) == [200, *[409] * 5]


def test_the_clock_a_card_and_the_outbox_fire_once(cluster, discord):
    first, second = cluster.servers
    race, channel = first.race(options={"ties": "dead-heat"}), discord.channel()
    path, token = f"/api/v1/races/{race['id']}/pace", {"Authorization": f"Bearer {race['host_token']}"}
    second.http.post(path, json={"seconds": 1}, headers=token).raise_for_status()
    made = first.run("shell", "-v0", "-c", A_CARD_THAT_RUNS_ITSELF.format(address=channel.address))
    assert made.returncode == 0, made.stderr

    until(lambda: "the result" in channel.headings, 60)
    until(lambda: rows(cluster, "SELECT 1 FROM races_card WHERE NOT automatic AND stalled = ''"))
    assert channel.headings == ["a test", "the runners", *CALLS, "the result"]
    ((club_game,),) = rows(cluster, "SELECT id FROM live_game WHERE club_id IS NOT NULL")
    assert rows(cluster, "SELECT count(*) FROM stables_result") == [(3,)]
    for game in (race["id"], club_game):
        log = rows(cluster, "SELECT round, at FROM live_event WHERE game_id = %s ORDER BY version", game)
        assert [number for number, _ in log] == [1, 2, 3, 4, 5, 6]
        assert (log[-1][1] - log[0][1]).total_seconds() > 4, "Two clocks ran it at twice the pace."


def test_a_race_is_finished_and_seen_while_redis_is_away(cluster):
    first, second = cluster.servers
    race = first.race(options={"ties": "dead-heat"})
    with listen(first, race["socket"]) as here, listen(second, race["socket"]) as there:
        change(first, race)
        reaches(there, race)
        with away(cluster.redis, cluster):
            assert health(first) == health(second) == (503, ["channel_layer"])
            while not race["finished"]:
                change(first, race)
            reaches(here, race)
            reaches(there, race)
    assert_redis_carries_rounds(cluster)


def test_the_host_is_told_that_postgresql_is_away_and_the_race_goes_on_after(cluster):
    first, second = cluster.servers
    race, unwatched = first.race(options={"ties": "dead-heat"}), first.race()
    with (
        listen(first, race["socket"]) as here,
        listen(second, f"/ws/{race['id']}/json/") as bot,
        ThreadPoolExecutor() as threads,
    ):
        change(first, race)
        with away(cluster.postgres, cluster):
            checks = [threads.submit(health, server) for server in cluster.servers]
            page = threads.submit(second.http.get, race["url"])
            refusal = threads.submit(first.act, race, version=race["version"])
            with pytest.raises(InvalidStatus), listen(second, unwatched["socket"]):
                pass
            with listen(first, race["socket"]) as newcomer:
                reaches(newcomer, race)
            assert [check.result() for check in checks] == [(503, ["database"])] * 2
            for answer in (refusal.result(), page.result()):
                assert answer.status_code == 503
                assert "The database is not answering" in answer.text

        for number in range(2, 7):
            change(cluster.servers[number % 2], race)
            assert race["round"] == number
        reaches(here, race)
        while not json.loads(bot.recv(30)).get("finished"):
            pass
