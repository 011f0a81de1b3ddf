"""A club whose hosts keep racing on a server that keeps being killed. `benchmarks.crashes` runs it."""

import json
import multiprocessing
import os
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from dataclasses import dataclass, field
from http.client import HTTPConnection, HTTPException
from importlib import import_module
from random import Random
from threading import Semaphore

from django.core.management import call_command
from django.db import connection
from django.utils import timezone

from benchmarks.machine import HOST, free_port
from clubs.access import Actor
from clubs.models import User
from clubs.services import accounts, clubs
from homestretch.installation import prepare
from live.engine.session import GameSession
from live.models import Event, Game
from races.models import Race
from races.services import entries, programme, running
from stables import tallies
from stables.models import Horse, Result, Tally
from stables.services import stables
from stables.services.horses import save_horse

HOSTS, RUNNERS, ROUNDS = 3, 6, 6
PATIENCE_SECONDS = 60


@dataclass
class Host:
    """Knows only what the server has told it, and after a crash sends its last request again."""

    horses: list[Horse]
    game_id: str = ""
    version: int = 0
    round: int = ROUNDS
    unanswered_but_saved: int = 0
    acknowledged: set[tuple[str, int]] = field(default_factory=set)
    """Each game and round that it has been told of."""

    def play(self, port: int, token: str, answers: Semaphore) -> None:
        path = f"/api/v1/races/{self.game_id}"
        headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
        with (
            closing(HTTPConnection(HOST, port, timeout=PATIENCE_SECONDS)) as http,
            suppress(ConnectionError, HTTPException),
        ):
            while self.round < ROUNDS:
                http.request("POST", f"{path}/advance", json.dumps({"version": self.version}), headers)
                body = (response := http.getresponse()).read()
                if stale := response.status == 409:
                    http.request("GET", path)
                    body = (response := http.getresponse()).read()
                assert response.status == 200, body
                state = json.loads(body)
                assert state["round"] == self.round + 1, "A round was lost, or played twice."
                self.version, self.round = state["version"], state["round"]
                self.acknowledged.add((self.game_id, self.round))
                self.unanswered_but_saved += stale
                answers.release()


class Meeting:
    def __init__(self, random: Random) -> None:
        prepare()
        import_module("homestretch.urls")
        self.random, self.kills = random, 0
        self.steward = User.objects.create(username="steward")
        self.token = accounts.issue_token(user=self.steward, name="crashes")
        self.club = clubs.found_club(actor=Actor(self.steward), name="Willow Downs")
        self.stable = stables.save_stable(
            actor=Actor(self.steward), club=self.club, values={"name": "The Yard"}
        )
        self.hosts = [
            Host([self._horse(f"Horse {host}-{post}") for post in range(RUNNERS)]) for host in range(HOSTS)
        ]

    def _horse(self, name: str) -> Horse:
        horse = Horse(club=self.club, stable=self.stable)
        return save_horse(actor=Actor(self.steward), horse=horse, values={"name": name})

    def _start_race(self, host: Host) -> None:
        by, club = self.steward, self.club
        card = programme.save_card(
            actor=Actor(by), club=club, values={"name": "Races", "post_time": timezone.now()}
        )
        race = programme.save_race(
            actor=Actor(by),
            race=Race(club=club, card=card, system="race-day"),
            values={"sealed": True, "options": {"ties": "dead-heat"}},
        )
        for horse in host.horses:
            entries.enter(actor=Actor(by), race=race, horse=Horse.objects.get(pk=horse.pk))
        game = running.start(actor=Actor(by), race=race)
        host.game_id, host.version, host.round = game.id, game.version, 0

    def play_until_killed(self) -> None:
        for host in self.hosts:
            if host.round == ROUNDS:
                self._start_race(host)
        # Counted in answers and not in seconds, so that on any machine the kill finds requests in flight.
        awaited = self.random.randrange(min(sum(ROUNDS - host.round for host in self.hosts), 8))
        connection.close()
        if connection.vendor == "postgresql":
            connection.close_pool()  # type: ignore[attr-defined]
        port, answers = free_port(), Semaphore(0)
        server = multiprocessing.get_context("fork").Process(target=_serve, args=[port])
        server.start()
        with ThreadPoolExecutor(HOSTS) as threads:
            try:
                _wait_for(port, f"/api/v1/races/{self.hosts[0].game_id}")
                playing = [threads.submit(host.play, port, self.token, answers) for host in self.hosts]
                all(answers.acquire(timeout=PATIENCE_SECONDS) for _ in range(awaited))
                time.sleep(self.random.uniform(0, 0.04))
            finally:
                server.kill()
                server.join()
        for host_thread in playing:
            host_thread.result()
        self.kills += 1

    def audit(self) -> None:
        """Every round that a host was told of is there once, and each race is in the records whole or not at all."""
        rounds = Counter(Event.objects.filter(kind=Event.ROUND).values_list("game_id", "round"))
        assert set(rounds.values()) <= {1}, "A round is there twice."
        assert all(told in rounds for host in self.hosts for told in host.acknowledged), "A round is lost."
        results = list(Result.objects.order_by("run_at", "id"))
        for host in self.hosts:
            game = Game.objects.get(pk=host.game_id)
            standing = GameSession(game).standing
            assert standing.round - host.round in (0, 1)
            assert standing.round == sum(game_id == game.id for game_id, _ in rounds)
            assert game.over == (standing.round == ROUNDS)
            assert game.over == (Race.objects.get(game=game).finished_at is not None)
            positions = [line.position for line in results if line.game_id == game.id]
            assert positions == (list(standing.positions) if game.over else []), "A race is half finished."

        kept = Tally.objects.values_list("club_id", "kind", "subject_id", "scope", *tallies.COUNTS)
        assert {row[:4]: list(row[4:]) for row in kept} == tallies.changes_for(results, +1), "Tallies differ."
        bonuses = dict.fromkeys(Horse.objects.values_list("pk", flat=True), 0)
        for line in results:
            assert line.bonus_before == bonuses[line.horse_id], "A bonus does not follow from the last."
            assert line.bonus_after is not None
            bonuses[line.horse_id] = line.bonus_after
        assert bonuses == dict(Horse.objects.values_list("pk", "bonus")), "Bonuses differ from results."

    def summary(self) -> str:
        if connection.vendor == "sqlite":
            with connection.cursor() as cursor:
                assert cursor.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        return (
            f"{self.kills} kills on {connection.display_name}: "
            f"{sum(len(host.acknowledged) for host in self.hosts):,} rounds and "
            f"{Game.objects.filter(status=Game.Status.FINISHED).count():,} finished races, none lost, doubled or "
            f"half done. {sum(host.unanswered_but_saved for host in self.hosts)} rounds were saved but not yet "
            "acknowledged, and their retries changed nothing."
        )


def _serve(port: int) -> None:
    with open(os.devnull, "w") as nowhere:
        call_command("serve", port=port, stdout=nowhere)


def _wait_for(port: int, path: str) -> None:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while time.monotonic() < deadline:
        with closing(HTTPConnection(HOST, port, timeout=PATIENCE_SECONDS)) as http, suppress(ConnectionError):
            http.request("GET", path)
            assert http.getresponse().status == 200
            return
        time.sleep(0.02)
    raise TimeoutError("The server did not come back.")
