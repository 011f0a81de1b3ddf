"""How long settling a crowd's bets delays the frame of the finish, beside the same race with none."""

import json
import os
import subprocess
import sys
import time
from statistics import median
from tempfile import TemporaryDirectory

from websockets.sync.client import connect

from benchmarks import options, servers
from benchmarks.machine import HOST, Machine
from benchmarks.report import Target, report

FILL = """
import random
from betting.models import Account, Bet, Line
from betting.services.ledger import add_lines
from django.db.models import F
from live.models import Game, Player
game, lot = Game.objects.get(pk={game!r}), random.Random(1)
players = Player.objects.bulk_create(Player(room=game.room, name=str(n), name_key=str(n)) for n in range({bets}))
accounts = Account.objects.bulk_create(Account(room=game.room, player=player) for player in players)
picks = [(lot.choice(["win", "place", "show"]), lot.randint(1, 10), lot.randint(1, 1000)) for _ in accounts]
Bet.objects.bulk_create(
    Bet(game=game, account=account, key="1", kind=kind, post=post, stake=stake, price=game.betting["prices"][kind][0])
    for account, (kind, post, stake) in zip(accounts, picks)
)
add_lines(Account.objects.filter(room=game.room), Line.Reason.OPENING, 1000)
add_lines(game.bets.all(), Line.Reason.STAKE, -F("stake"))
"""
"""As if each had joined and placed one bet, which by the API would take minutes."""


def _finish(server: servers.Server, data: str, bets: int) -> float:
    body = {"system": "race-day", "entries": [{"name": name} for name in servers.RUNNERS], "betting": True}
    race = server.call("POST", "/api/v1/races", json.dumps(body).encode())
    fill = [sys.executable, "manage.py", "shell", "-v0", "-c", FILL.format(game=race["id"], bets=bets)]
    subprocess.run(fill, env=os.environ | {"HOMESTRETCH_DATA": data}, check=True)
    path, host = f"/api/v1/races/{race['id']}/advance", {"Authorization": f"Bearer {race['host_token']}"}
    version = race["version"]
    for _ in range(5):
        version = server.call("POST", path, json.dumps({"version": version}).encode(), host)["version"]
    with connect(f"ws://{HOST}:{server.port}{race['json_socket']}") as socket:
        socket.recv()
        asked = time.perf_counter()
        server.ask("POST", path, json.dumps({"version": version}).encode(), host)
        assert json.loads(socket.recv())["finished"]
        taken = time.perf_counter() - asked
    server.answer()
    return taken


def measure(bets: int = 10_000, runs: int = 3) -> int:
    sizes = (0, bets // 4, bets, bets * 4)
    timings: dict[int, list[float]] = {size: [] for size in sizes}
    with TemporaryDirectory() as data, servers.homestretch(Machine.claim(sockets=1), data) as server:
        for size in sizes * runs:
            timings[size].append(_finish(server, data, size))
    _, few, usual, many = (median(timings[size]) - median(timings[0]) for size in sizes)
    targets = [
        Target(f"The delay for {bets:,} bets", 1000 * usual, at_most=250, unit="ms"),
        Target(
            f"The delay for each bet, at {bets * 4:,} against {bets // 4:,}", many / few / 16, at_most=1.5
        ),
    ]
    return report(
        "From the last roll to its frame", {f"{size:,} bets": timings[size] for size in sizes}, targets
    )


if __name__ == "__main__":
    options.run(measure)
