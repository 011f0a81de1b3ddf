"""The operator's admin. It shows only the fields named here, and writes only by calling a service.

A service's refusal rolls the request back, and `RefusalMiddleware` shows it.
"""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib import admin
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse

from busting.models import Attempt, Bronc
from clubs.access import OPERATOR, Actor
from clubs.models import Club, Invitation, Membership, PersonalToken, Role, User
from clubs.services import accounts, clubs
from homestretch.forms import ClubForm
from live.models import Game
from races.models import Card, Entry, Race
from stables.models import Horse, Injury, Result, Rider, Season, Stable
from stables.services import seasons


class OperatorSite(admin.AdminSite):
    site_header = site_title = "Homestretch admin"
    index_title = "Everything on this server"
    final_catch_all_view = False

    def has_permission(self, request: HttpRequest) -> bool:
        return isinstance(request.user, User) and request.user.is_active and request.user.is_superuser

    def admin_view(self, view: Callable[..., Any], cacheable: bool = False) -> Any:
        inner = super().admin_view(view, cacheable)

        @wraps(inner)
        def guarded(request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
            if not self.has_permission(request):
                return _turn_away(request, request.get_full_path())
            return inner(request, *args, **kwargs)

        return guarded

    def login(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        """The admin's own form has no rate limit, so it is never offered."""
        index = reverse("admin:index")
        return redirect(index) if self.has_permission(request) else _turn_away(request, index)

    def password_change(self, request: HttpRequest, extra_context: Any = None) -> Any:
        return redirect("account_change_password")


def _turn_away(request: HttpRequest, wanted: str) -> HttpResponse:
    if request.user.is_authenticated:
        raise PermissionDenied("This is for the server's operator.")
    return redirect_to_login(wanted)


site = OperatorSite()
site.disable_action("delete_selected")


class ReadOnlyAdmin(admin.ModelAdmin[Any]):
    """Read-only, but for the `editable` fields, which a subclass saves through a service."""

    details: tuple[str, ...] = ()
    editable: tuple[str, ...] = ()
    removable = False

    ordering = ["-pk"]
    show_full_result_count = False
    show_facets = admin.ShowFacets.NEVER

    def get_fields(self, request: HttpRequest, obj: Any = None) -> Any:
        return list(dict.fromkeys([*self.list_display, *self.details, *self.editable]))

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> Any:
        return [name for name in self.get_fields(request) if name not in self.editable]

    def lookup_allowed(self, lookup: str, value: str, request: HttpRequest | None = None) -> bool:
        # By default any column can be filtered on from the address, which would spell out a hidden one.
        return any(lookup in (name, f"{name}__exact", f"{name}__isnull") for name in self.list_filter)

    def get_view_on_site_url(self, obj: Any = None) -> str | None:
        return obj.get_absolute_url() if self.view_on_site and hasattr(obj, "get_absolute_url") else None

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return bool(self.editable)

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return self.removable


@admin.register(User, site=site)
class UserAdmin(ReadOnlyAdmin):
    list_display = ("username", "is_active", "is_superuser", "date_joined", "last_login")
    list_filter = ("is_active", "is_superuser")
    search_fields = ("username",)
    editable = ("is_active",)

    def save_model(self, request: HttpRequest, obj: User, form: Any, change: bool) -> None:
        accounts.set_active(actor=Actor.of(request), user=obj, active=obj.is_active)


class SettingsForm(ClubForm):
    def __init__(self, data: Any = None, files: Any = None, **kwargs: Any) -> None:
        super().__init__(data=data, files=files, **kwargs)


@admin.register(Club, site=site)
class ClubAdmin(ReadOnlyAdmin):
    list_display = ("name", "slug", "is_public", "created_at")
    search_fields = ("name",)
    editable = ("name", "systems", "public", "approves_entries", "currency", "time_zone")
    form = SettingsForm

    @admin.display(boolean=True, description="public", ordering="public")
    def is_public(self, club: Club) -> bool:
        return club.public

    def get_fields(self, request: HttpRequest, obj: Any = None) -> Any:
        return [*self.editable, "slug", "created_at"]

    def save_model(self, request: HttpRequest, obj: Club, form: Any, change: bool) -> None:
        seasons.change_settings(actor=OPERATOR, club=obj, **form.cleaned_data)


@admin.register(Membership, site=site)
class MembershipAdmin(ReadOnlyAdmin):
    list_display = ("user", "club", "role")
    list_filter = ("role",)
    search_fields = ("user__username", "club__name")
    editable = ("role",)
    removable = True

    def save_model(self, request: HttpRequest, obj: Membership, form: Any, change: bool) -> None:
        clubs.set_role(actor=OPERATOR, membership=obj, role=Role(obj.role))

    def delete_model(self, request: HttpRequest, obj: Membership) -> None:
        clubs.set_role(actor=OPERATOR, membership=obj, role=None)


@admin.register(Invitation, site=site)
class InvitationAdmin(ReadOnlyAdmin):
    list_display = ("club", "role", "created_at")
    search_fields = ("club__name",)
    view_on_site = False  # Its address is its secret.
    removable = True

    def delete_model(self, request: HttpRequest, obj: Invitation) -> None:
        clubs.withdraw_invitation(actor=OPERATOR, invitation=obj)


@admin.register(PersonalToken, site=site)
class TokenAdmin(ReadOnlyAdmin):
    list_display = ("name", "user", "created_at")
    search_fields = ("user__username", "name")
    removable = True

    def delete_model(self, request: HttpRequest, obj: PersonalToken) -> None:
        accounts.revoke_token(actor=OPERATOR, token=obj)


@admin.register(Stable, site=site)
class StableAdmin(ReadOnlyAdmin):
    list_display = ("name", "club", "owner")
    list_select_related = ("club", "owner")
    search_fields = ("name", "club__name")
    details = ("silk", "pattern", "trim", "cap")


@admin.register(Horse, site=site)
class HorseAdmin(ReadOnlyAdmin):
    list_display = ("name", "club", "stable", "bonus", "retired")
    list_filter = ("retired",)
    search_fields = ("name", "club__name")
    details = ("species", "sex", "coat", "birth_year", "sire", "dam", "opening_bonus", "notes")


@admin.register(Rider, site=site)
class RiderAdmin(ReadOnlyAdmin):
    list_display = ("name", "club", "stable", "retired")
    list_filter = ("retired",)
    search_fields = ("name", "club__name")
    details = ("notes",)


@admin.register(Injury, site=site)
class InjuryAdmin(ReadOnlyAdmin):
    list_display = ("cause", "severity", "horse", "rider", "at", "healed_at")
    list_select_related = ("horse", "rider")


@admin.register(Season, site=site)
class SeasonAdmin(ReadOnlyAdmin):
    list_display = ("name", "club", "carries_bonus", "opened_at")


@admin.register(Result, site=site)
class ResultAdmin(ReadOnlyAdmin):
    list_display = ("race_name", "run_at", "horse", "position", "club", "void_reason")
    search_fields = ("race_name", "horse__name")
    details = ("rider", "stable", "season", "system", "race_class", "earnings", "bonus_before", "bonus_after")

    def get_queryset(self, request: HttpRequest) -> Any:
        return Result.objects.shown().order_by("-pk")


@admin.register(Card, site=site)
class CardAdmin(ReadOnlyAdmin):
    list_display = ("name", "club", "post_time", "entries_open")
    search_fields = ("name", "club__name")


@admin.register(Race, site=site)
class RaceAdmin(ReadOnlyAdmin):
    list_display = ("card", "number", "name", "club", "system", "finished_at")
    search_fields = ("name", "card__name", "club__name")
    details = ("grade", "purse", "options", "sealed", "game")


@admin.register(Entry, site=site)
class EntryAdmin(ReadOnlyAdmin):
    list_display = ("horse", "race", "post", "scratched")
    search_fields = ("horse__name",)
    details = ("rider", "stable", "modifier")


@admin.register(Game, site=site)
class GameAdmin(ReadOnlyAdmin):
    # Not its entries, which hold a bronc's Strength, nor its rounds, which hold riders' choices.
    list_display = ("id", "title", "system", "status", "club", "created_at")
    list_select_related = ("club",)
    list_filter = ("status",)
    search_fields = ("id", "title")
    ordering = ["-created_at"]
    details = ("version", "undos", "void_reason", "started_at", "ended_at")


@admin.register(Bronc, site=site)
class BroncAdmin(ReadOnlyAdmin):
    list_display = ("horse", "club", "price", "revealed")


@admin.register(Attempt, site=site)
class AttemptAdmin(ReadOnlyAdmin):
    list_display = ("at", "bronc", "rider", "outcome", "turns")
    list_select_related = ("bronc__horse", "rider")
    details = ("game",)
