from collections.abc import Mapping
from contextlib import suppress
from datetime import timedelta
from hashlib import sha256
from ipaddress import ip_address, ip_network
from typing import Any

from allauth.account.adapter import DefaultAccountAdapter
from allauth.core import ratelimit
from django.conf import settings
from django.core.cache import cache
from django.core.exceptions import ImproperlyConfigured
from django.http import HttpRequest

from clubs.models import Invitation

ANYWHERE = "login_failed_anywhere"
PLACE_KNOWN_FOR = timedelta(days=90)


class Accounts(DefaultAccountAdapter):  # type: ignore[misc]
    def is_open_for_signup(self, request: HttpRequest) -> bool:
        """With sign-up closed, an invitation still lets its holder make an account."""
        return (
            settings.SIGNUP_OPEN
            or Invitation.objects.filter(token=request.session.get("invitation", "")).exists()
        )

    def get_client_ip(self, request: HttpRequest) -> str:
        try:
            return str(super().get_client_ip(request))
        except (
            ImproperlyConfigured
        ):  # It came through fewer proxies than there are, so its header is not trusted.
            return str(request.META["REMOTE_ADDR"])

    def _attempt(self, request: HttpRequest, credentials: Mapping[str, Any]) -> tuple[str, str]:
        """The account, and the account together with the place that it is tried from."""
        account, address = str(credentials.get("username") or "").lower(), self.get_client_ip(request)
        with suppress(ValueError):  # One home has a whole /64.
            if (ip := ip_address(address)).version == 6 and not getattr(ip, "ipv4_mapped", None):
                address = str(ip_network((ip, 64), strict=False))
        return account, sha256(f"{address} {account}".encode(errors="replace")).hexdigest()

    def pre_authenticate(self, request: HttpRequest, **credentials: Any) -> None:
        """Guesses lock their own place out. Many places together lock out all but those that it has signed in from."""
        account, place = self._attempt(request, credentials)
        allowed = ratelimit.consume(request, action=ANYWHERE, key=account, dry_run=True)
        if not (allowed or cache.get(f"signed-in:{place}")):
            raise self.validation_error("too_many_login_attempts")
        super().pre_authenticate(request, username=place)

    def authenticate(self, request: HttpRequest, **credentials: Any) -> Any:
        account, place = self._attempt(request, credentials)
        if user := super().authenticate(request, **credentials):
            cache.set(f"signed-in:{place}", True, PLACE_KNOWN_FOR.total_seconds())
        else:
            ratelimit.consume(request, action=ANYWHERE, key=account)
        return user

    def add_message(
        self, request: HttpRequest, level: int, message_template: str = "", *args: object, **kwargs: object
    ) -> None:
        # The masthead already shows who is signed in.
        if not str(message_template).endswith(("logged_in.txt", "logged_out.txt")):
            super().add_message(request, level, message_template, *args, **kwargs)
