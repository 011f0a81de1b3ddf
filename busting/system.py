"""Bronc busting as a game system."""

from collections.abc import Sequence
from typing import Any

from busting import call, selectors
from busting.models import Attempt as ClubAttempt
from busting.picture import describe, picture
from busting.rules.ride import RULES, TURNS, Attempt, Bronc, Options, Ride, Turn
from busting.selectors import secret_figures
from busting.services import rides
from dice.rules import Stored
from live.engine.state import Prompt
from live.engine.systems import CommentaryInput, Context, GameSystem, Picture, PublicGame
from live.models import Game
from live.odds.chances import per_cent
from stables.looks import look_for

type PublicRide = PublicGame[Options, Bronc, Ride]

STAKES = {
    "turn": "The die says what the horse does. The higher it is, the calmer the horse.",
    "wound place": "You are off! The die says where you are hurt.",
    "wound severity": "The die says how badly you are hurt. Lower is better.",
    "minutes out": "You are knocked out. The die says for how many minutes.",
}


def _open_figures(attempt: Attempt, now: Ride) -> dict[str, Any] | None:
    """The secret figures if the public setup has them, which it does only once they are revealed."""
    return secret_figures(attempt, now) if attempt.entries[0].strength else None


def _told(bronc: Bronc, turn: Turn, total: int | None) -> list[str]:
    carry = f", carry {turn.carried:+}" if turn.carried else ""
    lines = [f"{turn.die} (d20){carry}{'' if total is None else f', total {total}'}: {turn.move}"]
    if turn.check:
        lines.append(
            f"Riding {bronc.riding}, rolled {turn.check}: {'stays on' if turn.check <= bronc.riding else 'falls'}"
        )
    return lines


def _wound(now: Ride) -> list[str]:
    if not (wound := now.wound):
        return []
    out = f", knocked out for {wound.minutes} minutes" if wound.minutes else ""
    severity = f"{wound.severity} (rolled {wound.severity_die}, total {wound.total})"
    return [f"Wound: {wound.location} (rolled {wound.place_die}), {severity}{out}"]


class BroncBusting(GameSystem[Options, Bronc, Ride]):
    rules = RULES
    noun = "ride"
    templates = {
        "stage": "busting/corral.html",
        "board": "busting/board.html",
        "controls": "busting/controls.html",
    }
    seated = rider_leads = True
    player_name = "rider"

    def stage(self, view: PublicRide) -> Context:
        attempt = (
            ClubAttempt.objects.select_related("bronc__club").filter(game_id=view.id).first()
            if view.club_id
            else None
        )
        return {
            "bronc": view.setup.entries[0],
            "pose": call.pose(view.standing),
            "corral_of": attempt and attempt.bronc.club,
        }

    def board(self, view: PublicRide) -> Context:
        now = view.standing
        figures = _open_figures(view.setup, now)
        totals = figures["totals"] if figures else [None] * now.round
        return {
            "bronc": view.setup.entries[0],
            "ride": now,
            "pose": call.pose(now),
            "progress": f"turn {now.round} of {TURNS}" if now.round else "in the chute",
            "count": [number < now.round for number in range(TURNS)],
            "rows": list(zip(range(1, now.round + 1), now.turns, totals, strict=True))[::-1],
            "figures": figures,
        }

    def outcome_told(self, outcome: str) -> str:
        return f"horse {outcome}" if outcome in ("broken", "winded") else outcome

    def controls(self, game: Game, view: PublicRide, *, host: bool) -> Context:
        secrets = selectors.referee_figures(game) if host else None
        attempt = ClubAttempt.objects.filter(game=game).first() if game.club_id else None
        closed = bool(attempt and not attempt.is_open)
        return {
            "condition": selectors.condition_of_game(game),
            "secrets": secrets,
            "attempt": attempt,
            "again": None if view.standing.tamed or (closed and not host) else "Remount",
        }

    def looks(self, attempt: Attempt, chosen: Sequence[Stored]) -> list[dict[str, Any]]:
        silks = {part: colour for part, colour in chosen[0].items() if part not in ("shape", "coat")}
        return [look_for(attempt.entries[0].name) | silks]

    def call(self, given: CommentaryInput) -> tuple[str, dict[str, Any]]:
        return call.call(given)

    def report(self, attempt: Attempt, now: Ride) -> list[str]:
        (bronc,) = attempt.entries
        return [
            f"{bronc.rider} on {bronc.name}: {now.outcome or 'still on'} after turn {now.round}",
            *self.workings(attempt, now, 1),
        ]

    def describe(self, view: PublicRide) -> str:
        return describe(view)

    def picture(self, view: PublicRide) -> Picture:
        return picture(view)

    def title(self, attempt: Attempt) -> str:
        return f"{attempt.entries[0].rider} on {attempt.entries[0].name}"

    def workings(self, attempt: Attempt, now: Ride, post: int) -> list[str]:
        figures = _open_figures(attempt, now)
        return (
            [
                *_told(attempt.entries[0], now.turns[-1], figures["totals"][-1] if figures else None),
                *_wound(now),
            ]
            if now.turns
            else []
        )

    def stakes(self, view: PublicRide, prompt: Prompt) -> str:
        """Nothing here follows from the Strength."""
        if prompt.purpose == "Riding check":
            riding = view.setup.entries[0].riding
            return f"You are coming loose! You need {riding} or less ({per_cent(min(riding, 20) / 20)}), or you fall."
        return STAKES[prompt.purpose]

    def situation(self, view: PublicRide, post: int) -> str:
        now = view.standing
        if now.tamed:
            return "You have broken the horse!"
        if now.outcome:
            return f"You were thrown on turn {now.round}." if now.wound else "You got off."
        if view.begun:
            return f"This is turn {now.round + 1}."
        return (
            f"You have stayed on for {now.round} of {TURNS} turns." if now.round else "You are in the chute."
        )

    def exact_chances(self, attempt: Attempt, now: Ride) -> list[float] | None:
        return [figures["chance_now"]] if (figures := _open_figures(attempt, now)) else None

    def reveals(self, now: Ride) -> bool:
        return now.tamed

    def next_game(self, game: Game, *, host: bool) -> Game | None:
        return rides.remount(game, host)
