from typing import Any

from homestretch.management.base import InstallationCommand
from homestretch.services import demo


class Command(InstallationCommand):
    help = f"Fill a public club, {demo.NAME}, with a season of races. It makes no accounts."

    def handle(self, *args: Any, **options: Any) -> None:
        club = demo.build()
        address = self.address(club.get_absolute_url())
        self.stdout.write(
            f"{club} has run {club.races.exclude(game=None).count()} races, and its next race night is taking entries.\n"
            f"With `homestretch serve` running, it is at {address}\n"
            f'To become its steward, open the link that this prints: homestretch invite --club "{club}"'
        )
