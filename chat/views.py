from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST, require_safe

from chat import bulletins, markup
from chat.forms import WebhookForm
from chat.selectors import deliveries
from chat.services import webhooks
from clubs.links import link_to
from clubs.models import Role
from clubs.pages import ClubRequest, club_page, form_page, sent
from live.engine.public import view_of
from live.models import Game
from live.selectors.history import past_views


@require_safe
@never_cache
def copy(request: HttpRequest, game_id: str, style: str) -> HttpResponse:
    if style not in (*markup.COPIES, "markdown"):
        raise Http404
    view = view_of(get_object_or_404(Game, pk=game_id))
    url = "" if (link := link_to(request, view.url)).only_here else link.url
    if style == "markdown":
        text = markup.notes(view.title, bulletins.story(past_views(view)), url)
    else:
        text = markup.COPIES[style](bulletins.current(view), url)
    return HttpResponse(text, content_type="text/plain; charset=utf-8")


@sensitive_post_parameters("address")
@never_cache
@club_page(Role.STEWARD)
def webhook(request: ClubRequest) -> HttpResponse:
    form = WebhookForm(**sent(request))

    def save() -> HttpResponse:
        webhooks.connect(actor=request.actor, club=request.club, address=form.cleaned_data["address"])
        return redirect("discord", request.club.slug)

    return form_page(request, form, save, "chat/discord.html", **deliveries(request.club))


@require_POST
@club_page(Role.STEWARD)
def send_test(request: ClubRequest) -> HttpResponse:
    webhooks.send_test(actor=request.actor, club=request.club)
    return redirect("discord", request.club.slug)


@require_POST
@club_page(Role.STEWARD)
def remove(request: ClubRequest) -> HttpResponse:
    webhooks.remove(actor=request.actor, club=request.club)
    messages.success(request, "The webhook is removed, and nothing more will be sent.")
    return redirect("discord", request.club.slug)
