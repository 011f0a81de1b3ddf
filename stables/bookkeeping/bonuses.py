"""The Race Day bonus: a horse's opening bonus, moved by each of its results in the order that they finished."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import batched

from clubs.models import Club
from stables.limits import LOWEST_BONUS
from stables.models import Horse, Result


def capped(bonus: int, ceiling: int | None) -> int:
    return bonus if ceiling is None else min(bonus, ceiling)


def recompute(club: Club, horse_ids: Iterable[int]) -> None:
    """Derive these horses' bonuses afresh, and each line of their ledgers. Hold the club's lock."""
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
                    before = capped(carried(horse, bonus, season, line.season_id or 0), line.bonus_ceiling)
                    bonus = capped(max(before + (line.bonus_change or 0), LOWEST_BONUS), line.bonus_ceiling)
                    season, step = max(season or 0, line.season_id or 0), (before, bonus)
                if step != (line.bonus_before, line.bonus_after):
                    line.bonus_before, line.bonus_after = step
                    changed_lines.append(line)
            bonus = capped(carried(horse, bonus, season, float("inf")), club.bonus_ceiling)
            if bonus != horse.bonus:
                horse.bonus = bonus
                changed_horses.append(horse)
        Result.objects.bulk_update(changed_lines, ["bonus_before", "bonus_after"], batch_size=200)
        Horse.objects.bulk_update(changed_horses, ["bonus"], batch_size=200)
