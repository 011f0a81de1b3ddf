"""Short ways to import and export through the real services."""

from clubs.access import Actor
from stables.models import Batch
from stables.services import importing
from stables.sheets import exporting
from stables.sheets.sheet import Choices


def draft(guild, kind, sheet, *, by=None, stable=None, **choices):
    """Begun by the guild's owner, for their own stable, unless told otherwise."""
    return importing.begin(
        actor=Actor(by or guild.owner),
        stable=stable or guild.stable,
        kind=kind,
        name=f"{kind}.csv",
        data=sheet.encode() if isinstance(sheet, str) else sheet,
        choices=Choices(**choices),
    )


def confirm(batch, report=lambda stage, done, total: None):
    importing.claim(actor=Actor(batch.by), batch=batch, state=Batch.State.WRITING)
    importing.work(batch, report)
    return batch


def attempt(guild, kind, sheet, **options):
    return confirm(draft(guild, kind, sheet, **options))


def bring(guild, kind, sheet, **options):
    """An import that must succeed."""
    batch = attempt(guild, kind, sheet, **options)
    assert batch.state == Batch.State.DONE, (batch.error, batch.preview)
    return batch


def exported(club, kind, file_format="csv", stable=None):
    return b"".join(exporting.as_file(exporting.rows_of(kind, club, stable), kind, file_format))
