"""A club's crest, and the form for it and the description."""

from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_safe

from clubs.models import Role
from clubs.pages import ClubRequest, club_page, form_page, sent
from stables.forms.crests import CrestForm
from stables.models import Crest
from stables.services import crests
from stables.views.records import picture_response


@require_safe
@club_page()
def crest(request: ClubRequest) -> HttpResponse:
    found = get_object_or_404(Crest.objects.select_related("picture"), club=request.club)
    return picture_response(found.picture)


@club_page(Role.STEWARD)
def edit(request: ClubRequest) -> HttpResponse:
    form = CrestForm(request.club, **sent(request))
    return form_page(
        request,
        form,
        lambda: crests.present_club(actor=request.actor, club=request.club, **form.cleaned_data),
        "clubs/crest_form.html",
        editing=True,
    )
