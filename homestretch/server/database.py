"""How long the server waits for its database. Commands, whose statements may be long, keep the usual waits."""

from typing import Any

from django.db import connection, connections

from homestretch.server import insides

WAIT_SECONDS = 5


def limit_waits() -> None:
    options = connections.settings["default"]["OPTIONS"]
    if connection.vendor == "sqlite":
        options["timeout"] = WAIT_SECONDS
    else:
        _limit_postgresql()


def _limit_postgresql() -> None:
    """Its own time-outs are kept by the server, so none of them helps when that is frozen."""
    import psycopg

    if not insides.check(insides.PSYCOPG, otherwise="A frozen PostgreSQL will be waited for without limit"):
        return
    unlimited = psycopg.Connection.wait

    def wait(self: Any, gen: Any, *arguments: Any, **options: Any) -> Any:
        try:
            return unlimited(self, gen, *arguments, **{"timeout": WAIT_SECONDS} | options)
        except psycopg.errors._WaitTimeout as error:
            self.pgconn.finish()
            raise psycopg.OperationalError(f"no answer in {WAIT_SECONDS} seconds") from error

    psycopg.Connection.wait = wait  # type: ignore[method-assign]
