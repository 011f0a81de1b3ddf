"""Sample Downs: a club with a season behind it, all of it played through the services on sealed dice."""

import random
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime, timedelta
from typing import Any

from django.db import transaction
from django.utils import timezone

from betting.services import bets, opening
from busting.models import Attempt
from busting.services import rides
from clubs.access import OPERATOR, Actor
from clubs.models import Club
from clubs.selectors import find_club
from clubs.services.clubs import found_club
from dice.errors import Refused
from homestretch.services import deleting
from live.models import Game
from live.services import play, players
from races.models import Card, Championship, Race, Title
from races.services import entries, programme, running
from races.services.championships import save_championship
from stables.bookkeeping import results
from stables.looks import HORSE_COATS
from stables.models import Horse, Injury, Result, Rider, Stable
from stables.services import stables
from stables.services.horses import heal, save_horse, save_rider

NAME = "Sample Downs"
ABOUT = "Six stables race here every week, on horses and on stranger things. Look around: it is all a sample."
WEEKS = 7
BETWEEN_RACES = timedelta(minutes=20)
BETWEEN_ROUNDS = timedelta(seconds=25)
REST = 0.1
"""Seconds. A writer that waits for SQLite looks again at least this often."""

# Each stable's jacket, pattern, trim and cap; its horses; its beast and the species; and its riders.
YARDS = {
    "Larkspur Farm": (
        "royal hoops white white",
        "Ember Lane, Quiet Thunder, Blue Hour, Paper Crown, Second Waltz",
        "Greymantle, dire wolf",
        "Wren Ashby, Tomas Reyes",
    ),
    "Red Kite Racing": (
        "red chevron gold gold",
        "Salt Marsh, Copper Comet, Borrowed Time, Tin Lantern, Firebrand",
        "Cinderwing, drake",
        "Isla Munro, Dev Kapoor",
    ),
    "Thornfield Stud": (
        "forest sash yellow yellow",
        "Thistledown, Winter Ballad, Old Promise, Juniper Bell, Foxglove",
        "Long Tall Sal, ostrich",
        "Mae Okafor, Bram Holt",
    ),
    "Nightjar Stables": (
        "black star white black",
        "Midnight Gambit, Velvet Rain, Moth, Last Lamplighter, Inkwell",
        "Soot, panther",
        "Yuki Mori, Cass Delaney",
    ),
    "Harbour Lights": (
        "sky quarters navy navy",
        "Morning Tide, Silver Compass, Sea Fret, Bosun's Whistle, Slack Water",
        "Pickle, emu",
        "Nell Fairweather, Omar Haddad",
    ),
    "Plum Tree Yard": (
        "purple spots pink pink",
        "Lucky Sparrow, Damson Jam, Rascal's Caper, Amber Fable, Hopscotch",
        "Marmalade, wyvern",
        "Pip Larkin, Sunniva Berg",
    ),
}
# Each sire and dam, with its own parents.
SIRES = {
    "Northern Anthem": ("Old Reveille", "Snow Bunting"),
    "King's Ransom": ("Highwayman", "Crown Jewel"),
    "Storm Petrel": ("Old Reveille", "Mother Carey"),
}
DAMS = {
    "Meadowsweet": ("Harvest Moon", "Clover"),
    "Evening Star": ("Highwayman", "Vesper"),
    "Calico": ("Harvest Moon", "Patchwork"),
    "Merry Widow": ("Bold Hussar", "Vesper"),
}
GRANDSIRES = {"Old Reveille": ("Bugler", "First Light"), "Highwayman": ("Black Jack", "Moonraker")}
STAKES = (("Founders' Cup", "G1", 50_000), ("Lantern Stakes", "G2", 20_000))

BETTORS = ("Wren", "Old Tam", "Marigold", "Lucky Finn")
SERIES = {0: "Founders' Series", 4: "Lantern League"}
"""By the week that it starts. The first is over, and the last ends with the race night to come."""

type Conditions = tuple[str, dict[str, Any], Sequence[Horse]]


def build() -> Club:
    if existing := find_club(NAME) or find_club("sample-downs"):
        raise Refused(f"{existing} is already here, at {existing.get_absolute_url()}. Nothing was changed.")
    now = timezone.now()
    next_card = now.replace(hour=19, minute=0, second=0, microsecond=0) + timedelta(days=4)
    with _step():
        demo = Demo(founded=next_card - timedelta(weeks=WEEKS + 1))
    try:
        for week in range(WEEKS):
            demo.run_card(week, next_card - timedelta(weeks=WEEKS - week))
        with _step():
            demo.bust_broncs(now - timedelta(days=1))
        with _step():
            demo.put_on(WEEKS, next_card, room=1)
    except BaseException:  # Half a club would stand in the way of the next try.
        deleting.close_club(actor=OPERATOR, club=demo.club)
        raise
    return demo.club


