"""Finding a horse, rider or stable by a name or an id, present or former."""

from typing import Any

from clubs.models import Club
from stables.models import Alias, Horse, Stable
from stables.models.horses import Named
from stables.names import search_key, spelling


def id_prefix(club: Club) -> str:
    """Starts the ids in a club's exports, so that its own can be told from another club's."""
    return f"h{club.created_at.microsecond:05x}-"


def merged_into(club: Club, pk: int) -> Horse | None:
    """The horse that has taken over the record with this id."""
    aliases = Alias.objects.filter(club=club, kind="horse", is_id=True, text=f"{id_prefix(club)}{pk}")
    return Horse.objects.filter(pk__in=aliases.values("subject_id")).first()


def called[Subject: Named](model: type[Subject], club_id: int, name: str) -> list[Subject]:
    """Those that have this name now or, if none has, this name but for its accents."""
    alike: list[Any] = list(
        model._default_manager.filter(club_id=club_id, name_key=search_key(name)).order_by("pk")
    )
    return [one for one in alike if spelling(one.name) == spelling(name)] or alike


def stable_called(club: Club, name: str) -> Stable | None:
    """By its name or, if none has that now, by a former one that only one has had."""
    for stable in called(Stable, club.pk, name):
        if spelling(stable.name) == spelling(name):
            return stable
    aliases = Alias.objects.filter(club=club, kind="stable").values_list("subject_id", "text")
    former = Stable.objects.filter(pk__in=[pk for pk, text in aliases if spelling(text) == spelling(name)])
    return former[0] if len(former) == 1 else None
