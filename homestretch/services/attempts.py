"""The table in which sign-in attempts are counted."""

from django.conf import settings
from django.db import connection
from django.utils import timezone


def forget_expired() -> None:
    """Django's cache would do so only once the table was full."""
    table, now = (
        settings.CACHES["default"]["LOCATION"],
        connection.ops.adapt_datetimefield_value(timezone.now()),
    )
    with connection.cursor() as cursor:
        cursor.execute(f"DELETE FROM {table} WHERE expires < %s", [now])
