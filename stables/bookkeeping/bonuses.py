"""The Race Day bonus: a horse's opening bonus, moved by each of its results in the order that they finished."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import batched

from django.db.models import Q

from clubs.models import Club
from stables.limits import floor_in, within
from stables.models import Horse, Result


def held(bonus: int, club: Club) -> int:
    """Within the club's floor and ceiling as they are now."""
    return within(bonus, floor_in(club.house_rules), club.bonus_ceiling)


def follow_limits(club: Club, *, old_floor: int, old_ceiling: int | None) -> None:
    """After the club's floor or ceiling has changed, for the horses that either the old or the new one may hold."""
    floors, ceilings = {old_floor, floor_in(club.house_rules)}, {old_ceiling, club.bonus_ceiling}
    reached = Q(pk=None)
    if len(floors) > 1:
        reached |= Q(bonus__lte=max(floors))
    if len(ceilings) > 1:
        reached |= Q(bonus__gte=min(ceiling for ceiling in ceilings if ceiling is not None))
    recompute(club, list(Horse.objects.filter(reached, club=club).values_list("pk", flat=True)))


def recompute(club: Club, horse_ids: Iterable[int]) -> None:
    """Derive these horses' bonuses afresh, and what each result did to them. Hold the club's lock."""
    fresh_starts = list(club.seasons.filter(carries_bonus=False).values_list("pk", flat=True))

    def carried(horse: Horse, bonus: int, since: int | None, until: float) -> int:
        passed = [season for season in fresh_starts if (since or 0) < season <= until]
        return int(horse.later_openings.get(str(passed[-1]), 0)) if passed else bonus

    for ids in batched(horse_ids, 500):
        ledgers = defaultdict(list)
        for result in Result.objects.filter(horse__in=ids, bonus_change__isnull=False).order_by(
            "run_at", "id"
        ):
            ledgers[result.horse_id].append(result)
        horses = list(
            Horse.objects.filter(pk__in=ids).only(
                "opening_bonus", "opening_season", "later_openings", "bonus"
            )
        )
        changed_lines, changed_horses = [], []
        for horse in horses:
            bonus, season = horse.opening_bonus, horse.opening_season_id
            for line in ledgers[horse.pk]:
                step: tuple[int | None, int | None] = (None, None)
                if not line.void_reason:
                    limits = line.bonus_floor, line.bonus_ceiling
                    before = within(carried(horse, bonus, season, line.season_id or 0), *limits)
                    bonus = within(before + (line.bonus_change or 0), *limits)
                    season, step = max(season or 0, line.season_id or 0), (before, bonus)
                if step != (line.bonus_before, line.bonus_after):
                    line.bonus_before, line.bonus_after = step
                    changed_lines.append(line)
            bonus = held(carried(horse, bonus, season, float("inf")), club)
            if bonus != horse.bonus:
                horse.bonus = bonus
                changed_horses.append(horse)
        Result.objects.bulk_update(changed_lines, ["bonus_before", "bonus_after"], batch_size=200)
        Horse.objects.bulk_update(changed_horses, ["bonus"], batch_size=200)
