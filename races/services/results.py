"""What the end of a card's race does to the club's records, and taking that back."""

from collections.abc import Sequence

from django.utils import timezone

from clubs.access import lock
from clubs.models import Club
from live.engine import events
from live.models import Game
from races.models import Amendment, Entry, Race
from races.rules.field import RaceStanding
from races.systems import RACING_SYSTEMS
from stables.bookkeeping import results
from stables.models import Injury, Result


def _locked_club(game: Game) -> Club | None:
    """The club of a race that is on a card. Any other game has nothing to record here."""
    return lock(game.club_id) if game.club_id and game.system in RACING_SYSTEMS else None


def _starters(race: Race) -> list[Entry]:
    return list(race.entries.exclude(stable=None).order_by("post"))


def _lines(race: Race, game: Game, starters: Sequence[Entry], standing: RaceStanding) -> list[Result]:
    """The game is saved with its change."""
    assert race.finished_at
    system = RACING_SYSTEMS[race.system]
    positions = Amendment.objects.positions(game.id, standing.positions)
    game.amended_positions = (
        positions if positions != list(standing.positions) else None
    )  # For its room's score.
    return [
        Result(
            club_id=race.club_id,
            horse_id=entry.horse_id,
            rider_id=entry.rider_id,
            stable_id=entry.stable_id or 0,
            season=race.season,
            race_key=game.id,
            game_id=game.id,
            race_name=game.title,
            run_at=race.finished_at,
            system=race.system,
            race_class=system.race_class(race.options),
            field_size=len(starters),
            position=position,
            dead_heat=position is not None and positions.count(position) > 1,
            out="" if position else why or "disqualified",
            earnings=earned,
            bonus_change=change,
            bonus_floor=race.rewards.bonus_floor,
            bonus_ceiling=race.bonus_ceiling,
        )
        for entry, position, why, earned, change in zip(
            starters,
            positions,
            standing.out,
            system.earnings(race, positions),
            system.bonus_changes(race, positions),
            strict=True,
        )
    ]


def record(finish: events.Finished) -> None:
    """Write a finished race's results, bonuses and injuries."""
    game, standing = finish.game, finish.standing
    if not (club := _locked_club(game)):
        return
    healed = list(Injury.objects.filter(game_id=game.id))
    Injury.objects.filter(game_id=game.id).delete()
    race = Race.objects.get(game=game)
    if race.finished_at is None:
        race.finished_at, race.season = timezone.now(), results.current_season(club)
        race.save(update_fields=["finished_at", "season"])
    system = RACING_SYSTEMS[race.system]
    starters = _starters(race)
    results.add_race(club=club, results=_lines(race, game, starters, standing))
    injuries = [
        Injury(
            **{f"{who}_id": getattr(starters[post - 1], f"{who}_id")},
            severity=severity,
            cause=f"{cause} in {game.title}",
            game_id=game.id,
        )
        for post, who, severity, cause in system.injuries(finish.setup, standing)
    ]
    for old in healed:  # Before a correction. If the race still gives it, it is still healed.
        same = (
            new
            for new in injuries
            if not new.healed_at and (new.horse_id, new.rider_id) == (old.horse_id, old.rider_id)
        )
        if again := next(same, None):
            again.healed_at = old.healed_at
    Injury.objects.bulk_create(injuries)


def rewrite(event: events.Amended) -> None:
    if club := _locked_club(game := event.game):
        race = Race.objects.get(game=game)
        results.remove_race(club=club, race_key=game.id)
        results.add_race(club=club, results=_lines(race, game, _starters(race), event.standing))


def forget_injuries(end: events.Abandoned) -> None:
    """Those from a finish that was taken back, which had been healed by then."""
    if _locked_club(end.game):
        Injury.objects.filter(game_id=end.game.id).delete()


def retract(event: events.Retracted) -> None:
    if club := _locked_club(game := event.game):
        results.remove_race(club=club, race_key=game.id)
        Injury.objects.filter(game_id=game.id, healed_at=None).delete()


def void(event: events.Voided) -> None:
    """The race stays in the history, struck through."""
    if club := _locked_club(game := event.game):
        results.void_race(club=club, race_key=game.id, reason=game.void_reason)
