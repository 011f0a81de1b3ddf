"""Reads of a club's cards."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta
from typing import Any

from django.db.models import Count, Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from clubs.models import Club, User
from live.models import Game
from races.models import Card, Entry, Race
from races.systems import RACING_SYSTEMS
from stables.models import Horse, Result, Rider
from stables.selectors import records

LEFT_OUT_SHOWN = timedelta(days=2)


def races() -> QuerySet[Race]:
    """Races ready for a list. A game's large columns stay in the database."""
    heavy = ("options", "entries", "looks", "outcome", "open_round", "bound")
    return Race.objects.select_related("club", "card__club", "game").defer(
        *(f"game__{name}" for name in heavy)
    )


def live(clubs: Q) -> QuerySet[Race]:
    """Running races, newest first, in the clubs that match a filter on `club`."""
    running = Game.objects.filter(clubs, club__isnull=False, status=Game.Status.OPEN)
    return races().filter(game__in=running.values("pk")).order_by("-game__created_at")


def upcoming(clubs: Q) -> QuerySet[Card]:
    """Cards with racing still to come, soonest first. One that is a week overdue is let go."""
    races_of = Race.objects.filter(card=OuterRef("pk"))
    pending = Exists(races_of.filter(game=None)) | ~Exists(races_of)
    return _recent(clubs).filter(pending).select_related("club").order_by("post_time")


def _recent(clubs: Q) -> QuerySet[Card]:
    return Card.objects.filter(clubs, post_time__gte=timezone.now() - timedelta(days=7))


def finished(club: Club) -> QuerySet[Race]:
    ended = races().filter(club=club, finished_at__isnull=False, game__status=Game.Status.FINISHED)
    return ended.order_by("-finished_at")


def runnings_of(race: Race) -> QuerySet[Race]:
    """The finished races that share this one's name, newest first."""
    return finished(race.club).filter(name_key=race.name_key)


def conditions_like(card: Card, pk: int, system: str) -> dict[str, Any]:
    """What a new race takes from an earlier one of its card and system, if there is one."""
    like = card.races.filter(pk=pk, system=system).values("options", "grade", "purse", "sealed", "counts")
    return dict(like.first() or {})


def following(race: Race) -> Race | None:
    """The next race on the card that is still to run."""
    return race.card.races.filter(number__gt=race.number, game=None).first()


def with_winners(rows: Iterable[Race]) -> list[tuple[Race, Sequence[Result]]]:
    rows = list(rows)
    winners = defaultdict(list)
    lines = Result.objects.standing().filter(
        race_key__in=[race.game_id for race in rows if race.game_id], position=1
    )
    for line in lines.select_related("horse", "stable"):
        winners[line.race_key].append(line)
    return [(race, winners[race.game_id or ""]) for race in rows]


def programme(card: Card) -> QuerySet[Any]:
    running = Q(entries__scratched=False)
    return (
        races()
        .filter(card=card)
        .select_related("qualifying")
        .annotate(
            accepted=Count("entries", filter=running & Q(entries__approved__isnull=False)),
            requested=Count("entries", filter=running & Q(entries__approved__isnull=True)),
        )
        .order_by("number")
    )


def entries(rows: QuerySet[Entry]) -> QuerySet[Any]:
    """Entries ready to show and to judge, each with `injuries`: how many of its horse's slots are filled."""
    unhealed = Count("horse__injuries", filter=Q(horse__injuries__healed_at=None))
    return rows.select_related("horse__stable", "horse__club", "rider__club", "stable").annotate(
        injuries=unhealed
    )


def starters(race: Race, field: Iterable[Entry]) -> list[tuple[Entry, Result | None, int | None]]:
    """Those of a field that started, in the order of the finish, each with any result and the bonus that it ran on."""
    lines = {line.horse_id: line for line in Result.objects.filter(race_key=race.game_id)}
    bonuses = dict(enumerate((figures.get("bonus") for figures in race.game.entries), 1)) if race.game else {}
    rows = [
        (entry, lines.get(entry.horse_id), bonuses.get(entry.post or 0)) for entry in field if entry.stable_id
    ]
    return sorted(rows, key=lambda row: (row[1] and row[1].position) or 99)


