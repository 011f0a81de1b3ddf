"""The pages that gather from every app: the front page, an owner's home and a club's."""

from functools import cache
from typing import Any, cast
from zoneinfo import available_timezones

from django import forms
from django.contrib.auth.decorators import login_required
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from clubs import services
from clubs.models import Club, Role, User
from clubs.pages import ClubRequest, club_page, form_page, sent
from live import systems
from races.cards import selectors as racing
from races.forms.quick import QuickRaceForm
from races.views.quick import front_page
from stables import history, keeping, selectors, tallies
from stables.models import Horse, Resident, Result, Rider, Stable

FEW = 8


@require_safe
def front(request: HttpRequest) -> HttpResponse:
    return front_page(request, QuickRaceForm())


def _offers(stables: QuerySet[Stable]) -> list[Resident]:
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
        "stables": selectors.with_records(stables),
        "live": racing.live(mine)[:FEW],
        "entries": racing.entered_by(user)[:50],
        "cards": racing.upcoming(mine)[:FEW],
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
    leaders = list(selectors.ranking(club, "horse", scope, order="wins", rising=False, words="")[:5])
    if all_time := not leaders:  # Such as a club that has only just brought its old results.
        scope = tallies.scope()
        leaders = list(selectors.ranking(club, "horse", scope, order="wins", rising=False, words="")[:5])
    horses = selectors.subjects(club, "horse")
    context = {
        "season": season,
        "all_time": all_time,
        "offers": _offers(
            keeping.kept_by(request.user, club.pk).filter(Q(owner=None) | Q(owner=request.user.pk))
        )
        if request.role
        else [],
        "live": racing.live(here)[:FEW],
        "cards": racing.upcoming(here)[:FEW],
        "last_card": club.cards.order_by("-post_time").first(),
        "finished": racing.with_winners(racing.finished(club)[:FEW]),
        "leaders": selectors.with_records(selectors.in_order("horse", leaders), scope),
        "stables": selectors.with_records(selectors.subjects(club, "stable").filter(owner=request.user)[:FEW])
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


_known_zones = cache(available_timezones)  # Each call reads every zone's file.


def _zone_choices(present: str) -> list[tuple[str, str]]:
    places = {
        name for name in _known_zones() if name == "UTC" or ("/" in name and not name.startswith("Etc"))
    }
    return [(name, name.replace("_", " ")) for name in sorted({*places, present})]


class ClubForm(forms.ModelForm[Club]):
    systems = forms.MultipleChoiceField(
        label="What the club plays",
        widget=forms.CheckboxSelectMultiple,
        help_text="Horses and riders are asked only for the figures that these need.",
    )

    class Meta:
        model = Club
        fields = ["name", "systems", "public", "bonus_ceiling", "time_zone"]

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        choices = {key: rules.name for key, rules in systems.rulebook().items()}
        cast(forms.ChoiceField, self.fields["systems"]).choices = list(choices.items())
        self.initial["systems"] = self.instance.systems or (
            list(choices) if self.instance.pk else ["race-day"]
        )
        zone = self.fields["time_zone"]
        zone.required = False
        if self.instance.pk:
            zone.widget = forms.Select(choices=_zone_choices(self.instance.time_zone))
        else:
            zone.widget = forms.HiddenInput({"data-own-zone": True})
            del self.fields["bonus_ceiling"]
            self.fields["name"].widget.attrs["autofocus"] = not self.is_bound

    def clean_time_zone(self) -> str:
        """A founder cannot mend what their browser says, so a zone that is unknown here does not stop them."""
        name: str = self.cleaned_data["time_zone"] or self.instance.time_zone
        return name if self.instance.pk or name in _known_zones() else "UTC"


@login_required
def found_club(request: HttpRequest) -> HttpResponse:
    form = ClubForm(**sent(request))
    return form_page(
        request,
        form,
        lambda: services.found_club(by=request.user, **form.cleaned_data),
        title="Start a club",
        button="Start the club",
    )


@club_page(Role.STEWARD)
def club_settings(request: ClubRequest) -> HttpResponse:
    form = ClubForm(instance=Club.objects.get(pk=request.club.pk), **sent(request))

    def save() -> Any:
        return history.change_settings(by=request.user, club=request.club, **form.cleaned_data)

    return form_page(request, form, save, "clubs/settings.html", editing=True)
