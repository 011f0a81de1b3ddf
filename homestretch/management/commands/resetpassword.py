from typing import Any

from django.core.management.base import CommandError, CommandParser

from clubs.access import OPERATOR
from clubs.models import User
from clubs.services.accounts import reset_password
from homestretch.management.base import InstallationCommand


class Command(InstallationCommand):
    help = "Give a user a new random password, sign them out everywhere and revoke their API tokens."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("username")

    def handle(self, *args: Any, username: str, **options: Any) -> None:
        user = User.objects.filter(username__iexact=username).first()
        if user is None:
            raise CommandError(f"There is no user called “{username}”.")
        password = reset_password(actor=OPERATOR, user=user)
        self.stdout.write(f"The new password for {user.username} is {password}")
