"""Short ways to play a game in a test: by record with no database, or live through the services."""

from clubs.access import Actor
from dice.record import replay
from live import access
from live.engine import systems
from live.engine.public import state, view_of
from live.services import games, play


def named(count, **figures):
    return [{"name": f"Runner {post}", **figures} for post in range(1, count + 1)]


def played(system, entries, dice, *, options=None, **more):
    """The standing that a record leads to."""
    record = {
        "format": 1,
        "system": system,
        "options": options or {},
        "entries": entries,
        "dice": dice,
        **more,
    }
    return replay(record, systems.rulebook()).standing


class Hosted:
    """A game, and a host who has always seen its latest version."""

    def __init__(self, game, actor=None):
        self.game = game
        self.actor = actor or Actor(tokens=[access.host_token(game)])

    @classmethod
    def new(cls, system="race-day", entries=None, *, options=None, sealed=True, seed=None):
        game = games.create(system=system, options=options or {}, entries=entries or named(3), sealed=sealed)
        if seed:
            game.seed = seed
            game.save()
        return cls(game)

    def do(self, service, **arguments):
        self.game.refresh_from_db()
        self.game = service(game_id=self.game.id, actor=self.actor, version=self.game.version, **arguments)
        return self

    def advance(self, *dice, **arguments):
        return self.do(play.advance, dice=dice, **arguments)

    def undo(self):
        return self.do(play.undo)

    def pull_up(self, post):
        return self.do(play.intervene, kind="pull-up", post=post)

    def finish(self):
        while not self.game.over:
            self.advance()
        return self

    def rider(self, post):
        return Actor(tokens=[access.rider_tokens(self.game)[post - 1]])

    @property
    def view(self):
        self.game.refresh_from_db()
        return view_of(self.game)

    @property
    def state(self):
        return state(self.view)
