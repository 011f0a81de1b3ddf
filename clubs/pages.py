"""What the pages of a club share: finding the club, who may look, forms, and pages of rows."""

from collections.abc import Callable, Sequence
from functools import wraps
from typing import Any, NamedTuple

from django import forms
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied, ValidationError
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django_htmx.http import HttpResponseClientRefresh

from clubs import stale_forms
from clubs.access import Actor, require, role_of
from clubs.models import Club, Role
from dice.errors import Refused

PAGE_SIZE = 25


class ClubRequest(HttpRequest):
    actor: Actor
    club: Club
    role: int


def club_page(
    least: Role | None = None,
) -> Callable[[Callable[..., HttpResponseBase]], Callable[..., HttpResponseBase]]:
    """A view under /c/<club>/. With no role named, it is for whoever may see the club's records."""

    def decorate(view: Callable[..., HttpResponseBase]) -> Callable[..., HttpResponseBase]:
        @wraps(view)
        def guarded(request: ClubRequest, slug: str, **arguments: Any) -> HttpResponseBase:
            club = get_object_or_404(Club, slug=slug.replace("\0", "?"))  # PostgreSQL rejects a NUL.
            actor = Actor.of(request)
            role = role_of(actor, club.pk)
            if not role and (least or not club.public):
                if actor.user is None:
                    if "HX-Request" in request.headers:  # The sign-in page would land inside another.
                        return HttpResponseClientRefresh()
                    return redirect_to_login(request.get_full_path())
                raise PermissionDenied(
                    "This is for the club's members. Ask its steward for an invitation link."
                )
            if least and role < least:
                require(actor, club.pk, least)
            if any(isinstance(part, int) and part >= 2**63 for part in arguments.values()):
                raise Http404  # SQLite cannot be asked about an id so large.
            request.actor, request.club, request.role = actor, club, role
            return view(request, **arguments)

        return guarded

    return decorate


def club_context(request: HttpRequest) -> dict[str, Any]:
    role = getattr(request, "role", 0)
    if not hasattr(request, "club"):
        return {}
    return {
        "club": request.club,
        "is_member": role >= Role.OWNER,
        "is_host": role >= Role.HOST,
        "is_steward": role >= Role.STEWARD,
    }


def sent(request: HttpRequest) -> dict[str, Any]:
    """A form's arguments: what was posted, or nothing."""
    return {"data": request.POST, "files": request.FILES} if request.method == "POST" else {}


def confirmed(request: HttpRequest) -> bool:
    """Whether the user has said yes to an `Unconfirmed`. Only a page's script can ask them."""
    return "confirmed" in request.POST or "HX-Request" not in request.headers


def needs_no_receipt[View: Callable[..., HttpResponseBase]](view: View) -> View:
    """Marks a view whose POST keeps nothing, and so needs no receipt: see `homestretch.middleware.receipts`."""
    view.needs_no_receipt = True  # type: ignore[attr-defined]
    return view


def add_refusal(form: forms.BaseForm, error: Refused | ValidationError) -> None:
    """Put a service's refusal beside the field that caused it."""
    if isinstance(error, Refused):
        causes: dict[Any, list[str]] = {error.field: [str(error)]}
    else:
        causes = error.message_dict if hasattr(error, "error_dict") else {None: error.messages}
    for field, messages in causes.items():
        for message in messages:
            form.add_error(field if field in form.fields else None, message)


def form_page(
    request: HttpRequest,
    form: forms.BaseForm,
    save: Callable[[], Any],
    template: str = "form.html",
    *,
    editing: bool = False,
    **context: Any,
) -> HttpResponse:
    """Show a form until `save` takes it, then go to whatever `save` returns.

    `editing` is for a form whose initial values are stored ones, which someone else may change meanwhile.
    """
    if editing:
        context["seen"] = stale_forms.merge(form)
    if form.is_valid():
        try:
            saved = save()
            return saved if isinstance(saved, HttpResponse) else redirect(saved)
        except (Refused, ValidationError) as error:
            add_refusal(form, error)
    return render(request, template, {"form": form, **context}, status=422 if form.is_bound else 200)


def whole_number(text: str | None, default: int = 0) -> int:
    """An id or page number from a request. Anything else is the default, which matches nothing."""
    return int(text) if text and text.isdecimal() and len(text) < 10 else default


class Page[Row](NamedTuple):
    rows: Sequence[Row]
    number: int
    more: bool

    @property
    def offset(self) -> int:
        return (self.number - 1) * PAGE_SIZE


def page_of(request: HttpRequest, rows: QuerySet[Any]) -> Page[Any]:
    """One page of rows. Unlike Django's paginator it counts nothing, so its cost does not grow with the table."""
    number = max(whole_number(request.GET.get("page"), 1), 1)
    found = list(rows[(number - 1) * PAGE_SIZE : number * PAGE_SIZE + 1])
    return Page(found[:PAGE_SIZE], number, len(found) > PAGE_SIZE)
