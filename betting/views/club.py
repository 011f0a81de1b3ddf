"""A club's leaderboard, and its steward's grants and resets."""

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.views.decorators.http import require_safe

from betting import selectors
from betting.forms import AdjustForm
from betting.models import Account
from betting.services import accounts
from clubs.models import Role
from clubs.pages import PAGE_SIZE, ClubRequest, club_page, form_page, page_of, sent, whole_number


@require_safe
@club_page()
def bettors(request: ClubRequest) -> HttpResponse:
    seasons = request.club.seasons.all()
    season = (
        get_object_or_404(seasons, pk=whole_number(request.GET["season"]))
        if "season" in request.GET
        else seasons.last()
    )
    context: dict[str, object] = {"seasons": seasons, "season": season}
    if season:
        context |= {
            "page": page_of(request, selectors.leaders(Account.objects.filter(season=season))),
            "by_stewards": selectors.stewards_lines(season)[: 4 * PAGE_SIZE],
        }
    return render(request, "betting/bettors.html", context)


@club_page(Role.STEWARD)
def adjust(request: ClubRequest) -> HttpResponse:
    form = AdjustForm(request.club, **sent(request))

    def save() -> str:
        typed = form.cleaned_data
        amount = None if "reset" in request.POST else typed["amount"]
        accounts.adjust(actor=request.actor, membership=typed["membership"], amount=amount, why=typed["why"])
        return reverse("bettors", args=[request.club.slug])

    return form_page(request, form, save, "betting/adjust.html")
