"""Starting a card's race, and what its end does to the club's records."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from clubs.models import Role
from clubs.roles import Person, lock, require
from dice.errors import Refused
from dice.rules import NAME_LENGTH, name_key
from live import changes, play
from live.models import Game
from live.table import Table
from races.cards.entries import field_of, in_post_order, objection, runners
from races.cards.programme import not_started
from races.models import Card, Entry, Race
from races.rules.purse import payouts
from races.systems import DISCIPLINES
from stables import history
from stables.models import Injury, Result
from stables.selectors import winning_streaks


def latest_game(card: Card) -> Game | None:
    """The game that the card's link shows: the newest that is running, or else the last to have run."""
    games = [race.game for race in card.races.exclude(game=None).select_related("game") if race.game]
    return max(games, key=lambda game: (not game.over, game.created_at), default=None)


def next_race(card: Card) -> Race | None:
    return card.races.filter(game=None).first()


def entry_figures(race: Race, entries: Sequence[Entry]) -> list[dict[str, Any]]:
    """The entries as the rules take them. Horses that share a name are told apart by their stables."""
    discipline = DISCIPLINES[race.system]
    known = {info.alias or name for name, info in discipline.rules.entry.model_fields.items()}
    namesakes = Counter(entry.horse.name_key for entry in entries)
    names = [
        f"{entry.horse} ({entry.horse.stable.name[: NAME_LENGTH - len(entry.horse.name) - 7]})"
        if namesakes[entry.horse.name_key] > 1
        else entry.horse.name
        for entry in entries
    ]
    keys = [name_key(name) for name in names]
    return [
        {
            "name": name if keys.index(name_key(name)) == at else f"{name} {at + 1}",
            **{key: getattr(entry.horse, field) for key, field in discipline.horse_figures.items()},
            **{key: getattr(entry.rider, field) for key, field in discipline.rider_figures.items()},
            **{key: getattr(entry, key) for key in ("modifier", "injuries") if key in known},
        }
        for at, (name, entry) in enumerate(zip(names, entries, strict=True))
    ]


def hold_card(card: Card) -> list[Game]:
    """Lock the card's games that lead nowhere yet, then its club: always in that order. Returns those games."""
    theirs = Q(pk__in=card.races.values("game")) | Q(pk__in=card.races.values("abandoned"))
    games = list(
        Game.objects.filter(theirs)
        .filter(Q(sequel=None) | Q(status=Game.Status.OPEN))
        .order_by("pk")
        .select_for_update()
    )
    lock(card.club_id)
    return games


@transaction.atomic
def start(*, by: Person, race: Race) -> Game:
    """Send the accepted runners to the gate, on the figures that they have now."""
    require(by, race.club_id, Role.HOST)
    earlier = hold_card(race.card)
    game = _start(
        not_started(race), speakers={key: kept for other in earlier for key, kept in other.speakers.items()}
    )
    for other in earlier:
        changes.amend(game_id=other.id, sequel=game)
    return game


def _start(race: Race, speakers: dict[str, Any]) -> Game:
    discipline, field = DISCIPLINES[race.system], in_post_order(runners(field_of(race)))
    for entry in field:
        if entry.status == "changed":
            raise Refused(f"{entry.horse} needs accepting again: {', '.join(entry.changes)}.")
        if cause := objection(race, entry, entry.injuries):  # type: ignore[attr-defined]
            raise Refused(f"{cause} Scratch it to start without it.")
    race.counted = discipline.counts(race, len(field))
    horses = [entry.horse for entry in field]
    away = Entry.objects.filter(
        horse__in=horses, stable__isnull=False, race__counted=True, race__game__status=Game.Status.OPEN
    )
    if race.counted and (busy := away.select_related("horse", "race__card").first()):
        raise Refused(
            f"{busy.horse} is still running in {busy.race} ({busy.race.card}). Finish that race, or scratch it here."
        )
    race.game = play.create(
        system=race.system,
        options=race.options,
        entries=entry_figures(race, field),
        sealed=race.sealed,
        looks=[_look(entry, streak) for entry, streak in zip(field, winning_streaks(horses), strict=True)],
        seats=[play.new_seat(entry.horse.stable.owner_id) for entry in field],
        title=race.name or f"{race.card}, race {race.number}",
        club=race.club,
        speakers=speakers,
        round_seconds=race.card.round_seconds if race.card.automatic else None,
        started_at=timezone.now(),
    )
    race.save(update_fields=["game", "counted"])
    for entry in field:
        entry.stable = entry.horse.stable
    Entry.objects.bulk_update(field, ["post", "stable"])
    return race.game


