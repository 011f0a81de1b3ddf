"""The warnings that come before deleting an account or a club."""

from typing import cast

from allauth.account.adapter import get_adapter
from django import forms
from django.contrib import messages
from django.contrib.auth import logout
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse

from clubs import selectors
from clubs.models import Role, User
from clubs.pages import ClubRequest, club_page, form_page, sent
from dice.errors import Refused
from homestretch.forms import NameForm
from homestretch.services import deleting
from stables.models import Stable


@login_required
def account(request: HttpRequest) -> HttpResponse:
    user = cast(User, request.user)
    form = NameForm(user.username, **sent(request))
    if user.has_usable_password():
        widget = forms.PasswordInput({"autocomplete": "current-password"})
        form.fields["password"] = forms.CharField(label="Your password", strip=False, widget=widget)

    def save() -> str:
        if "password" in form.fields and not get_adapter(request).reauthenticate(
            user, form.cleaned_data["password"]
        ):
            raise Refused("That is not your password.", field="password")
        deleting.delete_account(user)
        logout(request)
        messages.success(request, "Your account has been deleted.")
        return "front"

    stables = Stable.objects.filter(owner=user, club__memberships__user=user).select_related("club")
    return form_page(
        request,
        form,
        save,
        "clubs/delete_account.html",
        stables=stables,
        stewarded=selectors.stewarded_alone(user),
    )


@club_page(Role.STEWARD)
def club(request: ClubRequest) -> HttpResponse:
    def save() -> str:
        deleting.close_club(actor=request.actor, club=request.club)
        messages.success(request, f"{request.club} has been deleted.")
        return "home"

    return form_page(request, NameForm(request.club.name, **sent(request)), save, "clubs/delete_club.html")
