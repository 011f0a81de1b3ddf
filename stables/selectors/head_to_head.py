"""How two horses, riders or stables have fared against each other. Nothing else counts results."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from django.db.models import Max, Min, Q, QuerySet

from stables.models import Result
from stables.models.horses import Named
from stables.selectors.records import PLACE


class Meeting(NamedTuple):
    own: Result
    rival: Result


def _shared_races(subject: Named, rival: Named) -> QuerySet[Any]:
    """For each race that both ran in, newest first, the best place of each. A stable may have several runners."""
    own, theirs = Q(**{subject.kind: subject}), Q(**{rival.kind: rival})
    races = Result.objects.standing().filter(own | theirs).order_by().values("race_key")
    places = races.annotate(own=Min(PLACE, filter=own), theirs=Min(PLACE, filter=theirs))
    shared = places.filter(own__isnull=False, theirs__isnull=False).annotate(at=Max("run_at"), last=Max("id"))
    return shared.order_by("-at", "-last").values_list("race_key", "own", "theirs")


def compare(subject: Named, rival: Named, most: int = 25) -> dict[str, Any]:
    """How often the two have `met`, and the subject was `ahead`, `behind` or `level`. Both out is level.

    With them come the latest `meetings`, so that the two histories are read only once.
    """
    races = list(_shared_races(subject, rival))
    return {
        "met": len(races),
        "ahead": sum(own < theirs for _, own, theirs in races),
        "behind": sum(own > theirs for _, own, theirs in races),
        "level": sum(own == theirs for _, own, theirs in races),
        "meetings": _meetings(subject, rival, [key for key, _, _ in races[:most]]),
    }


def _meetings(subject: Named, rival: Named, keys: Sequence[str]) -> Sequence[Meeting]:
    """The best runner of each in these races."""
    # By race alone, so that the database does not read either one's whole history again.
    worst_first = list(Result.objects.standing().filter(race_key__in=keys).order_by(PLACE.desc()))
    own, theirs = (
        {line.race_key: line for line in worst_first if getattr(line, f"{one.kind}_id") == one.pk}
        for one in (subject, rival)
    )
    return [Meeting(own[key], theirs[key]) for key in keys if key in own and key in theirs]
