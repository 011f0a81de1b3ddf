"""Championships, rooms and betting at their limits, beside an evening's worth, by page, socket, API and command."""

import os
import time
from collections.abc import Callable
from contextlib import redirect_stdout
from functools import partial
from importlib import import_module
from itertools import count
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks import options
from benchmarks.machine import NOT_INHERITED

type Timed = dict[str, Callable[[], object]]


def _championship(races: int, field: int) -> Timed:
    from django.core.management import call_command

    from live.realtime import frames

    clubs, series = import_module("tests.support.clubs"), import_module("tests.support.championships")
    guild = clubs.Guild(f"Club of {races}", public=True)
    horses = guild.horses(field * 5)
    run = [guild.run(horses[at % 5 :: 5], counts=False) for at in range(races)]
    cup, get = series.championship(guild, run), clubs.client_of(None).get
    last = guild.hosted(run[-1])

    def finish_again() -> None:
        last.undo().advance(*[1] * field)

    def export() -> None:
        with open(os.devnull, "w") as nowhere, redirect_stdout(nowhere):
            call_command("export", "standings", club=guild.club.name)

    return {
        "a championship's page": partial(get, cup.get_absolute_url()),
        "the club's home, with its standings": partial(get, guild.club.get_absolute_url()),
        "its standings by API": partial(
            get, f"/api/v1/clubs/{guild.club.slug}/championships/{cup.pk}/standings"
        ),
        "its standings by command": export,
        "its standings for a room's sockets": partial(frames.room_html, run[-1].card.room),
        "undoing and finishing one of its races": finish_again,
    }


def _room(bettors: int) -> Timed:
    from django.db import transaction

    from live.models import Room
    from live.realtime import frames

    betting, clubs = import_module("tests.support.betting"), import_module("tests.support.clubs")
    race = betting.with_betting()
    with transaction.atomic():
        for number in range(bettors):
            betting.bet(race, betting.guest(race), post=number % 4 + 1)
    room, client, names = race.game.room_id, clubs.client_of(None), count()

    def join_and_bet() -> None:
        body = {"name": f"Late {next(names)}"}
        token = client.post(f"/api/v1/rooms/{room}/players", body, "application/json").json()["token"]
        bet = {"key": "first", "kind": "win", "post": 1, "stake": 5}
        client.post(
            f"/api/v1/races/{race.game.id}/bets",
            bet,
            "application/json",
            HTTP_AUTHORIZATION=f"Bearer {token}",
        )

    def show_money() -> None:
        join_and_bet()
        frames.money(room)

    return {
        "joining and betting by API": join_and_bet,
        "a room's page": partial(client.get, f"/room/{room}/"),
        "a room by API": partial(client.get, f"/api/v1/rooms/{room}"),
        "a room for its sockets": lambda: frames.room_html(Room.objects.get(pk=room)),
        "a bet, and the crowd's money for the sockets": show_money,
    }


def _milliseconds(work: Callable[[], Any]) -> float:
    times = []
    for _ in range(6):
        began = time.process_time()
        if getattr(work(), "status_code", 200) != 200:
            raise RuntimeError("A request failed.")
        times.append(time.process_time() - began)
    return 1000 * median(times[1:])


def measure(races: int = 100, bettors: int = 9900) -> int:
    for name in NOT_INHERITED:
        os.environ.pop(name, None)
    with TemporaryDirectory() as data:
        os.environ.update(HOMESTRETCH_DATA=data, DJANGO_SETTINGS_MODULE="homestretch.settings")
        import django
        from django.conf import settings

        django.setup()
        settings.ALLOWED_HOSTS.append("testserver")
        import_module("homestretch.installation").prepare()
        small, large = _championship(4, 6) | _room(10), _championship(races, 20) | _room(bettors)
        print(
            f"| processor ms | 4 races of 6, or 10 bettors | {races} races of 20, or {bettors:,} |\n|---|---|---|"
        )
        for name in small:
            print(
                f"| {name} | {_milliseconds(small[name]):.0f} | {_milliseconds(large[name]):.0f} |",
                flush=True,
            )
    return 0


if __name__ == "__main__":
    options.run(measure)
