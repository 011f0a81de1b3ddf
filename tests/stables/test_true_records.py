"""Through any run of imports, renames, sales, merges and undoing, each record is what the sheets and races say."""

from collections import Counter

import pytest
from django.db import transaction
from hypothesis import given, settings
from hypothesis import strategies as st

from clubs.access import Actor
from stables import tallies
from stables.models import EarlierRecord, Horse, Result, Stable, Tally
from stables.services import importing, merging
from stables.services.horses import save_horse
from stables.services.stables import save_stable
from tests.support.clubs import Guild, fresh
from tests.support.sheets import bring, exported

HORSES = 3
PAST = [
    (horse, f"Old Cup {day}", (horse + day) % 4 + 1, 100 * day, f"2020-05-0{day}")
    for horse in range(HORSES)
    for day in (1, 2, 3)
]
"""Horse, race, position, earnings and date. All were run for the owner's stable."""

which = st.integers(0, 99)
some = st.sets(st.sampled_from(PAST), min_size=1, max_size=6).map(sorted)
new_sheet = st.tuples(st.just("new_sheet"), some, which, st.booleans())
steps = st.one_of(
    new_sheet,
    st.tuples(st.just("twin_and_merge"), some, which),
    st.tuples(st.just("totals"), which, st.sampled_from([(12, 4, 2, 1, 900), (2, 1, 0, 0, 0)])),
    *(
        st.tuples(st.just(name), which)
        for name in ("again", "rename", "rename_stable", "transfer", "undo", "approve", "export", "race")
    ),
)


def counted(starts):
    positions = [position for _, _, position, *_ in starts]
    return [len(starts), *map(positions.count, (1, 2, 3)), sum(start[3] for start in starts)]


