from allauth.account.adapter import DefaultAccountAdapter
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.http import HttpRequest

from clubs.models import Invitation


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

    def add_message(
        self, request: HttpRequest, level: int, message_template: str = "", *args: object, **kwargs: object
    ) -> None:
        # The masthead already shows who is signed in.
        if not str(message_template).endswith(("logged_in.txt", "logged_out.txt")):
            super().add_message(request, level, message_template, *args, **kwargs)
