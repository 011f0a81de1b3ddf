"""The pages that gather from every app: the front page, an owner's home and a club's."""

from typing import Any, cast

from django.contrib.auth.decorators import login_required
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from busting.selectors import live_rides
from clubs.access import Actor
from clubs.models import Club, Role, User
from clubs.pages import ClubRequest, club_page, form_page, sent
from clubs.services import clubs
from homestretch.forms import ClubForm
from races.forms.quick import QuickRaceForm
from races.selectors import cards
from races.views.quick import front_page
from stables import access, tallies
from stables.models import Horse, HorseOrRider, Result, Rider, Stable
from stables.selectors import records
from stables.services import seasons

FEW = 8


@require_safe
def front(request: HttpRequest) -> HttpResponse:
    return front_page(request, QuickRaceForm())


def _offers(stables: QuerySet[Stable]) -> list[HorseOrRider]:
    """The horses and riders that are on offer to these stables."""
    offered = (model.objects.filter(offered_to__in=stables.values("pk")) for model in (Horse, Rider))
    return [one for some in offered for one in some.select_related("club", "stable", "offered_to")[:FEW]]


@require_safe
@login_required
def home(request: HttpRequest) -> HttpResponse:
    user = cast(User, request.user)
    mine = Q(club__memberships__user=user)
    hosted = Q(club__in=user.memberships.filter(role__gte=Role.HOST).values("club"))
    stables = list(Stable.objects.filter(mine, owner=user).select_related("club").order_by("name_key")[:FEW])
    lines = Result.objects.shown().select_related("club", "horse", "stable")
    # One short, indexed read for each stable, joined in the database.
    latest = Q(pk__in=[])
    for stable in stables:
        latest |= Q(pk__in=Result.objects.shown().filter(stable=stable).values("pk")[:FEW])
    context = {
        "memberships": user.memberships.select_related("club").order_by("club__name"),
        "stables": records.with_records(stables),
        "live": cards.live(mine)[:FEW],
        "live_rides": live_rides(mine)[:FEW],
        "entries": cards.entered_by(user)[:50],
        "cards": cards.upcoming(mine)[:FEW],
        "results": lines.filter(latest)[:FEW],
        "offers": _offers(Stable.objects.filter(Q(mine, owner=user) | Q(hosted, owner=None))),
    }
    return render(request, "clubs/home.html", context)


@require_safe
@club_page()
def club_home(request: ClubRequest) -> HttpResponse:
    club, here = request.club, Q(club=request.club)
    season = club.seasons.last()
    scope = tallies.scope(season.pk if season else None)
    leaders = list(records.ranking(club, "horse", scope, order="wins", rising=False, words="")[:5])
    if all_time := not leaders:  # Such as a club that has only just brought its old results.
        scope = tallies.scope()
        leaders = list(records.ranking(club, "horse", scope, order="wins", rising=False, words="")[:5])
    horses = records.subjects(club, "horse")
    context = {
        "season": season,
        "all_time": all_time,
        "offers": _offers(
            access.kept_by(request.actor, club.pk).filter(Q(owner=None) | Q(owner=request.user.pk))
        )
        if request.role
        else [],
        "live": cards.live(here)[:FEW],
        "live_rides": live_rides(here)[:FEW],
        "cards": cards.upcoming(here)[:FEW],
        "last_card": club.cards.order_by("-post_time").first(),
        "finished": cards.with_winners(cards.finished(club)[:FEW]),
        "leaders": records.with_records(records.in_order("horse", leaders), scope),
        "stables": records.with_records(records.subjects(club, "stable").filter(owner=request.user)[:FEW])
        if request.role
        else [],
        "unapproved": club.batches.filter(state="done", approved=False)
        .defer("preview", "changes")
        .select_related("club", "stable")[:FEW]
        if request.role >= Role.HOST
        else [],
        "asking": horses.filter(asked_bonus__isnull=False)[:25] if request.role >= Role.HOST else [],
    }
    return render(request, "clubs/club.html", context)


@login_required
def found_club(request: HttpRequest) -> HttpResponse:
    form = ClubForm(**sent(request))
    return form_page(
        request,
        form,
        lambda: clubs.found_club(actor=Actor.of(request), **form.cleaned_data),
        title="Start a club",
        button="Start the club",
    )


@club_page(Role.STEWARD)
def club_settings(request: ClubRequest) -> HttpResponse:
    form = ClubForm(instance=Club.objects.get(pk=request.club.pk), **sent(request))

    def save() -> Any:
        return seasons.change_settings(actor=request.actor, club=request.club, **form.cleaned_data)

    return form_page(request, form, save, "clubs/settings.html", editing=True)
