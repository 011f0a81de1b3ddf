"""A steward disqualifies a runner or places it lower, and may take that back. `results.rewrite` follows."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.shortcuts import get_object_or_404
from django.utils import timezone

from clubs.access import Actor, require
from clubs.models import Role
from dice.errors import Refused
from live.engine import events
from live.engine.changes import changing
from live.engine.session import GameSession
from live.models import Game
from live.services import rooms
from races.models import Amendment, Race


def require_result(race: Race, game: Game | None = None) -> str:
    game = game or race.game
    if game is None or game.status != Game.Status.FINISHED or game.void_reason:
        raise Refused(f"{race} has no result to amend.")
    return game.id


@contextmanager
def _amending(actor: Actor, race: Race) -> Iterator[GameSession]:
    require(actor, race.club_id, Role.STEWARD)
    with changing(require_result(race)) as session:
        require_result(race, session.game)
        yield session
        rooms.changed(session.game.room_id)


def amend(*, actor: Actor, race: Race, post: int, behind: int | None, reason: str) -> Amendment:
    """Place the runner from `post` behind the one from `behind`, or with None disqualify it."""
    with _amending(actor, race) as session:
        game = session.game
        positions = dict(enumerate(Amendment.objects.positions(game.id, session.standing.positions), 1))
        if not (own := positions.get(post)):
            raise Refused("That runner has no finishing position to lose.", field="post")
        if behind is not None and (behind == post or (positions.get(behind) or 0) < own):
            name = session.setup.name(post)
            raise Refused(
                f"Choose another runner, which finished behind {name} or tied with it.", field="behind"
            )
        if not reason.strip():
            raise Refused("Give the reason, which will be on show.", field="reason")
        made = Amendment(game=game, post=post, behind=behind, reason=reason.strip())
        made.full_clean()
        made.save()
        session.announce(events.Amended(game, session.standing, f"{made}: {made.reason}"))
    return made


def take_back(*, actor: Actor, race: Race, amendment_id: int) -> None:
    with _amending(actor, race) as session:
        made = get_object_or_404(session.game.amendments, pk=amendment_id)
        if made.taken_back_at:
            raise Refused("That has been taken back already.")
        made.taken_back_at = timezone.now()
        made.save(update_fields=["taken_back_at"])
        session.announce(events.Amended(session.game, session.standing, f"This no longer holds: {made}."))
