from typing import Any

from django.core.management.base import CommandError, CommandParser
from django.utils.crypto import get_random_string

from clubs.models import User
from homestretch.management.base import InstallationCommand


class Command(InstallationCommand):
    help = "Give a user a new random password, sign them out everywhere and revoke their API tokens."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("username")

    def handle(self, *args: Any, username: str, **options: Any) -> None:
        user = User.objects.filter(username__iexact=username).first()
        if user is None:
            raise CommandError(f"There is no user called “{username}”.")
        password = get_random_string(14, "23456789abcdefghjkmnpqrstuvwxyz")
        user.set_password(password)
        user.save(update_fields=["password"])
        user.tokens.all().delete()
        self.stdout.write(f"The new password for {user.username} is {password}")