@contextmanager
def _step() -> Iterator[None]:
    """A short transaction and then a rest, in which a race on the same SQLite database gets its turn."""
    with transaction.atomic():
        yield
    time.sleep(REST)


class Demo:
    def __init__(self, founded: datetime) -> None:
        self.lot = random.Random(NAME)  # The cast is always the same. The dice are not.
        self.club = found_club(actor=OPERATOR, name=NAME, public=True)
        results.current_season(self.club)
        Club.objects.filter(pk=self.club.pk).update(created_at=founded, description=ABOUT)
        self.club.seasons.update(opened_at=founded)
        self.horses: list[Horse] = []
        self.beasts: list[Horse] = []
        self.riders: list[Rider] = []
        self.series: Championship | None = None
        for name, yard in YARDS.items():
            self._add_yard(name, *yard, year=founded.year)
        for name, (sire, dam) in (SIRES | DAMS | GRANDSIRES).items():
            if ancestor := Horse.objects.filter(club=self.club, name=name).first():
                save_horse(actor=OPERATOR, horse=ancestor, values={"sire": sire, "dam": dam})

    def _add_yard(self, name: str, silks: str, horses: str, beast: str, riders: str, *, year: int) -> None:
        colours = dict(zip(("silk", "pattern", "trim", "cap"), silks.split(), strict=True))
        stable = stables.save_stable(actor=OPERATOR, club=self.club, values={"name": name, **colours})
        for horse in horses.split(", "):
            breeding = {
                "sex": self.lot.choice(["mare", "stallion", "gelding"]),
                "coat": self.lot.choice(HORSE_COATS),
                "birth_year": year - self.lot.randint(4, 7),
                "sire": self.lot.choice(list(SIRES)),
                "dam": self.lot.choice(list(DAMS)),
            }
            self.horses.append(self._horse(stable, name=horse, **breeding))
        called, species = beast.split(", ")
        self.beasts.append(self._horse(stable, name=called, species=species))
        self.riders += [self._rider(stable, rider) for rider in riders.split(", ")]

    def _horse(self, stable: Stable, **values: Any) -> Horse:
        values |= {score: self.lot.randint(12, 17) for score in ("body", "agility", "control")}
        values["threat"] = self.lot.randint(1, 4)
        return save_horse(actor=OPERATOR, horse=Horse(club=self.club, stable=stable), values=values)

    def _rider(self, stable: Stable, name: str) -> Rider:
        scores = ("strength", "intelligence", "agility", "riding", "brawn")
        values = {
            "name": name,
            **{score: self.lot.randint(11, 16) for score in scores},
            "control": self.lot.randint(15, 18),
            "horsemanship": self.lot.randint(1, 3),
            "level": self.lot.randint(1, 4),
            "crop": self.lot.random() < 0.6,
        }
        return save_rider(actor=OPERATOR, rider=Rider(club=self.club, stable=stable), values=values)

    def _conditions(self, week: int) -> list[Conditions]:
        """A week's races, in which no horse runs twice. Every other week the best ten meet in a stakes."""
        horses = list(Horse.objects.filter(pk__in=[horse.pk for horse in self.horses]).order_by("pk"))
        self.lot.shuffle(horses)
        best = sorted(horses, key=lambda horse: -horse.bonus)[: 10 if week % 2 else 6]
        rest = [horse for horse in horses if horse not in best]
        feature: dict[str, Any] = {"name": "Clubhouse Mile", "purse": 5000, "options": {"class": "equine"}}
        if week % 2:
            name, grade, purse = STAKES[week // 2 % len(STAKES)]
            feature = {"name": name, "grade": grade, "purse": purse, "options": {"class": "stakes"}}
        flat = (
            {"name": "Hedgerow Chase", "options": {"jumps": [None, 5, None, 10]}}
            if week % 2
            else {"name": "Riders' Sprint", "options": {"aids": True}}
        )
        return [
            ("race-day", {"name": "Paddock Plate", "purse": 2000, "options": {"class": "equine"}}, rest[:6]),
            ("race-day", {"name": "Menagerie Dash", "purse": 2000, "options": {"class": "ne"}}, self.beasts),
            ("flat", {**flat, "purse": 3000}, rest[6:12]),
            ("hazard", {"name": "Badlands Scramble", "purse": 4000}, rest[12:18]),
            ("race-day", feature, best),
        ]

    def put_on(self, week: int, post_time: datetime, *, room: int = 0) -> Card:
        """A card with its entries accepted, and `room` stalls left in each race."""
        self._heal(post_time - timedelta(days=5))
        values = {"name": f"Race night {week + 1}", "post_time": post_time, "entries_open": bool(room)}
        card = programme.save_card(actor=OPERATOR, club=self.club, values=values)
        if week >= WEEKS - 1:
            opening.switch(room_id=card.room_id, actor=OPERATOR, on=True)
        for system, conditions, field in self._conditions(week):
            race = Race(club=self.club, card=card, system=system)
            race = programme.save_race(actor=OPERATOR, race=race, values=conditions)
            free = list(Rider.objects.filter(club=self.club).order_by("pk"))
            self.lot.shuffle(free)
            for horse in field[room:]:
                rider = next((rider for rider in free if rider.stable_id == horse.stable_id), free[0])
                free.remove(rider)
                entries.enter(actor=OPERATOR, race=race, horse=horse, rider=rider)
        self._count(week, card)
        return card

    def _count(self, week: int, card: Card) -> None:
        """A week's first and last races count toward the championship of the day, and a stakes counts double."""
        races = list(card.races.all())
        self.series = save_championship(
            actor=OPERATOR,
            club=self.club,
            championship=None if week in SERIES else self.series,
            values=({"name": SERIES[week]} if week in SERIES else {})
            | {"complete": week == WEEKS or week + 1 in SERIES},
            legs={race: bool(race.grade) for race in (races[0], races[-1])},
        )

    def _bet_on(self, game: Game, bettors: Sequence[Actor]) -> None:
        for bettor in bettors:
            post, stake = self.lot.randint(1, len(game.entries)), self.lot.choice([50, 100, 150])
            kind = self.lot.choice(["win", "place", "show"])
            bets.place(game_id=game.id, actor=bettor, key=game.id, kind=kind, post=post, stake=stake)

    def _heal(self, when: datetime) -> None:
        for who in ("horse", "rider"):
            for injury in Injury.objects.filter(**{f"{who}__club": self.club}, healed_at=None):
                heal(actor=OPERATOR, injury=injury)
                Injury.objects.filter(pk=injury.pk).update(healed_at=when)

    def run_card(self, week: int, post_time: datetime) -> None:
        with _step():
            card = self.put_on(week, post_time)
        bettors = [
            Actor(tokens=[players.join(room_id=card.room_id, actor=Actor(), name=name).token])
            for name in (BETTORS if week == WEEKS - 1 else ())
        ]
        for turn, race in enumerate(card.races.all()):
            with _step():
                self._run(race, bettors, post_time + turn * BETWEEN_RACES)

    def _run(self, race: Race, bettors: Sequence[Actor], started: datetime) -> None:
        game = running.start(actor=OPERATOR, race=race)
        if game.betting and game.betting["prices"]:  # Simulated prices need a server at work.
            self._bet_on(game, bettors)
        # Each race is dated before the next is run, and later than the last, so their order stays true.
        ended = _play_out(game, started)
        Race.objects.filter(pk=race.pk).update(finished_at=ended)
        Result.objects.filter(race_key=game.id).update(run_at=ended)
        Injury.objects.filter(game_id=game.id).update(at=ended)
        Title.objects.filter(championship__legs__race=race).update(at=ended)

    def bust_broncs(self, when: datetime) -> None:
        """One bronc is ridden, and another is left for whoever comes."""
        ridden, _ = (
            rides.add_bronc(actor=OPERATOR, club=self.club, values=values, strength=None, price=price)
            for values, price in (
                ({"name": "Widowmaker", "coat": "black"}, 400),
                ({"name": "Dust Devil", "coat": "dun"}, 250),
            )
        )
        rider = max(self.riders, key=lambda rider: rider.riding or 0)
        game = rides.mount(
            actor=OPERATOR, bronc=ridden, rider=rider, destination=rider.stable, options={}, sealed=True
        )
        _play_out(game, when)
        Attempt.objects.filter(game=game).update(at=when)


def _play_out(game: Game, started: datetime) -> datetime:
    """Play a game to its end, then date it from `started`. Gives the time of its finish."""
    while not game.over:
        game = play.advance(game_id=game.id, actor=OPERATOR, version=game.version)
    ended = started
    for event in game.log.values_list("pk", flat=True):
        ended += BETWEEN_ROUNDS
        game.log.filter(pk=event).update(at=ended)
    Game.objects.filter(pk=game.pk).update(created_at=started, started_at=started, ended_at=ended)
    return ended
