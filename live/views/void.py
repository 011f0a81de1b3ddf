"""The page on which a steward voids a finished game of any system."""

from typing import Any

from django.http import HttpResponse

from clubs.access import Actor
from clubs.pages import ClubRequest, form_page, sent
from live.forms import VoidForm
from live.services import games


def void_page(request: ClubRequest, game_id: str, *, title: str, effect: str, back_to: Any) -> HttpResponse:
    form = VoidForm(**sent(request))

    def save() -> Any:
        games.void(game_id=game_id, actor=Actor.of(request), reason=form.cleaned_data["reason"])
        return back_to

    intro = f"{effect} This is final."
    return form_page(request, form, save, title=f"Void {title}", intro=intro, button="Void the result")
