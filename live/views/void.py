"""The page on which a steward voids a finished game of any system."""

from typing import Any

from django import forms
from django.http import HttpResponse

from clubs.pages import ClubRequest, form_page, sent
from live import play
from live.access import Actor


class VoidForm(forms.Form):
    reason = forms.CharField(max_length=300, help_text="It stays on show with the result.")


def void_page(request: ClubRequest, game_id: str, *, title: str, effect: str, back_to: Any) -> HttpResponse:
    form = VoidForm(**sent(request))

    def save() -> Any:
        play.void(game_id=game_id, actor=Actor.of(request), reason=form.cleaned_data["reason"])
        return back_to

    intro = f"{effect} This is final."
    return form_page(request, form, save, title=f"Void {title}", intro=intro, button="Void the result")
