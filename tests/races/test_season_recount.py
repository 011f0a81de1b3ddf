"""After any mix of finishes, ties, undos, voids, amendments and rule changes, all equals a recount from scratch."""

import random
from collections import Counter
from dataclasses import dataclass, field
from fractions import Fraction

import pytest

from clubs.access import Actor
from races.selectors import honours
from races.selectors.championships import Table
from races.services import house_rules
from stables.selectors.records import with_records
from stables.services.seasons import open_season
from tests.support.championships import amend, championship, take_back
from tests.support.clubs import Guild, fresh


@dataclass
class Run:
    race: object
    horses: list
    dice: list
    rules: dict
    season: int
    double: bool
    void: bool = False
    amendments: list = field(default_factory=list)

    @property
    def positions(self):
        """By a key for each runner, on which lower is better."""
        keys = {post: Fraction(place) for post, place in enumerate(self.dice, 1) if place}
        for made in self.amendments:
            if made.behind is None:
                keys.pop(made.post, None)
            elif made.post in keys and keys.get(made.behind, 0) >= keys[made.post]:
                following = min((key for key in keys.values() if key > keys[made.behind]), default=99)
                keys[made.post] = (keys[made.behind] + following) / 2
        return [
            1 + sum(other < keys[post] for other in keys.values()) if post in keys else None
            for post in range(1, len(self.dice) + 1)
        ]

    def share(self, table, position):
        level = self.positions.count(position)
        return Fraction(sum(table[position - 1 : position - 1 + level]), level) if position else 0


def some_finish(lot, size):
    keys = [lot.choice([1, 1, 2, 3, 4, 5, None]) for _ in range(size - 2)] + [
        lot.randint(1, 5) for _ in range(2)
    ]
    lot.shuffle(keys)
    return [key and 1 + sum(other < key for other in keys if other) for key in keys]


def check(guild, horses, runs, series, rules, season):
    points, finishes = {horse: [] for horse in horses}, {horse: Counter() for horse in horses}
    earned, bonus, cups, seasons = Counter(), Counter(), Counter(), {}
    for run in (run for run in runs if not run.void):
        for horse, position in zip(run.horses, run.positions, strict=True):
            points[horse].append(run.share(series.points, position) * (1 + run.double))
            finishes[horse][position] += 1
            earned[horse] += int(run.race.purse * run.share(run.rules["purse_shares"], position) / 100)
            change, floor = run.rules["bonus_changes"][min(position or 4, 4) - 1], run.rules["bonus_floor"]
            bonus[horse] = max(max(bonus[horse], floor) + change, floor)
            cups[horse, "stakes"] += position == 1 and len(run.horses) == 10
            seasons.setdefault(run.season, {}).setdefault(horse, Counter())[position] += 1
    merits = {
        horse: (
            sum(sorted(own, reverse=True)[: series.best_of]),
            *(finishes[horse][at] for at in range(1, 11)),
        )
        for horse, own in points.items()
        if own
    }
    ranks = {horse: 1 + sum(other > merit for other in merits.values()) for horse, merit in merits.items()}
    for horse, rank in ranks.items():
        cups[horse, "championship"] += rank == 1 and any(finishes[horse])
    for podiums in (own for number, own in seasons.items() if number < season):
        best = max((own[1], own[2], own[3]) for own in podiums.values())
        for horse, own in podiums.items():
            cups[horse, "season"] += best[0] > 0 and (own[1], own[2], own[3]) == best

    assert {one.subject: (one.rank, one.points) for one in Table(fresh(series)).horses} == {
        horse.pk: (ranks[horse], merit[0]) for horse, merit in merits.items()
    }
    for horse, record in with_records(map(fresh, horses)):
        assert (record.earnings, horse.bonus) == (earned[horse], max(bonus[horse], rules["bonus_floor"]))
    shelves = (honours.cabinet(stable, 100) for stable in (guild.stable, guild.rival_stable))
    assert Counter((trophy.horse, trophy.kind) for shelf in shelves for trophy in shelf) == +cups


@pytest.mark.django_db
@pytest.mark.parametrize(
    "seed", [0, 1, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(2, 6))]
)
def test_points_bonuses_purses_and_trophies_equal_a_recount(seed):
    lot, guild = random.Random(seed), Guild()
    steward = {"actor": Actor(guild.steward), "club": guild.club}
    horses = [*guild.horses(5), *guild.horses(5, stable=guild.rival_stable)]
    series, runs, season = championship(guild, complete=True), [], 0
    rules = {"bonus_changes": [2, 1, 1, -1], "bonus_floor": -3, "purse_shares": [60, 20, 11, 6, 3]}
    for _ in range(22):
        run = lot.choice([run for run in runs if not run.void] or [None])
        placed = {post: place for post, place in enumerate(run.positions if run else (), 1) if place}
        match lot.choice(
            ["race"] * 4 + ["amend"] * 4 + ["back", "again", "void", "rules", "points", "season"]
        ):
            case "again" if run:
                run.dice = some_finish(lot, len(run.horses))
                guild.finish(run.race, run.dice)
            case "void" if run:
                guild.void(run.race)
                run.void = True
            case "amend" if placed:
                post = lot.choice([min(placed, key=placed.get), *placed])
                lower = [other for other in placed if other != post and placed[other] >= placed[post]]
                run.amendments.append(amend(guild, run.race, post, lot.choice([None, *lower])))
            case "back" if run and run.amendments:
                take_back(guild, run.race, run.amendments.pop(lot.randrange(len(run.amendments))))
            case "rules":
                rules = {
                    "bonus_changes": [lot.randint(-2, 3) for _ in range(4)],
                    "bonus_floor": lot.randint(-6, 0),
                    "purse_shares": lot.choice([[100], [50, 30], [33, 33, 33]]),
                }
                house_rules.change(**steward, values=rules)
            case "points":
                table = lot.choice([[1], [25, 18, 15], [5, 5, 4, 3]])
                series = championship(guild, of=series, points=table, best_of=lot.choice([None, 1, 2]))
            case "season":
                season += 1
                open_season(**steward, name=f"Season {season}", carries_bonus=True)
            case _:
                own = lot.sample(horses, size := lot.choice([5, 10]))
                dice, double = some_finish(lot, size), lot.random() < 0.3
                race = guild.race(
                    own, name="Cup", purse=lot.randint(1, 999), race_class="stakes" * (size == 10)
                )
                championship(guild, [race], double=[race] * double, of=series)
                runs.append(Run(guild.finish(race, dice), own, dice, rules, season, double))
        check(guild, horses, runs, series, rules, season)
