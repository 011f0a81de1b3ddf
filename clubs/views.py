"""Joining a club, its members, and a user's API tokens."""

from collections.abc import Callable
from typing import cast

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.contrib.auth.views import redirect_to_login
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from clubs.access import Actor, role_of
from clubs.forms import TokenForm
from clubs.links import link_to
from clubs.models import Invitation, PersonalToken, Role, User
from clubs.pages import ClubRequest, club_page, form_page, page_of, sent, whole_number
from clubs.services import accounts, clubs
from dice.errors import Refused


def if_discord(view: Callable[[HttpRequest], HttpResponse]) -> Callable[[HttpRequest], HttpResponse]:
    """Allauth's Discord pages crash when Discord is not configured."""

    def guarded(request: HttpRequest) -> HttpResponse:
        if "discord" not in settings.SOCIALACCOUNT_PROVIDERS:
            raise Http404
        return view(request)

    return guarded


def join(request: HttpRequest) -> HttpResponse:
    # The token moves to the session, so that it is in no address while the visitor signs up.
    if "key" in request.GET:
        request.session["invitation"] = request.GET["key"][:40].replace("\0", "")
        return redirect("join")
    token = request.session.get("invitation", "")
    if request.method == "POST":
        if not request.user.is_authenticated:
            return redirect_to_login(request.path)
        # The page says which invitation it showed, since another tab may have opened another since.
        club = clubs.join(user=request.user, token=request.POST.get("key", token).replace("\0", ""))
        if request.POST.get("key", token) == token:
            request.session.pop("invitation", None)
        messages.success(request, f"Welcome to {club}.")
        return redirect(club)
    invitation = Invitation.objects.select_related("club").filter(token=token).first()
    if invitation and role_of(Actor.of(request), invitation.club_id) >= invitation.role:
        del request.session["invitation"]
        messages.success(request, f"You are in {invitation.club} already.")
        return redirect(invitation.club)
    context = {"invitation": invitation}
    return render(request, "clubs/join.html", context, status=200 if invitation else 404)


@require_safe
@club_page(Role.OWNER)
def members(request: ClubRequest) -> HttpResponse:
    memberships = request.club.memberships.select_related("user").order_by("-role", "user__username")
    invitations = request.club.invitations.order_by("-created_at") if request.role == Role.STEWARD else []
    context = {
        "page": page_of(request, memberships),
        "invitations": [
            (invitation, link_to(request, invitation.get_absolute_url())) for invitation in invitations
        ],
        "roles": Role.choices,
    }
    return render(request, "clubs/members.html", context)


def _role(request: HttpRequest) -> Role:
    if (number := whole_number(request.POST.get("role"))) not in Role.values:
        raise Refused("Choose a role: owner, host or steward.")
    return Role(number)


@require_POST
@club_page(Role.STEWARD)
def invite(request: ClubRequest) -> HttpResponse:
    role = _role(request) if "role" in request.POST else Role.OWNER
    clubs.invite(actor=request.actor, club=request.club, role=role)
    return redirect("members", request.club.slug)


@require_POST
@club_page(Role.STEWARD)
def withdraw_invitation(request: ClubRequest, pk: int) -> HttpResponse:
    clubs.withdraw_invitation(
        actor=request.actor, invitation=get_object_or_404(request.club.invitations, pk=pk)
    )
    messages.success(request, "That link no longer works.")
    return redirect("members", request.club.slug)


@require_POST
@club_page(Role.OWNER)
def set_role(request: ClubRequest, pk: int) -> HttpResponse:
    membership = get_object_or_404(request.club.memberships, pk=pk)
    role = None if "remove" in request.POST else _role(request)
    clubs.set_role(actor=request.actor, membership=membership, role=role)
    return (
        redirect("home")
        if role is None and membership.user_id == request.user.pk
        else redirect("members", request.club.slug)
    )


@never_cache
@login_required
def personal_tokens(request: HttpRequest) -> HttpResponse:
    user, form = cast(User, request.user), TokenForm(**sent(request))
    held = user.tokens.order_by("-pk")

    def save() -> HttpResponse:
        # Shown in this answer, since a redirect would have to store it.
        secret = accounts.issue_token(user=user, name=form.cleaned_data["name"])
        return render(request, "clubs/tokens.html", {"form": TokenForm(), "tokens": held, "secret": secret})

    return form_page(request, form, save, "clubs/tokens.html", tokens=held)


@require_POST
@login_required
def revoke_token(request: HttpRequest, pk: int) -> HttpResponse:
    accounts.revoke_token(actor=Actor.of(request), token=get_object_or_404(PersonalToken, pk=pk))
    messages.success(request, "That token no longer works.")
    return redirect("tokens")
