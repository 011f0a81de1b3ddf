"""How a club presents itself: its crest and its description."""

from typing import IO

from django.db import transaction

from clubs.access import Actor, lock, require
from clubs.models import Club, Role
from stables import pictures
from stables.models import Crest, Picture


def present_club(
    *, actor: Actor, club: Club, description: str, upload: IO[bytes] | None = None, no_crest: bool = False
) -> Club:
    """With no upload the crest stays as it is, unless `no_crest` takes it away."""
    require(actor, club.pk, Role.STEWARD)
    webp = pictures.shrink(upload) if upload else None
    with transaction.atomic():
        club = lock(club.pk)
        club.description = description
        club.save(update_fields=["description"])
        if webp or no_crest:
            Picture.objects.filter(pk__in=Crest.objects.filter(club=club).values("picture")).delete()
        if webp:
            Crest.objects.create(club=club, picture=Picture.objects.create(webp=webp))
    return club
