"""A race with betting, and guests who bet on it."""

from itertools import count

from betting import selectors
from betting.services import bets, opening
from clubs.access import Actor
from live.services import players
from tests.support.games import Hosted, named

_keys = count()


def with_betting(race=None, **arguments):
    race = race or Hosted.new(**{"entries": named(4), "sealed": False} | arguments)
    opening.switch(room_id=race.game.room_id, actor=race.actor, on=True)
    race.game.refresh_from_db()
    return race


def guest(race, name=None):
    player = players.join(room_id=race.game.room_id, actor=Actor(), name=name or f"Guest {next(_keys)}")
    return Actor(tokens=[player.token])


def bet(race, actor, post=1, stake=100, kind="win", **more):
    return bets.place(
        game_id=race.game.id,
        actor=actor,
        kind=kind,
        post=post,
        stake=stake,
        **{"key": str(next(_keys))} | more,
    )


def balance(race, actor):
    account = selectors.account_of(race.game.room, actor)
    return account.balance if account else 1000


def finish(race, *last):
    """A typed Race Day that is level until these last dice."""
    for _ in range(5 - race.view.standing.round):
        race.advance(*[1] * len(last))
    return race.advance(*last)
