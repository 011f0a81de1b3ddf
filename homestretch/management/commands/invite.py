from typing import Any

from django.core.management.base import CommandParser

from clubs.access import OPERATOR
from clubs.models import Role
from clubs.services.clubs import invite
from homestretch.management.base import InstallationCommand


class Command(InstallationCommand):
    help = "Print an invitation link. This is how a club made by `import` gets its first steward."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--club", required=True, metavar="NAME")
        parser.add_argument("--role", choices=[role.name.lower() for role in Role], default="steward")

    def handle(self, *args: Any, club: str, role: str, **options: Any) -> None:
        invitation = invite(actor=OPERATOR, club=self.club(club), role=Role[role.upper()])
        self.stdout.write(self.address(invitation.get_absolute_url()))