class Story:
    """Does each step to a real club, and keeps its own account of what has been said to have happened."""

    def __init__(self):
        self.guild = guild = Guild()
        self.horses = [guild.horse(name) for name in ("King's Ransom", "Éclair", "Comet")]
        self.names = [[horse.name] for horse in self.horses]
        self.sheets, self.standing, self.raced, self.serial = [], {}, [], 0

    def bring(self, kind, text, said, by=None, **answers):
        """`said` is a sheet's starts, or a horse and its totals."""
        batch = bring(
            self.guild,
            kind,
            text,
            by=by or self.guild.steward,
            stable=fresh(self.guild.stable),
            answers=answers,
        )
        self.standing[batch] = said
        return batch

    def pick(self, number, found):
        return list(found)[number % len(found)] if found else None

    def text_of(self, starts, name_of, stable=""):
        rows = (
            f"{day},{race},{name_of(horse)},{place},{won} gp,{stable}"
            for horse, race, place, won, day in starts
        )
        return "\n".join(["Date,Race,Horse,Pos,Prize,Stable", *rows])

    def new_sheet(self, starts, spelling, names_stable):
        def name_of(horse):
            return self.pick(spelling, self.names[horse]).replace("'", "’" if spelling % 2 else "'")

        text = self.text_of(starts, name_of, self.guild.stable.name if names_stable else "")
        self.sheets.append((text, starts))
        unsold = all(fresh(self.horses[start[0]]).stable == self.guild.stable for start in starts)
        unsold = unsold and not EarlierRecord.objects.exclude(stable=self.guild.stable).exists()
        self.bring("results", text, starts, self.guild.owner if unsold else None)

    def again(self, number):
        self.bring("results", *self.pick(number, self.sheets))

    def export(self, number):
        starts = sorted(self.imported())
        if starts or self.raced:
            self.sheets.append((exported(self.guild.club, "results", ("csv", "xlsx")[number % 2]), starts))
            self.again(-1)
        self.bring("horses", exported(self.guild.club, "horses"), [])

    def rename(self, number):
        self.serial += 1
        self.names[number % HORSES].append(name := f"Renamed {self.serial}")
        save_horse(actor=Actor(self.guild.steward), horse=self.horses[number % HORSES], values={"name": name})

    def rename_stable(self, number):
        self.serial += 1
        guild = self.guild
        save_stable(
            actor=Actor(guild.owner),
            club=guild.club,
            stable=guild.stable,
            values={"name": f"Farm {self.serial}"},
        )

    def transfer(self, number):
        guild, horse = self.guild, fresh(self.horses[number % HORSES])
        guild.transfer(horse, guild.rival_stable if horse.stable == guild.stable else guild.stable)

    def twin_and_merge(self, starts, number):
        self.serial += 1
        horse, slip = starts[0][0], f"Slip {self.serial}"
        starts = [start for start in starts if start[0] == horse]
        self.sheets.append((self.text_of(starts, lambda _: slip), starts))
        self.bring("results", *self.sheets[-1], corrections="add")
        if twin := Horse.objects.filter(name=slip).first():
            merging.merge(actor=Actor(self.guild.steward), keep=self.horses[horse], twin=twin)

    def totals(self, number, counts):
        horse = fresh(self.horses[number % HORSES])
        text = f"Horse,Stable,Starts,Wins,Places,Shows,Earnings\n{horse},{horse.stable},{','.join(map(str, counts))}"
        same = [claim for claim in self.claims(number % HORSES) if claim["counts"] == counts]
        races = same[0]["races"] if same else len(self.raced)
        replaced = same and self.claims(number % HORSES)[-1] is not same[-1]
        self.bring(
            "horses", text, [] if replaced else {"horse": number % HORSES, "counts": counts, "races": races}
        )

    def claims(self, horse):
        return [said for said in self.standing.values() if isinstance(said, dict) and said["horse"] == horse]

    def undo(self, number):
        if batch := self.pick(number, self.standing):
            importing.undo(actor=Actor(self.guild.host), batch=batch)
            del self.standing[batch]

    def approve(self, number):
        if batch := self.pick(number, [batch for batch in self.standing if not fresh(batch).approved]):
            importing.approve(actor=Actor(self.guild.host), batch=fresh(batch))

    def race(self, number):
        order = [(number + at) % HORSES for at in range(HORSES)]
        name = f"Cup {len(self.raced)}"
        self.guild.run([self.horses[horse] for horse in order], name=name)
        self.raced += [
            (horse, name, place, 0, fresh(self.horses[horse]).stable_id)
            for place, horse in enumerate(order, 1)
        ]

    def imported(self, *, approved=False):
        said = (said for batch, said in self.standing.items() if not approved or fresh(batch).approved)
        return {start for starts in said if isinstance(starts, list) for start in starts}

    def check(self):
        ids, home = [horse.pk for horse in self.horses], self.guild.stable.pk
        assert (sorted(Horse.objects.values_list("pk", flat=True)), Stable.objects.count()) == (ids, 2)
        wanted = [(*start[:4], home) for start in self.imported()] + self.raced
        on_file = Result.objects.standing().values_list(
            "horse", "race_name", "position", "earnings", "stable"
        )
        assert Counter(on_file) == Counter((ids[horse], *rest) for horse, *rest in wanted)

        for scope, approved in ((tallies.RECORD, False), (tallies.scope(), True)):
            held = {(row.kind, row.subject_id): row for row in Tally.objects.filter(scope=scope)}

            def figures(*subject, held=held):
                return [getattr(held.get(subject, Tally()), name) for name in tallies.COUNTS]

            for horse, pk in enumerate(ids):
                past = [start for start in self.imported(approved=approved) if start[0] == horse]
                record = counted(past + [start for start in self.raced if start[0] == horse])
                for claim in self.claims(horse)[-1:]:
                    covered = counted(
                        past + [start for start in self.raced[: claim["races"]] if start[0] == horse]
                    )
                    earlier = [
                        max(total - known, 0) for total, known in zip(claim["counts"], covered, strict=True)
                    ]
                    earlier[0] = max(earlier[0], sum(earlier[1:4]))
                    record = list(map(sum, zip(record, earlier, strict=True)))
                assert figures("horse", pk) == record
            horses, stables = (
                [figures(*key) for key in held if key[0] == kind] for kind in ("horse", "stable")
            )
            assert list(map(sum, zip(*horses, strict=True))) == list(map(sum, zip(*stables, strict=True)))


@pytest.mark.slow
@pytest.mark.django_db
@settings(max_examples=40)
@given(new_sheet, st.lists(steps, min_size=8, max_size=14))
def test_no_result_is_doubled_or_lost(first, rest):
    with transaction.atomic():
        story = Story()
        for name, *arguments in [first, *rest]:
            getattr(story, name)(*arguments)
            story.check()
        transaction.set_rollback(True)
