"""Looking back over a game: its replay, and how the odds swung."""

from dataclasses import replace
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.safestring import mark_safe
from django.views.decorators.http import require_safe

from live import frames, odds
from live.models import Game
from live.public import View, history, view_of

WIDTH, HEIGHT, LEFT, RIGHT, EDGE = 520, 200, 40, 24, 12


def retrospect(view: View) -> list[View]:
    """The game as it looked at the start, and after each round and event that stands."""
    start = view.system.rules.start(view.setup)
    quiet: dict[str, Any] = {
        "begun": False,
        "awaiting": (),
        "due_at": None,
        "pace": None,
        "sequel_id": None,
        "aside": "",
    }
    views = [
        replace(
            view,
            status="gate",
            standing=start,
            shown=start,
            before=None,
            line="",
            forecasts=odds.stored(view.id),
            **quiet,
        )
    ]
    # A correction logs the rounds after it again, and what the host said stays with its round.
    for step in sorted(history(view), key=lambda step: (step.round, bool(step.text))):
        if step.text:
            views[-1] = replace(views[-1], aside=f"{views[-1].aside} {step.text}".lstrip())
        elif step.standing and not step.undone:
            status = "finished" if step.standing.finished else "running"
            views.append(
                replace(
                    views[-1],
                    status=status,
                    standing=step.standing,
                    shown=step.standing,
                    before=views[-1].standing,
                    line=step.line,
                    aside="",
                )
            )
    return [*views, replace(views[-1], status=view.status)] if view.status == "abandoned" else views


@require_safe
def replay(request: HttpRequest, game_id: str) -> HttpResponse:
    view = view_of(get_object_or_404(Game, pk=game_id))
    views = retrospect(view)
    boards = [mark_safe(frames.board_html(past)) for past in views]
    return render(
        request, "live/replay.html", {"view": view, "boards": boards, **view.system.stage(views[0])}
    )


@require_safe
def swings(request: HttpRequest, game_id: str) -> HttpResponse:
    view = view_of(get_object_or_404(Game, pk=game_id))
    views = retrospect(view)
    step = (WIDTH - LEFT - RIGHT) / max(len(views) - 1, 1)
    known = [(round(LEFT + at * step, 1), past.odds) for at, past in enumerate(views) if past.odds]
    top = next(top for top in (0.25, 0.5, 1) if all(max(found.chances) <= top for _, found in known))

    def height(chance: float) -> float:
        return round(EDGE + (HEIGHT - 2 * EDGE) * (1 - chance / top), 1)

    lines = [
        {
            "runner": runner,
            "points": " ".join(f"{x},{height(found.chances[runner.post - 1])}" for x, found in known),
            "end": (known[-1][0], height(known[-1][1].chances[runner.post - 1])),
            "words": ", ".join(odds.shown(found, runner.post) for _, found in known),
        }
        for runner in (view.runners if known else ())
    ]
    context = {
        "lines": sorted(lines, key=lambda line: line["end"], reverse=True),  # type: ignore[arg-type, return-value]
        "ticks": [(height(top * part), f"{top * part:.0%}") for part in (0, 0.5, 1)],
        "margin": round(100 * max((found.margin for _, found in known), default=0)),
    }
    return render(request, "live/swings.html", context)
