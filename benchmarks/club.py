"""A public club with a long history, written straight to the database. Import it once Django is set up."""

import random
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from itertools import batched, product
from typing import Any

from django.db import connection, models, transaction

from clubs.access import OPERATOR
from clubs.models import Club
from clubs.services.clubs import found_club
from dice.rules import name_key
from races.models import Race
from races.rules.purse import payouts
from races.rules.race_day import bonus_change
from stables import tallies
from stables.limits import STANDARD_FLOOR
from stables.models import Horse, Result, Rider, Season, Stable, Tally
from stables.services.stables import save_stable

FIELD = 10
CARD = 8
SEASONS = 5
STABLES = 20
"""The same in a club of any size, so that a stable's horses and results grow with the club's."""
PURSE = 1000
FIRST_RACE = datetime(2020, 1, 1, tzinfo=UTC)
SYLLABLES = ("bel", "cor", "dun", "fal", "gar", "hol", "kin", "lor", "mar", "nor")
WORDS = ("Lane", "Thunder", "Marsh", "Kettle", "Ferry", "Moon", "Wind", "Lantern", "Jack", "Wheat")
RESULT_COLUMNS = (
    *("horse_id", "rider_id", "stable_id", "season_id", "race_key", "race_name", "run_at", "race_class"),
    *("position", "earnings", "bonus_change", "bonus_before", "bonus_after"),
)


def horse_name(number: int) -> str:
    """Its first word is its own, and a tenth of all horses share its second."""
    return "".join(SYLLABLES[int(digit)] for digit in f"{number:05}").capitalize() + " " + WORDS[number % 10]


def race_key(club: Club, number: int) -> str:
    """Shaped like a game's id, so that `add_races` can give it a game."""
    return f"{club.pk:08o}{number:012o}".translate(str.maketrans("01", "ab"))


def build(*, name: str, results: int, horses: int) -> Club:
    return fill(found_club(actor=OPERATOR, name=name, public=True), results=results, horses=horses)


