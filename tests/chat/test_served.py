"""The outbox and the bots' socket on real servers."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.chat.test_outbox import CALLS
from tests.support.discord import until
from tests.support.server import Server, scratch_database
from tests.support.services import Redis

ROOT = Path(__file__).parents[2]

TWO_CLUBS = """
from live.services import clock
from chat.services import webhooks
from clubs.access import Actor
from tests.support.clubs import Guild
for address in {addresses!r}:
    guild = Guild()
    webhooks.connect(actor=Actor(guild.steward), club=guild.club, address=address)
    hosted = guild.start(guild.race(guild.horses(3), sealed=True, options=dict(ties="dead-heat")))
    clock.set_pace(game_id=hosted.game.id, actor=hosted.actor, seconds=1)
    print(hosted.game.id)
"""


@pytest.mark.slow
def test_messages_arrive_once_and_in_order_through_slowness_a_rate_limit_and_restarts(tmp_path, discord):
    slow, brisk = discord.channel(limit=5), discord.channel(limit=5)
    expected = ["a test", "the runners", *CALLS, "the result"]
    slow.open.clear()
    settings = {"DJANGO_SETTINGS_MODULE": "tests.support.server_settings"}
    with (
        scratch_database() as url,
        Redis() as redis,
        Server(tmp_path, DATABASE_URL=url, REDIS_URL=redis.url, **settings) as first,
        Server(tmp_path, DATABASE_URL=url, REDIS_URL=redis.url, **settings) as second,
    ):
        made = first.run("shell", "-v0", "-c", TWO_CLUBS.format(addresses=[slow.address, brisk.address]))
        assert made.returncode == 0, made.stderr

        # While one request hangs, its club's race runs on, and the other club hears of its own.
        race = f"/api/v1/races/{made.stdout.split()[0]}"
        until(lambda: first.http.get(race).json()["round"] >= 2 and len(brisk.posts) >= 4)
        assert (slow.requests, slow.posts) == (1, [])

        # Servers that are told to stop note the answer to the request in flight first.
        for server in (first, second):
            server.process.terminate()
        until(lambda: first.process.poll() is not None or second.process.poll() is not None)
        slow.open.set()
        for server in (first, second):
            server.process.communicate(timeout=20)
        assert slow.headings == expected[: len(slow.posts)] != []

        slow.pause(4)
        first.start()
        until(lambda: 429 in slow.statuses)
        first.stop()
        first.start()
        second.start()
        until(lambda: len(slow.posts) >= len(expected) <= len(brisk.posts))
    assert slow.headings == brisk.headings == expected
    assert slow.too_soon == brisk.too_soon == 0
    logs = first.log.read_text() + second.log.read_text()
    assert "Traceback" not in logs
    assert slow.token not in logs


def test_the_script_in_the_docs_follows_a_race_with_no_origin(server, tmp_path):
    (script,) = re.findall(r"```python\n(.*?)```", (ROOT / "docs/bots.md").read_text(), re.DOTALL)
    assert "origin" not in script.lower()  # The library sends none unless it is given one.
    (tmp_path / "follow.py").write_text(script)
    race = server.race(dice="typed")
    command = [sys.executable, tmp_path / "follow.py", server.url + race["url"]]
    bot = subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=server.env | {"no_proxy": "*"})
    try:
        assert bot.stdout.readline() == "Round 0: Race Day\n"
        for number in range(1, 7):
            state = server.act(race, dice=[1, 9, 2]).json()
            assert bot.stdout.readline() == f"Round {number}: {state['line']}\n"
            assert bot.stdout.readline() == f"  {'Winner' if number == 6 else 'Leader'}: Quiet Thunder\n"
        assert bot.wait(10) == 0
    finally:
        bot.kill()
        bot.communicate()
