"""The host's view of typed dice: how text will be read, and the dice that can be corrected."""

from collections.abc import Iterable
from itertools import groupby
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from clubs.access import Actor
from clubs.pages import needs_no_receipt, whole_number
from dice.errors import Refused
from dice.paste.placing import MOST_UNKNOWN_SPEAKERS, UnknownSpeakers
from dice.runner import whose
from live import access
from live.engine.public import view_of
from live.engine.state import Correction, OpenRound
from live.engine.systems import AnyPublicGame
from live.models import Event, Game
from live.services import play
from live.services.corrections import Thrown


def can_correct(view: AnyPublicGame) -> bool:
    return not (view.sealed or view.void_reason or view.status == "abandoned")


def by_round(view: AnyPublicGame, dice: Iterable[Thrown]) -> list[dict[str, Any]]:
    """Each round's name, and its dice gathered by runner."""
    described = [(*whose(slot), slot, faces, face) for slot, faces, face in dice]
    return [
        {
            "name": view.round_name(number),
            "runners": [
                (view.runners[post - 1], [die[2:] for die in own])
                for post, own in groupby(sorted(of_round, key=lambda die: die[1]), lambda die: die[1])
            ],
        }
        for number, of_round in groupby(described, lambda die: die[0])
    ]


def of_game(game: Game, view: AnyPublicGame, *, post: int | None = None) -> list[dict[str, Any]]:
    """Latest round first."""
    rounds = game.log.filter(kind=Event.ROUND, undone=False).values_list("dice", flat=True)
    dice = [die for thrown in [*rounds, OpenRound.model_validate(game.open_round).typed] for die in thrown]
    return by_round(view, (die for die in dice if post in (None, whose(die[0])[1])))[::-1]


def latest(game: Game, view: AnyPublicGame, open_round: OpenRound) -> dict[str, Any]:
    """For the panel: the newest dice, and the last correction for as long as the host has use for it."""
    if not can_correct(view):
        return {}
    standing = game.log.filter(undone=False).reverse()
    dice = open_round.typed or standing.filter(kind=Event.ROUND).values_list("dice", flat=True).first()
    context: dict[str, Any] = {
        "typed_rounds": by_round(view, dice or []),
        "remembered": list(game.speakers.values()),
    }
    if game.corrections and (line := standing.filter(kind=Event.CORRECTION).first()):
        made = Correction.model_validate(line.correction)
        if line.version == game.version or (
            made.dropped and not view.over and view.standing.round <= made.reached
        ):
            context["correction"] = told(view, made)
    return context


def told(view: AnyPublicGame, made: Correction) -> dict[str, Any]:
    number, post, purpose = whose(made.slot)
    return {
        "made": made,
        "round": view.round_name(number),
        "name": view.setup.name(post),
        "purpose": purpose,
        "rounds": by_round(view, made.dice),
        "choices": [(view.setup.name(whose(slot)[1]), whose(slot)[2], pick) for slot, pick in made.choices],
        "events": [(view.setup.name(post), kind) for kind, post in made.events],
    }


def answers(request: HttpRequest) -> dict[str, int | str]:
    """Whom the host has said that each unknown speaker rolls for."""
    pairs = zip(request.POST.getlist("speaker"), request.POST.getlist("rolls_for"), strict=False)
    return {
        name[:80]: whole_number(answer) or answer
        for name, answer in list(pairs)[:MOST_UNKNOWN_SPEAKERS]
        if answer
    }


def asked_about(request: HttpRequest, refusal: Refused | None) -> list[tuple[str, int | str]]:
    """Each speaker that the form asks about, with the answer so far."""
    given = answers(request)
    new = refusal.names if isinstance(refusal, UnknownSpeakers) else ()
    earlier = [name for name in request.POST.getlist("speaker") if name in given or name in new]
    return [(name, given.get(name, "")) for name in dict.fromkeys([*earlier, *new])]


@needs_no_receipt
@require_POST
def preview(request: HttpRequest, game_id: str) -> HttpResponse:
    """How the typed text would be read, found by playing it and keeping nothing."""
    game, actor = get_object_or_404(Game, pk=game_id), Actor.of(request)
    view = view_of(game)
    access.require_lead(game, actor, rider_leads=view.system.rider_leads)
    context: dict[str, Any] = {"view": view}
    refusal, read = None, []
    if text := request.POST.get("dice", "").strip():
        version = whole_number(request.POST.get("version"), game.version)
        try:
            read = play.preview(game=game, actor=actor, version=version, dice=text, speakers=answers(request))
        except Refused as error:
            refusal = error
        context["speakers"] = asked_about(request, refusal)
    filled = {slot for slot, _, _ in read}
    context |= {
        "refusal": refusal,
        "read": [
            (view.runners[whose(slot)[1] - 1], whose(slot)[2], faces, face) for slot, faces, face in read
        ],
        "wanted": [
            (view.runners[prompt.post - 1], prompt)
            for prompt in view.awaiting
            if prompt.faces and prompt.slot not in filled
        ],
    }
    return render(request, "live/typed_dice.html#reading", context)


@require_safe
@never_cache
def earlier(request: HttpRequest, game_id: str) -> HttpResponse:
    access.require_host(game := get_object_or_404(Game, pk=game_id), Actor.of(request))
    view = view_of(game)
    rounds = of_game(game, view)[1:] if can_correct(view) else []
    return render(request, "live/typed_dice.html#rounds", {"typed_rounds": rounds})
