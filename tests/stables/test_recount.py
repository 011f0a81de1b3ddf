"""Whatever happens in a club, its running totals equal a recount that shares no code with them."""

from collections import defaultdict
from itertools import product

import pytest
from django.db import transaction
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.club import build
from clubs.access import Actor
from live.services import play
from races.services import house_rules, running
from stables.bookkeeping import bonuses
from stables.models import Horse, Result, Tally
from stables.services import seasons
from tests.support.clubs import Guild, fresh

HORSES = 6
which = st.integers(0, 99)
ranks = st.lists(st.sampled_from([1, 2, 3, 4, 5, 6, None]), min_size=HORSES, max_size=HORSES)
finish = st.tuples(st.just("finish"), ranks, st.sampled_from(["open", "equine", "short"]), which)
steps = st.one_of(
    finish,
    st.tuples(st.just("undo"), which),
    st.tuples(st.just("correct"), which, ranks),
    st.tuples(st.just("abandon"), which),
    st.tuples(st.just("void"), which),
    st.tuples(st.just("transfer"), which),
    st.tuples(st.just("season"), st.booleans()),
    st.tuples(st.just("ceiling"), st.sampled_from([None, 0, 1, 3])),
    finish.map(tuple),
)


def positions_of(ranks):
    return [rank and 1 + sum(other < rank for other in ranks if other) for rank in ranks]


def recount(club):
    totals = defaultdict(lambda: [0] * 5)
    for line in Result.objects.filter(club=club, void_reason=""):
        divisions = ["|", f"{line.system}|", f"{line.system}|{line.race_class}"]
        scopes = {
            "record",
            *(f"{season}|{rest}" for season, rest in product(["", line.season_id or ""], divisions)),
        }
        for kind, scope in product(["horse", "rider", "stable"], scopes):
            if subject := getattr(line, f"{kind}_id"):
                counts = [1, line.position == 1, line.position == 2, line.position == 3, line.earnings]
                totals[kind, subject, scope] = list(
                    map(sum, zip(totals[kind, subject, scope], counts, strict=True))
                )
    return dict(totals)


def tallied(club):
    return {
        (row.kind, row.subject_id, row.scope): [row.starts, row.wins, row.places, row.shows, row.earnings]
        for row in Tally.objects.filter(club=club)
    }


class Story:
    """Does each step to a real club, and notes in `timeline` what the rules say should count."""

    def __init__(self):
        self.guild = guild = Guild()
        self.openings = [-3, 0, 0, 1, 2, 5]
        self.horses = [guild.horse(opening_bonus=bonus, by=guild.steward) for bonus in self.openings]
        self.riders = [guild.rider(), guild.rider()]
        self.timeline, self.limit, self.seasons = [], None, 0

    def pick(self, number, *statuses):
        found = [
            run for run in self.timeline if run != "fresh start" and fresh(run["race"]).status in statuses
        ]
        return found[number % len(found)] if found else None

    def finish(self, ranks, kind, turn):
        field = (self.horses[turn % HORSES :] + self.horses)[: {"open": 6, "equine": 5, "short": 3}[kind]]
        # A race whose finish is undone holds its horses, so it is finished again first.
        while self.pick(0, "live"):
            self.correct(0, ranks, only="live")
        positions = positions_of(ranks[: len(field)])
        race_class = "open" if kind == "short" else kind
        race = self.guild.run(field, positions, riders=self.riders, race_class=race_class, purse=997)
        stables = [fresh(horse).stable_id for horse in field]
        self.timeline.append(
            {"race": race, "field": field, "positions": positions, "ceiling": self.limit, "stables": stables}
        )

    def undo(self, number):
        if run := self.pick(number, "finished"):
            self.guild.hosted(run["race"]).undo()
            run["positions"] = []

    def correct(self, number, ranks, only=None):
        if run := self.pick(number, *([only] if only else ["live", "finished"])):
            run["positions"] = positions_of(ranks[: len(run["field"])])
            self.guild.finish(run["race"], run["positions"])

    def abandon(self, number):
        if run := self.pick(number, "live"):
            self.guild.hosted(run["race"]).do(play.abandon)
            running.reopen(actor=Actor(self.guild.host), race=run["race"])

    def void(self, number):
        if run := self.pick(number, "finished"):
            self.guild.void(run["race"])
            run["positions"] = []

    def transfer(self, number):
        guild, horse = self.guild, fresh(self.horses[number % HORSES])
        guild.transfer(horse, guild.rival_stable if horse.stable == guild.stable else guild.stable)

    def season(self, carries):
        self.seasons += 1
        seasons.open_season(
            actor=Actor(self.guild.steward),
            club=self.guild.club,
            name=str(self.seasons),
            carries_bonus=carries,
        )
        self.timeline += [] if carries else ["fresh start"]

    def ceiling(self, limit):
        self.limit, guild = limit, self.guild
        house_rules.change(actor=Actor(guild.steward), club=guild.club, values={"bonus_ceiling": limit})

    def expected(self, horse, bonus):
        """The horse's bonus, and the position and stable of each of its starts."""
        starts = []
        for run in self.timeline:
            if run == "fresh start":
                bonus = 0
            elif run["positions"] and horse in run["field"]:
                at, top = run["field"].index(horse), 99 if run["ceiling"] is None else run["ceiling"]
                starts.append((run["positions"][at], run["stables"][at]))
                if len(run["field"]) >= 5:
                    bonus = min(max(min(bonus, top) + {1: 2, 2: 1, 3: 1}.get(starts[-1][0], -1), -3), top)
        return min(bonus, 99 if self.limit is None else self.limit), starts

    def check(self):
        assert tallied(self.guild.club) == recount(self.guild.club)
        for horse, opening in zip(map(fresh, self.horses), self.openings, strict=True):
            starts = list(horse.results.standing().reverse().values_list("position", "stable"))
            assert (horse.bonus, starts) == self.expected(horse, opening)


@pytest.mark.slow
@pytest.mark.django_db
@settings(max_examples=20)
@given(finish, st.lists(steps, min_size=5, max_size=10))
def test_records_rankings_and_bonuses_equal_a_recount(first, rest):
    with transaction.atomic():
        story = Story()
        for name, *arguments in [first, *rest]:
            getattr(story, name)(*arguments)
            story.check()
        transaction.set_rollback(True)


@pytest.mark.django_db
def test_the_benchmarks_club_is_one_that_the_product_could_have_made():
    club = build(name="Built", results=600, horses=50)
    assert Result.objects.filter(club=club).count() == 600
    assert tallied(club) == recount(club)

    def derived():
        return list(Result.objects.order_by("pk").values_list("bonus_before", "bonus_after", "horse__bonus"))

    built = derived()
    bonuses.recompute(club, Horse.objects.values_list("pk", flat=True))
    assert derived() == built
