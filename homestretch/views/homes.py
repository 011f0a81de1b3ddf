"""The pages that gather from every app: the front page, an owner's home and a club's."""

from typing import Any, cast

from django.contrib.auth.decorators import login_required
from django.db.models import Exists, OuterRef, Q, QuerySet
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
from races.selectors import cards, homes
from races.views.quick import front_page
from stables import access, tallies
from stables.looks import look_for
from stables.models import Horse, HorseOrRider, Result, Rider, Stable
from stables.selectors import records
from stables.services import seasons

FEW = 8
WINNERS_SHOWN = 6


@require_safe
def front(request: HttpRequest) -> HttpResponse:
    return front_page(request, QuickRaceForm())


def _offers(stables: QuerySet[Stable]) -> list[HorseOrRider]:
    """The horses and riders that are on offer to these stables."""
    offered = (model.objects.filter(offered_to__in=stables.values("pk")) for model in (Horse, Rider))
    return [one for some in offered for one in some.select_related("club", "stable", "offered_to")[:FEW]]


def _own_stables(stables: QuerySet[Stable]) -> list[Any]:
    """The first few, each with `has_horse`."""
    horses = Horse.objects.filter(stable=OuterRef("pk"), ancestor=False)
    return list(stables.select_related("club").annotate(has_horse=Exists(horses)).order_by("name_key")[:FEW])


@require_safe
@login_required
def home(request: HttpRequest) -> HttpResponse:
    user = cast(User, request.user)
    mine = Q(club__memberships__user=user)
    hosted = Q(club__in=user.memberships.filter(role__gte=Role.HOST).values("club"))
    stables = _own_stables(Stable.objects.filter(mine, owner=user))
    has_stable = Exists(Stable.objects.filter(club=OuterRef("club"), owner=user))
    memberships = user.memberships.select_related("club__crest").annotate(has_stable=has_stable)
    lines = Result.objects.shown().select_related("club", "horse", "stable")
    # One short, indexed read for each stable, joined in the database.
    latest = Q(pk__in=[])
    for stable in stables:
        latest |= Q(pk__in=Result.objects.shown().filter(stable=stable).values("pk")[:FEW])
    entries, not_entered = list(cards.entered_by(user)[:50]), list(homes.not_entered(user)[:3])
    mentioned = {entry.race.card_id for entry in entries} | {card.pk for card in not_entered}
    context = {
        "memberships": (joined := list(memberships.order_by("club__name"))),
        "stableless": [membership.club for membership in joined if not membership.has_stable],
        "horseless": [stable for stable in stables if not stable.has_horse],
        "not_entered": not_entered,
        "stalled": homes.stalled(hosted)[:FEW],
        "stables": records.with_records(stables),
        "mascot": look_for(user.username),
        "live": cards.live(mine)[:FEW],
        "live_rides": live_rides(mine)[:FEW],
        "entries": entries,
        "cards": cards.upcoming(mine).exclude(pk__in=mentioned)[:FEW],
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
    horses, night = records.subjects(club, "horse"), homes.next_night(club)
    stables = (
        _own_stables(records.subjects(club, "stable").filter(owner=request.user)) if request.role else []
    )
    context = {
        "season": season,
        "all_time": all_time,
        "stalled": homes.stalled(here)[:FEW] if request.role >= Role.HOST else [],
        "offers": _offers(
            access.kept_by(request.actor, club.pk).filter(Q(owner=None) | Q(owner=request.user.pk))
        )
        if request.role
        else [],
        "live": cards.live(here)[:FEW],
        "live_rides": live_rides(here)[:FEW],
        "night": night,
        "mascot": look_for(club.name),
        "cards": cards.upcoming(here).exclude(pk=night.card.pk if night else 0)[:FEW],
        "last_card": club.cards.order_by("-post_time").first(),
        "finished": cards.with_winners(cards.finished(club)[:WINNERS_SHOWN]),
        "leaders": records.with_records(records.in_order("horse", leaders), scope),
        "stables": records.with_records(stables),
        "stableless": [club] if request.role and not stables else [],
        "horseless": [stable for stable in stables if not stable.has_horse],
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
