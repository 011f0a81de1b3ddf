from typing import Any

from django import forms
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST, require_safe

from clubs.links import link_to
from clubs.models import Club, Role
from clubs.pages import ClubRequest, club_page, form_page, sent
from live.chat import bulletins, hooks, markup
from live.chat.models import Message, Webhook
from live.models import Game
from live.public import view_of

LATEST = 10


class SecretInput(forms.TextInput):
    """Never filled in again. A password field would have the browser offer to keep it as the site's password."""

    def format_value(self, value: Any) -> None:
        return None


class WebhookForm(forms.Form):
    address = forms.CharField(
        label="Webhook address",
        help_text="Whoever has it can post in the channel, so it is not shown again.",
        widget=SecretInput(
            {
                "autocomplete": "off",
                "spellcheck": "false",
                "inputmode": "url",
                "placeholder": "https://discord.com/api/webhooks/…",
            }
        ),
    )


@require_safe
@never_cache
def copy_round(request: HttpRequest, game_id: str, style: str) -> HttpResponse:
    if style not in markup.COPIES:
        raise Http404
    view = view_of(get_object_or_404(Game, pk=game_id))
    link = link_to(request, view.url)
    text = markup.COPIES[style](bulletins.current(view), "" if link.only_here else link.url)
    return HttpResponse(text, content_type="text/plain; charset=utf-8")


@sensitive_post_parameters("address")
@never_cache
@club_page(Role.STEWARD)
def webhook(request: ClubRequest) -> HttpResponse:
    form = WebhookForm(**sent(request))

    def save() -> HttpResponse:
        hooks.connect(by=request.user, club=request.club, address=form.cleaned_data["address"])
        return redirect("discord", request.club.slug)

    return form_page(request, form, save, "live/chat/discord.html", **_deliveries(request.club))


@require_POST
@club_page(Role.STEWARD)
def send_test(request: ClubRequest) -> HttpResponse:
    hooks.send_test(by=request.user, club=request.club)
    return redirect("discord", request.club.slug)


@require_POST
@club_page(Role.STEWARD)
def remove(request: ClubRequest) -> HttpResponse:
    hooks.remove(by=request.user, club=request.club)
    messages.success(request, "The webhook is removed, and nothing more will be sent.")
    return redirect("discord", request.club.slug)


def _deliveries(club: Club) -> dict[str, Any]:
    hook = Webhook.objects.defer("token").filter(club=club).first()
    if hook is None:
        return {}
    rows = club.outbox.defer("text").reverse()
    latest = list(rows[:LATEST])
    failed = rows.filter(state=Message.State.FAILED).exclude(pk__in=[row.pk for row in latest])
    return {
        "hook": hook,
        "waiting": rows.filter(state=Message.State.WAITING).count(),
        "latest": latest,
        "failed": failed[:LATEST],
    }