def fill(club: Club, *, results: int, horses: int) -> Club:
    """Each horse races in one season, in ten-runner Race Days. Tallies and bonuses agree with the results."""
    if horses < FIELD * SEASONS:
        raise ValueError(f"A club needs at least {FIELD * SEASONS} horses.")
    with transaction.atomic(), _indexed_afterwards(Result), _indexed_afterwards(Tally):
        seasons = [Season.objects.create(club=club, name=f"Season {at + 1}").pk for at in range(SEASONS)]
        stables = [
            save_stable(actor=OPERATOR, club=club, values={"name": f"Yard {at + 1}"}).pk
            for at in range(STABLES)
        ]
        lot = random.Random(1)
        for model, names, homes in (
            (Horse, map(horse_name, range(horses)), lot.choices(stables, k=horses)),
            (Rider, (f"Rider {at + 1}" for at in range(STABLES * FIELD)), stables * FIELD),
        ):
            rows = ((name, name_key(name), home) for name, home in zip(names, homes, strict=True))
            _insert(model(club=club), ("name", "name_key", "stable_id"), rows)
        _race(club, stables, seasons, results // FIELD, lot)
    return club


def add_races(like: Race, count: int) -> None:
    """A card, race, game and entries behind the filled results. Each game is a copy of `like`'s, with no log."""
    club, game, adapt = like.club, like.game, connection.ops.adapt_datetimefield_value
    assert game
    keys = [race_key(club, number) for number in range(count)]
    times = [adapt(FIRST_RACE + timedelta(minutes=10 * number)) for number in range(count)]
    with transaction.atomic():
        _insert(like.card.room, ("id", "code"), ((key, "") for key in keys[::CARD]))
        _insert(like.card, ("room_id", "post_time"), zip(keys[::CARD], times[::CARD], strict=True))
        cards = list(club.cards.order_by("-pk").values_list("pk", flat=True)[: len(keys[::CARD])])[::-1]
        _insert(
            game,
            ("id", "room_id", "sequence", "created_at"),
            ((keys[at], keys[at - at % CARD], at % CARD + 1, times[at]) for at in range(count)),
        )
        rows = (
            (cards[at // CARD], at % CARD + 1, f"Cup {at % 50}", f"cup {at % 50}", keys[at], times[at])
            for at in range(count)
        )
        _insert(like, ("card_id", "number", "name", "name_key", "game_id", "finished_at"), rows)
        races = dict(club.races.values_list("game_id", "pk"))
        lines = Result.objects.filter(
            club=club, game_id="", race_key__range=(min(keys), max(keys))
        ).order_by()
        runners = lines.values_list("race_key", "horse_id", "rider_id", "stable_id", "position")
        entries = ((races[key], *rest) for key, *rest in runners if key in races)
        _insert(like.entries.all()[0], ("race_id", "horse_id", "rider_id", "stable_id", "post"), entries)


def _race(club: Club, stables: Sequence[int], seasons: Sequence[int], races: int, lot: random.Random) -> None:
    horses = list(Horse.objects.filter(stable__in=stables).order_by("pk").values_list("pk", "stable_id"))
    riders = {
        stable.pk: list(stable.riders.values_list("pk", flat=True))
        for stable in Stable.objects.filter(club=club)
    }
    positions = range(1, FIELD + 1)
    finishes = list(zip(positions, payouts(PURSE, positions), map(bonus_change, positions), strict=True))
    bonuses: dict[int, int] = defaultdict(int)
    # For each kind, subject, season and class: how often it took each position.
    taken: dict[tuple[str, int, int, str], list[int]] = defaultdict(lambda: [0] * FIELD)

    def lines() -> Iterator[tuple[Any, ...]]:
        fields: list[tuple[tuple[int, int], ...]] = []
        season = 0
        for number in range(races):
            at = number * SEASONS // races
            if not fields or season != seasons[at]:
                season, cohort = (
                    seasons[at],
                    horses[at * len(horses) // SEASONS : (at + 1) * len(horses) // SEASONS],
                )
                lot.shuffle(cohort)
                fields = [field for field in batched(cohort, FIELD) if len(field) == FIELD]
            race_class = "open" if number % 4 else "stakes"
            when = connection.ops.adapt_datetimefield_value(FIRST_RACE + timedelta(minutes=10 * number))
            race = (season, race_key(club, number), f"Race {number + 1}", when, race_class)
            for (horse, stable), (position, earned, change) in zip(fields.pop(), finishes, strict=True):
                rider, before = riders[stable][(number + position) % FIELD], bonuses[horse]
                bonuses[horse] = after = max(before + change, STANDARD_FLOOR)
                for kind, subject in (("horse", horse), ("rider", rider), ("stable", stable)):
                    taken[kind, subject, season, race_class][position - 1] += 1
                yield (horse, rider, stable, *race, position, earned, change, before, after)

    _insert(Result(club=club, system="race-day", field_size=FIELD), RESULT_COLUMNS, lines())
    with connection.cursor() as cursor:
        update = f"UPDATE {Horse._meta.db_table} SET bonus = %s WHERE id = %s"
        cursor.executemany(update, [(bonus, horse) for horse, bonus in sorted(bonuses.items())])

    scopes = {
        (season, race_class): tallies.rankings_of(
            Result(season_id=season, system="race-day", race_class=race_class)
        )
        | {tallies.RECORD}
        for season, race_class in product(seasons, ("open", "stakes"))
    }
    totals: dict[tuple[str, int, str], list[int]] = {}
    for (kind, subject, season, race_class), times in sorted(taken.items()):
        earnings = sum(often * earned for often, (_, earned, _) in zip(times, finishes, strict=True))
        counts = [sum(times), *times[:3], earnings]
        for scope in scopes[season, race_class]:
            so_far = totals.get((kind, subject, scope))
            totals[kind, subject, scope] = (
                [a + b for a, b in zip(so_far, counts, strict=True)] if so_far else counts
            )
    columns = ("kind", "subject_id", "scope", *tallies.COUNTS)
    _insert(Tally(club=club), columns, ((*key, *counts) for key, counts in totals.items()))


def _insert(like: models.Model, columns: Sequence[str], rows: Iterable[tuple[Any, ...]]) -> None:
    """Rows that give these columns, and are otherwise like the instance."""
    shared = {
        str(field.column): field.get_db_prep_save(getattr(like, field.attname), connection)
        for field in like._meta.concrete_fields
        if not (field.primary_key or isinstance(field, models.GeneratedField) or field.attname in columns)
    }
    shared = {name: value for name, value in shared.items() if value is not None}
    names, rest = [connection.ops.quote_name(name) for name in (*columns, *shared)], tuple(shared.values())
    sql = f"INSERT INTO {like._meta.db_table} ({', '.join(names)}) VALUES ({', '.join(['%s'] * len(names))})"
    with connection.cursor() as cursor:
        for batch in batched(rows, 20_000):
            cursor.executemany(sql, [row + rest for row in batch])


@contextmanager
def _indexed_afterwards(model: type[models.Model]) -> Iterator[None]:
    """Sorting once is much faster than keeping each index in order row by row."""
    editor = connection.schema_editor()
    with connection.cursor() as cursor:
        for index in model._meta.indexes:
            cursor.execute(f"DROP INDEX {index.name}")
        yield
        connection.check_constraints(table_names=[])  # PostgreSQL indexes no table with checks pending.
        for index in model._meta.indexes:
            cursor.execute(str(index.create_sql(model, editor)))
