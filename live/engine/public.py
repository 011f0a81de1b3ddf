"""The one public view of a game. Pages, sockets, the API and chat all show this and nothing else.

An unpublished seed, secret figures, tokens and riders' pending choices stop here.
"""

from typing import Any

from dice.runner import whose
from dice.sealed import commitment, figures_commitment
from live.access import secret_salt
from live.engine.session import GameSession
from live.engine.state import Betting
from live.engine.systems import AnyPublicGame, PublicGame, Runner
from live.models import Game
from live.odds import queue


def view_of(source: Game | GameSession) -> AnyPublicGame:
    session = source if isinstance(source, GameSession) else GameSession(source)
    game, setup, load = session.game, session.public_setup, session.rules.load
    begun, secret = session.open.begun, bool(session.rules.secrets) and not game.revealed
    salt = secret_salt(game) if session.rules.secrets else None
    return PublicGame(
        id=game.id,
        version=game.version,
        edition=game.edition,
        room_id=game.room_id,
        sequence=game.sequence,
        system=session.system,
        title=game.title or session.system.title(setup),
        status=str(game.status) if game.over else "running" if game.started_at else "gate",
        setup=setup,
        runners=[Runner(post, setup.name(post), look) for post, look in enumerate(game.looks, 1)],
        standing=session.standing,
        shown=load(session.open.standing) if begun else session.standing,
        before=session.standing if begun else session.outcome.before and load(session.outcome.before),
        line=session.outcome.line,
        aside=game.aside,
        begun=begun,
        awaiting=session.awaited,
        landed=session.open.typed,
        landing=session.landing,
        defaulted=session.defaulted(session.open.choices) if begun else session.outcome.defaulted,
        everyone_rolls=game.everyone_rolls,
        due_at=game.due_at,
        undos=game.undos,
        corrections=game.corrections,
        sealed=bool(game.seed),
        seal=commitment(game.seed) if game.seed and not game.bets_open else None,
        bets_open=game.bets_open,
        betting=Betting.model_validate(game.betting) if game.betting else None,
        seed=game.seed if game.seed and game.over else None,
        secret=secret,
        secret_seal=figures_commitment(salt, session.rules.secret_figures(session.setup)) if salt else None,
        secret_salt=None if secret else salt,
        pace=None if game.over else game.pace,
        short=session.short,
        club_id=game.club_id,
        void_reason=game.void_reason,
    )


def state(view: AnyPublicGame, *, with_room: bool = False) -> dict[str, Any]:
    """The view as the API and the bots' socket give it. The caller knows whether its reader may see the room."""
    return {
        "id": view.id,
        "version": view.version,
        "room": view.room_id if with_room else None,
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
            prompt.model_dump(mode="json", exclude={"slot", "target"}, exclude_defaults=True)
            for prompt in view.awaiting
        ],
        "line": view.line,
        "aside": view.aside,
        "options": view.setup.options.model_dump(mode="json"),
        "entries": [entry.model_dump(mode="json", exclude_none=True) for entry in view.setup.entries],
        "everyone_rolls": view.everyone_rolls,
        "landed": [
            {"post": whose(slot)[1], "purpose": whose(slot)[2], "faces": faces, "face": face}
            for slot, faces, face in view.landed
        ],
        "rivals": [runner.post for runner in view.runners if runner.rival],
        "dice": "sealed" if view.sealed else "typed",
        "seal": view.seal and {"sha256": view.seal, "seed": view.seed},
        "secret_seal": view.secret_seal and {"sha256": view.secret_seal, "salt": view.secret_salt},
        "round_seconds": view.pace,
        "undos": view.undos,
        "corrections": view.corrections,
        "void": view.void_reason or None,
        **_betting(view),
        "url": view.url,
        "socket": view.socket,
        "json_socket": f"/ws/{view.id}/json/",
    }


def _betting(view: AnyPublicGame) -> dict[str, Any]:
    if not view.betting:
        return {}
    prices = view.betting.prices or dict.fromkeys(("win", "place", "show"), [None] * len(view.runners))
    in_coins = {kind: [price and price / 100 for price in offered] for kind, offered in prices.items()}
    return {"betting": "open" if view.bets_open else "closed", "prices": in_coins}


def ask_for_odds(view: AnyPublicGame) -> None:
    """For whoever sends a game to its watchers. Merely reading one queues nothing."""
    if view.odds_awaited:
        queue.add(view.id)
