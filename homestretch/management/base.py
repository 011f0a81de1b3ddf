from typing import Any

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.management.base import BaseCommand, CommandError

from clubs.models import Club
from clubs.selectors import find_club
from dice.errors import Refused
from homestretch import environment
from homestretch.installation import prepare


class PlainCommand(BaseCommand):
    """Prints a refusal as one line."""

    requires_system_checks = []

    def execute(self, *args: Any, **options: Any) -> Any:
        try:
            return super().execute(*args, **options)
        except Refused as refusal:
            raise CommandError(str(refusal)) from refusal
        except ValidationError as error:
            raise CommandError(" ".join(error.messages)) from error


class InstallationCommand(PlainCommand):
    """Works on the stored data, so it first gets the database ready."""

    def execute(self, *args: Any, **options: Any) -> Any:
        prepare()
        return super().execute(*args, **options)

    def address(self, path: str) -> str:
        served = environment.address_file()
        local = served.read_text() if served.exists() else "http://127.0.0.1:8000"
        return f"{settings.PUBLIC_URL or local}{path}"

    def club(self, name: str) -> Club:
        if club := find_club(name):
            return club
        known = ", ".join(Club.objects.values_list("name", flat=True)[:20]) or "none yet"
        raise CommandError(f"There is no club called “{name}”. The clubs here: {known}.")
