"""Gets the data folder and the database ready for any command that stores something."""

from django.core.management import CommandError, call_command
from django.db import DatabaseError, connection

from homestretch import environment


def prepare() -> None:
    environment.make_data_folder()
    environment.secret_key()
    try:
        # Around the pool, which would retry for seconds and then hide the cause.
        connection.Database.connect(**connection.get_connection_params()).close()  # type: ignore[attr-defined]
        call_command("migrate", verbosity=0, interactive=False, skip_checks=True)
    except (DatabaseError, connection.Database.Error) as error:  # type: ignore[attr-defined]
        where = (
            "that DATABASE_URL names" if connection.vendor != "sqlite" else connection.settings_dict["NAME"]
        )
        raise CommandError(f"Cannot use the database {where}: {str(error).splitlines()[0]}") from error
    connection.close()