def candidates(race: Race, *, owner_id: int | None, hosting: bool, words: str, most: int) -> list[Any]:
    """Horses that a member could enter: their own, or for a host who searches, anyone's. Each has `hurt`."""
    horses = records.named(race.club, "horse", words) if words else Horse.objects.all()
    if not (hosting and words):
        horses = horses.filter(
            stable__in=records.subjects(race.club, "stable").filter(owner=owner_id).values("pk")
        )
    entered = race.entries.filter(scratched=False) if hosting else race.entries.all()
    horses = horses.filter(retired=False, ancestor=False).exclude(pk__in=entered.values("horse"))
    # The ids come first, so that injuries are counted only for the horses that are shown.
    ids = list(horses.order_by("name_key").values_list("pk", flat=True)[:most])
    unhealed = Count("injuries", filter=Q(injuries__healed_at=None))
    found = Horse.objects.filter(pk__in=ids).select_related("stable").annotate(hurt=unhealed)
    return list(found.order_by("name_key"))


def free_riders(race: Race, horses: Iterable[Horse]) -> dict[int, list[Rider]]:
    """By the id of each horse's stable, its riders who have no ride in this race."""
    riders: dict[int, list[Rider]] = {horse.stable_id: [] for horse in horses}
    riding = race.entries.filter(scratched=False, rider__isnull=False).values("rider")
    free = Rider.objects.filter(stable__in=list(riders), retired=False).exclude(pk__in=riding)
    for rider in free.order_by("name_key")[:500]:
        riders[rider.stable_id].append(rider)
    return riders


def short_fields(programme: Iterable[Any]) -> list[Race]:
    """The races with too few runners to start. One with an entry still waiting keeps its stalls for owners."""
    return [
        race
        for race in programme
        if not (race.game_id or race.requested or hasattr(race, "qualifying"))
        and race.accepted < RACING_SYSTEMS[race.system].field_size(race.options)[0]
    ]


def awaiting_host(card: Card) -> list[Entry]:
    """The entries that are new, or have changed since they were accepted, in the races still to run."""
    waiting = Entry.objects.filter(race__card=card, race__game=None, scratched=False)
    rows = entries(waiting).select_related("race").order_by("race__number", "pk")
    return [entry for entry in rows if entry.status != "accepted"]


def asking_for_a_bonus(card: Card) -> QuerySet[Horse]:
    """The first few of the runners still to run whose opening bonus awaits a host."""
    waiting = Entry.objects.filter(race__card=card, race__game=None, scratched=False)
    return card.club.horse_set.filter(asked_bonus__isnull=False, pk__in=waiting.values("horse"))[:10]


def entered_by(user: User) -> QuerySet[Entry]:
    """The entries of a user's horses in races that are still to run, and those that a race has lately left out."""
    races_of_late = Race.objects.filter(card__in=_recent(Q(club__memberships__user=user)).values("pk"))
    left_out = Q(
        approved__isnull=True, scratched=False, race__game__created_at__gte=timezone.now() - LEFT_OUT_SHOWN
    )
    theirs = Entry.objects.filter(
        Q(race__game=None) | left_out, race__in=races_of_late.values("pk"), horse__stable__owner=user
    )
    return theirs.select_related(
        "horse__club", "horse__stable", "rider", "race__club", "race__card__club"
    ).order_by("race__card__post_time", "race__card", "race__number")


def would_start_empty(card: Card | None, post_time: datetime) -> bool:
    """If it were set to run itself from that time: at once, and with no runners."""
    ready = card and Entry.objects.filter(race__card=card, approved__isnull=False).exists()
    return post_time <= timezone.now() and not ready


def due_at(card: Card) -> datetime | None:
    """When a card that runs itself is to start its next race. None while a race is on."""
    games = list(Game.objects.filter(race__card=card).values_list("ended_at", flat=True))
    if None in games:
        return None
    return max([card.post_time, *(ended + timedelta(seconds=card.gap_seconds) for ended in games if ended)])