def _look(entry: Entry, streak: int) -> dict[str, Any]:
    horse = entry.horse
    about = {
        "url": horse.get_absolute_url(),
        "stable": horse.stable.name,
        "rider": str(entry.rider or ""),
        "streak": streak,
    }
    return {**horse.look, **about}


@transaction.atomic
def reopen(*, by: Person, race: Race) -> None:
    """Put an abandoned race back on its card, to be started afresh."""
    require(by, race.club_id, Role.HOST)
    lock(race.club_id)
    race.refresh_from_db()
    if race.game is None or race.status != "abandoned":
        raise Refused("Only an abandoned race can be run again.")
    race.abandoned.add(race.game)
    # A finish that was undone before the abandonment holds no place in history for the new running.
    race.game = race.finished_at = race.season = race.bonus_ceiling = None
    race.save(update_fields=["game", "finished_at", "season", "bonus_ceiling"])
    race.entries.update(stable=None)


def record(game: Game) -> None:
    """Write a finished race's results, bonuses and injuries. It runs in the transaction of the last round."""
    if game.club_id is None:
        return
    healed = list(Injury.objects.filter(game_id=game.id))
    Injury.objects.filter(game_id=game.id).delete()
    if game.status != Game.Status.FINISHED:
        return
    club, race = lock(game.club_id), Race.objects.get(game=game)
    if race.finished_at is None:
        race.finished_at, race.season, race.bonus_ceiling = (
            timezone.now(),
            history.current_season(club),
            club.bonus_ceiling,
        )
        race.save(update_fields=["finished_at", "season", "bonus_ceiling"])
    discipline, standing = DISCIPLINES[race.system], Table(game).standing
    starters = list(race.entries.exclude(stable=None).order_by("post"))
    positions = standing.positions
    lines = [
        Result(
            club=club,
            horse_id=entry.horse_id,
            rider_id=entry.rider_id,
            stable_id=entry.stable_id or 0,
            season=race.season,
            race_key=game.id,
            game_id=game.id,
            race_name=game.title,
            run_at=race.finished_at,
            system=race.system,
            race_class=discipline.race_class(race.options),
            field_size=len(starters),
            position=position,
            dead_heat=position is not None and positions.count(position) > 1,
            out=why or "",
            earnings=earned,
            bonus_change=discipline.bonus_change(position) if race.counted else None,
            bonus_ceiling=race.bonus_ceiling,
        )
        for entry, position, why, earned in zip(
            starters, positions, standing.out, payouts(race.purse, positions), strict=True
        )
    ]
    history.add_race(club=club, results=lines)
    injuries = [
        Injury(
            **{f"{who}_id": getattr(starters[post - 1], f"{who}_id")},
            severity=severity,
            cause=f"{cause} in {game.title}",
            game_id=game.id,
        )
        for post, who, severity, cause in discipline.injuries(Table(game).setup, standing)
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


def retract(game: Game) -> None:
    """Take a race back out of the records: wholly for a corrected finish, or struck through for a void one."""
    if game.club_id is None:
        return
    club = lock(game.club_id)
    if game.void_reason:
        history.void_race(club=club, race_key=game.id, reason=game.void_reason)
    else:
        history.remove_race(club=club, race_key=game.id)
        Injury.objects.filter(game_id=game.id, healed_at=None).delete()
