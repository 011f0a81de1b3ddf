"""Why a request changed nothing, beyond what the rules refuse."""

import errno
import logging

from django.db import InterfaceError, OperationalError

from dice.errors import Refused

logger = logging.getLogger(__name__)


class Stale(Refused):
    """The game changed after the writer last saw it, so the write was not applied."""


class TooMany(Refused):
    """A limit on rate has been reached."""


class WrongCode(Refused):
    """It is not a room's short code. Such guesses are counted."""


class Unconfirmed(Refused):
    """It cannot be taken back, and the user has yet to be asked. The message is the question."""


def status_of(refusal: Refused) -> int:
    return {Stale: 409, Unconfirmed: 428, TooMany: 429}.get(type(refusal), 422)


def outage(error: Exception) -> str | None:
    """What to say of a database that is full or out of reach, if that is what the error is."""
    if (
        not isinstance(error, OperationalError | InterfaceError)
        and getattr(error, "errno", None) != errno.ENOSPC
    ):
        return None
    logger.error("The database or disk failed: %s", error)
    cause = error.__cause__ or error
    sqlite_error = getattr(cause, "sqlite_errorname", "")
    if (
        isinstance(error, OSError)
        or sqlite_error == "SQLITE_FULL"
        or getattr(cause, "sqlstate", "") == "53100"
    ):
        return "The server's disk is full, so nothing was saved. Tell whoever runs it."
    if sqlite_error.startswith(("SQLITE_IOERR", "SQLITE_CANTOPEN")):
        return "The server cannot write to its disk, which may be full, so nothing was saved. Tell whoever runs it."
    return "The database is not answering, so that may not have been saved. Look before you try again."
