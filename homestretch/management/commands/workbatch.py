from typing import Any

from django.core.management.base import BaseCommand, CommandParser

from stables.models import Batch
from stables.services import importing


class Command(BaseCommand):
    help = "Read or write an import that was begun in the browser. The server runs this itself."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("batch", type=int)

    def handle(self, *args: Any, batch: int, **options: Any) -> None:
        if claimed := Batch.objects.filter(
            pk=batch, state__in=[Batch.State.READING, Batch.State.WRITING]
        ).first():
            importing.work(claimed)
