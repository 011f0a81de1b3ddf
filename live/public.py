"""The one public view of a game. Pages, sockets, the API and chat all show this and nothing else.

An unpublished seed, secret figures, tokens and riders' pending choices stop here.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Any, NamedTuple

from dice.asks import Pick
from dice.rules import AnySetup
from dice.sealed import commitment, figures_commitment
from live import odds
from live.access import secret_salt
from live.models import Event, Game
from live.odds import Odds
from live.state import Correction, Moment, Prompt
from live.systems import System
from live.table import Table


class Runner(NamedTuple):
    post: int
    name: str
    look: Mapping[str, Any]


@dataclass(frozen=True, kw_only=True)
class View:
    id: str
    version: int
    edition: int
    system: System
    title: str
    status: str
    """`gate`, `running`, `finished` or `abandoned`."""
    setup: AnySetup
    runners: Sequence[Runner]
    standing: Any
    """As of the last whole round."""
    shown: Any
    """The standing on screen, which takes in the part of a round."""
    before: Any
    line: str
    aside: str
    begun: bool
    awaiting: Sequence[Prompt]
    due_at: datetime | None
    undos: int
    corrections: int
    seal: str | None
    seed: str | None
    secret: bool
    """Some figures are still the host's alone."""
    secret_seal: str | None
    secret_salt: str | None
    pace: int | None
    sequel_id: str | None
    club_id: int | None
    void_reason: str
    forecasts: Mapping[str, Odds] | None = None
    """The game's stored simulations, where they have been read in one go."""

    @cached_property
    def odds(self) -> Odds | None:
        if self.status == "abandoned":
            return None
        return odds.find(self.id, self.edition, self.system, self.setup, self.standing, self.forecasts)

    @property
    def odds_key(self) -> str:
        return odds.key_of(self.system, self.edition, self.standing)

    @property
    def odds_awaited(self) -> bool:
        return not (self.over or self.secret or self.odds)

    def chance(self, post: int) -> str:
        return "" if self.over else odds.shown(self.odds, post)

    @property
    def over(self) -> bool:
        return self.status in ("finished", "abandoned")

    @cached_property
    def url(self) -> str:
        return Game(id=self.id, key="").get_absolute_url()

    @property
    def socket(self) -> str:
        return f"/ws/{self.id}/page/"

    @property
    def awaited(self) -> list[Runner]:
        return [self.runners[post - 1] for post in dict.fromkeys(prompt.post for prompt in self.awaiting)]

    def round_name(self, number: int) -> str:
        return self.system.rules.round_name(self.setup, number)


def view_of(source: Game | Table) -> View:
    table = source if isinstance(source, Table) else Table(source)
    game, setup, load = table.game, table.public_setup, table.rules.load
    begun, secret = table.open.begun, bool(table.rules.secrets) and not game.revealed
    salt = secret_salt(game) if table.rules.secrets else None
    return View(
        id=game.id,
        version=game.version,
        edition=game.edition,
        system=table.system,
        title=game.title or (table.system.title(setup) if table.system.title else table.rules.name),
        status=str(game.status) if game.over else "running" if game.started_at else "gate",
        setup=setup,
        runners=[Runner(post, setup.name(post), look) for post, look in enumerate(game.looks, 1)],
        standing=table.standing,
        shown=load(table.open.standing) if begun else table.standing,
        before=table.standing if begun else table.moment.before and load(table.moment.before),
        line=table.moment.line,
        aside=game.aside,
        begun=begun,
        awaiting=table.open.open_choices if game.seed else table.open.waiting,
        due_at=game.due_at,
        undos=game.undos,
        corrections=game.corrections,
        seal=commitment(game.seed) if game.seed else None,
        seed=game.seed if game.seed and game.over else None,
        secret=secret,
        secret_seal=figures_commitment(salt, table.rules.secret_figures(table.setup)) if salt else None,
        secret_salt=None if secret else salt,
        pace=None if game.over else game.pace,
        sequel_id=game.sequel_id,
        club_id=game.club_id,
        void_reason=game.void_reason,
    )


def state(view: View) -> dict[str, Any]:
    """The view as the API and the bots' socket give it."""
    return {
        "id": view.id,
        "version": view.version,
        "system": view.system.rules.key,
        "title": view.title,
        "status": view.status,
        "round": view.standing.round,
        "finished": view.standing.finished,
        "scores": None,
        "positions": None,
        **view.system.rules.summary(view.standing),
        "chances": view.odds and list(view.odds.chances),
        "chances_margin": view.odds and view.odds.margin,
        "awaiting": [
            prompt.model_dump(mode="json", exclude={"slot"}, exclude_defaults=True)
            for prompt in view.awaiting
        ],
        "line": view.line,
        "aside": view.aside,
        "options": view.setup.options.model_dump(mode="json"),
        "entries": [entry.model_dump(mode="json", exclude_none=True) for entry in view.setup.entries],
        "dice": "sealed" if view.seal else "typed",
        "seal": view.seal and {"sha256": view.seal, "seed": view.seed},
        "secret_seal": view.secret_seal and {"sha256": view.secret_seal, "salt": view.secret_salt},
        "round_seconds": view.pace,
        "undos": view.undos,
        "corrections": view.corrections,
        "void": view.void_reason or None,
        "url": view.url,
        "socket": view.socket,
        "json_socket": f"/ws/{view.id}/json/",
    }


class Step(NamedTuple):
    """A line of the log, which holds only what has been settled in the open."""

    kind: str
    round: int
    post: int | None
    dice: Sequence[tuple[str, int, int]]
    choices: Sequence[tuple[str, Pick]]
    standing: Any
    line: str
    undone: bool
    at: datetime
    text: str
    correction: Correction | None


def history(view: View) -> list[Step]:
    """The log up to this view's version."""
    steps = []
    for event in Event.objects.filter(game_id=view.id, version__lte=view.version):
        moment = event.moment and Moment.model_validate(event.moment)
        standing, line = (view.system.rules.load(moment.standing), moment.line) if moment else (None, "")
        steps.append(
            Step(
                event.kind,
                event.round,
                event.post,
                event.dice,
                event.choices,
                standing,
                line,
                event.undone,
                event.at,
                event.text,
                event.correction and Correction.model_validate(event.correction),
            )
        )
    return steps
