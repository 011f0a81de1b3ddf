"""Looking back over a game: its replay, and how the odds swung."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.safestring import mark_safe
from django.views.decorators.http import require_safe

from live.engine.public import view_of
from live.models import Game
from live.odds import chances
from live.realtime import frames
from live.selectors.history import past_views

WIDTH, HEIGHT, LEFT, RIGHT, EDGE = 520, 200, 40, 24, 12


@require_safe
def replay(request: HttpRequest, game_id: str) -> HttpResponse:
    view = view_of(game := get_object_or_404(Game.objects.select_related("room"), pk=game_id))
    views = past_views(view)
    boards = [mark_safe(frames.board_html(past)) for past in views]
    return render(
        request,
        "live/replay.html",
        {"view": view, "boards": boards, "scenery": game.room.scenery, **view.system.stage(views[0])},
    )


@require_safe
def swings(request: HttpRequest, game_id: str) -> HttpResponse:
    view = view_of(get_object_or_404(Game, pk=game_id))
    views = past_views(view)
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
            "words": ", ".join(chances.shown(found, runner.post) for _, found in known),
        }
        for runner in (view.runners if known else ())
    ]
    context = {
        "lines": sorted(lines, key=lambda line: line["end"], reverse=True),  # type: ignore[arg-type, return-value]
        "ticks": [(height(top * part), f"{top * part:.0%}") for part in (0, 0.5, 1)],
        "margin": round(100 * max((found.margin for _, found in known), default=0)),
    }
    return render(request, "live/swings.html", context)
