"""The working behind a game: each runner's arithmetic, every die, and the record."""

from typing import Any

from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, render
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_safe

from clubs.access import Actor
from dice.runner import whose
from dice.sealed import commitment, sealed_die
from live.access import is_host
from live.engine.public import view_of
from live.engine.systems import AnyPublicGame
from live.models import Event, Game
from live.selectors.history import history, record_of
from live.views import typed_dice


@require_safe
def workings(request: HttpRequest, game_id: str, post: int) -> HttpResponse:
    view = view_of(game := get_object_or_404(Game, pk=game_id))
    if not 1 <= post <= len(view.runners):
        raise Http404
    standings = [step.standing for step in history(view) if step.kind == Event.ROUND and not step.undone]
    numbered = enumerate(
        [*standings, view.shown] if view.begun and view.shown != view.standing else standings, 1
    )
    rounds = [
        (view.round_name(number), view.system.workings(view.setup, standing, post))
        for number, standing in numbered
    ]
    context: dict[str, Any] = {
        "runner": view.runners[post - 1],
        "rounds": [row for row in reversed(rounds) if row[1]],
    }
    if typed_dice.can_correct(view) and is_host(game, Actor.of(request)):
        context["typed_rounds"] = typed_dice.of_game(game, view, post=post)
    return render(request, "live/workings.html", context)


@require_safe
def check_dice(request: HttpRequest, game_id: str) -> HttpResponse:
    view = view_of(game := get_object_or_404(Game, pk=game_id))
    host = view.secret and is_host(game, Actor.of(request))
    steps = []
    thrown = wrong = 0
    for step in history(view):
        dice = [
            (slot, faces, face, view.seed and sealed_die(view.seed, slot, faces))
            for slot, faces, face in step.dice
        ]
        thrown += len(dice)
        wrong += sum(due is not None and due != face for _, _, face, due in dice)
        steps.append(
            {
                "step": step,
                "name": view.round_name(step.round + (step.kind == Event.PART) or 1),
                "runner": step.done and view.runners[step.done.post - 1],
                "correction": step.correction and typed_dice.told(view, step.correction),
                "dice": [(*_whose(view, slot), slot, *rest) for slot, *rest in dice],
                "choices": [(*_whose(view, slot), pick) for slot, pick in step.choices],
            }
        )
    intact = view.seed and commitment(view.seed) == view.seal and not wrong
    return render(
        request,
        "live/dice.html",
        {"view": view, "steps": steps, "thrown": thrown, "intact": intact, "host": host},
    )


@require_safe
def download_record(request: HttpRequest, game_id: str) -> HttpResponse:
    record = record_of(game=get_object_or_404(Game, pk=game_id), actor=Actor.of(request))
    attachment = content_disposition_header(True, f"{record['system']}-{game_id}.json") or ""
    return JsonResponse(
        record, json_dumps_params={"ensure_ascii": False}, headers={"Content-Disposition": attachment}
    )


def _whose(view: AnyPublicGame, slot: str) -> tuple[str, str]:
    _, post, purpose = whose(slot)
    return view.setup.name(post), purpose
