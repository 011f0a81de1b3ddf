"""Whatever happens, and in whatever order, every balance equals a recount."""

import random
from collections import Counter
from contextlib import suppress

import pytest
from django.core.exceptions import PermissionDenied

from betting.models import Account, Line
from betting.services import bets, opening
from clubs.access import Actor
from dice.errors import Refused
from live.services import corrections, games, play
from races.services import quick
from tests.support.betting import balance, bet, guest, with_betting
from tests.support.games import Hosted

pytestmark = pytest.mark.django_db


class Night:
    """It keeps its own account of every bet, and works out each balance from how each race stands now."""

    def __init__(self, lot, guild):
        self.lot, self.guild, self.races, self.slips, self.top_ups = lot, guild, [], [], Counter()
        if guild:
            self.card = guild.card()
            opening.switch(room_id=self.card.room_id, actor=Actor(guild.host), on=True)
        self.bettors = []
        self.next_race()
        self.bettors = [guest(self.race), guest(self.race), *([Actor(guild.rival)] if guild else [])]

    @property
    def race(self):
        return self.races[-1]

    def recount(self, who, *, with_open_stakes=False):
        total = 1000 + self.top_ups[who]
        for race, bettor, placed, edition in self.slips:
            view = race.view
            if bettor != who or view.void_reason or view.status == "abandoned" or view.edition != edition:
                continue
            position = view.standing.positions[placed.post - 1] if view.over else None
            wins = position and position <= ("win", "place", "show").index(placed.kind) + 1
            total += (placed.stake * placed.price // 100 if wins else 0) - (
                0 if with_open_stakes and not view.over else placed.stake
            )
        return total

    def next_race(self):
        if self.races and not self.race.view.over:
            return
        worth = [self.recount(who, with_open_stakes=True) for who in range(len(self.bettors))]
        if self.guild:
            race = self.guild.start(self.guild.race(self.guild.horses(4), card=self.card))
        else:
            race = (
                Hosted(games.run_again(game_id=self.race.game.id, actor=self.race.actor))
                if self.races
                else with_betting()
            )
        self.races.append(race)
        self.top_ups.update({who: max(100 - amount, 0) for who, amount in enumerate(worth)})

    def place(self):
        who, lot = self.lot.randrange(len(self.bettors)), self.lot
        stake = lot.choice([7, 250, self.recount(who), self.recount(who) + 1])
        placed = bet(
            self.race, self.bettors[who], lot.randint(1, 4), stake, lot.choice(["win", "place", "show"])
        )
        assert stake <= self.recount(who)
        self.slips.append((self.race, who, placed, self.race.view.edition))

    def take_back(self):
        if self.slips:
            race, who, placed, _ = slip = self.lot.choice(self.slips[-3:])
            bets.take_back(game_id=race.game.id, actor=self.bettors[who], bet_id=placed.pk)
            self.slips.remove(slip)

    def change_field(self):
        if not self.guild:
            quick.add_rival(
                game=self.race.game,
                actor=self.race.actor,
                version=self.race.view.version,
                difficulty="hard",
                temperament="bold",
            )

    def roll(self, race=None):
        race = race or self.race
        race.advance(*(self.lot.randint(1, 3) for _ in race.view.standing.running))

    def finish(self):
        for race in self.races:
            while not race.view.over:
                self.roll(race)

    def undo(self):
        self.lot.choice(self.races[-2:]).undo()

    def correct(self):
        race = self.lot.choice(self.races[-2:])
        corrections.correct(
            game_id=race.game.id,
            actor=race.actor,
            version=race.view.version,
            die=self.lot.randrange(8),
            face=10,
        )

    def pull_up(self):
        self.race.pull_up(self.lot.randint(1, 4))

    def abandon(self):
        self.lot.choice(self.races[-2:]).do(play.abandon)

    def void(self):
        if self.guild:
            games.void(
                game_id=self.lot.choice(self.races).game.id,
                actor=Actor(self.guild.steward),
                reason="A ringer",
            )


AT_THE_GATE = ["place"] * 6 + ["take_back", "change_field", "undo", "void"]
AFTERWARDS = [
    "finish",
    "place",
    "take_back",
    "undo",
    "correct",
    "correct",
    "pull_up",
    "abandon",
    "void",
    "next_race",
]


def steps(lot):
    for _ in range(4):
        yield from lot.choices(AT_THE_GATE, k=6)
        yield lot.choice(["finish", "finish", "finish", "roll", "abandon"])
        yield from lot.choices(AFTERWARDS, k=3)
        yield from ["finish", "next_race"]


@pytest.mark.parametrize("in_club", [False, True], ids=["quick", "club"])
@pytest.mark.parametrize("seed", range(3))
def test_every_balance_equals_a_recount(request, seed, in_club):
    lot = random.Random(seed)
    night, ledger = Night(lot, request.getfixturevalue("guild") if in_club else None), []
    for step in steps(lot):
        with suppress(Refused, PermissionDenied):
            getattr(night, step)()
        assert [balance(night.race, actor) for actor in night.bettors] == [
            *map(night.recount, range(len(night.bettors)))
        ]
        before, ledger = (
            ledger,
            list(Line.objects.order_by("pk").values("account", "amount", "profit", "reason")),
        )
        assert ledger[: len(before)] == before
        for account in Account.objects.all():
            own = [line for line in ledger if line["account"] == account.pk]
            assert (account.balance, account.profit) == (
                sum(line["amount"] for line in own),
                sum(line["profit"] for line in own),
            )
    assert {"won", "lost"} & {line["reason"] for line in ledger}
