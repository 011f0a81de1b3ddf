from django.contrib import messages
from django.http import HttpResponse

from clubs.models import Role
from clubs.pages import ClubRequest, club_page, form_page, sent
from races.forms.house_rules import HouseRulesForm
from races.services import house_rules


@club_page(Role.STEWARD)
def edit(request: ClubRequest) -> HttpResponse:
    form = HouseRulesForm(request.club, **sent(request))

    def save() -> str:
        house_rules.change(actor=request.actor, club=request.club, values=form.values)
        messages.success(request, "The house rules are saved.")
        return request.path

    return form_page(request, form, save, "races/house_rules.html", editing=True)
