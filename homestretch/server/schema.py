"""Which migrations a database has had, and the tables that those make. Django documents none of this."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from django.apps import apps
from django.core.management import call_command
from django.core.management.commands import migrate
from django.db import connection
from django.db.migrations import Migration
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder
from django.db.models import Model

type Step = tuple[str, str]
"""An app's label, and the name of one of its migrations."""


def applied() -> list[Step]:
    return sorted(MigrationRecorder(connection).applied_migrations())


def is_current() -> bool:
    """Whether it has had just the migrations that are on disk. It goes by their names, since loading them is slow."""
    on_disk = {
        (app.label, file.stem)
        for app in apps.get_app_configs()
        for file in Path(app.path, "migrations").glob("[!_]*.py")
    }
    return set(applied()) == on_disk


def unknown(steps: Iterable[Step]) -> list[str]:
    """The names of those that only a newer version can have applied."""
    ours = MigrationLoader(None).disk_migrations
    known = {*ours, *(tuple(step) for migration in ours.values() for step in migration.replaces)}
    return [".".join(step) for step in steps if step not in known]


def pending() -> list[Migration]:
    executor = MigrationExecutor(connection)
    return [migration for migration, _ in executor.migration_plan(executor.loader.graph.leaf_nodes())]


def models() -> list[type[Model]]:
    """One for each table, many-to-many ones included, as the database has it rather than as the code does."""
    loader = MigrationLoader(connection)
    state = loader.project_state([step for step in loader.applied_migrations if step in loader.graph.nodes])
    found = state.apps.get_models(include_auto_created=True)
    stored = (model for model in found if model._meta.managed and not model._meta.proxy)
    return sorted(stored, key=lambda model: model._meta.db_table)


def migrate_to(steps: list[Step]) -> None:
    """Make the tables of an empty database as they were after these steps."""
    # Django chooses between a squashed migration and its parts by what is recorded, so show it the backup's
    # history while it draws its graph.
    recorder = MigrationRecorder(connection)
    recorder.ensure_schema()
    recorder.flush()
    for step in steps:
        recorder.record_applied(*step)
    executor = MigrationExecutor(connection, _settle)
    loader = executor.loader
    loader.check_consistent_history(connection)
    wanted, loader.applied_migrations = loader.applied_migrations, {}
    recorder.flush()
    whole = executor.migration_plan(loader.graph.leaf_nodes())
    executor.migrate([], [(step, back) for step, back in whole if (step.app_label, step.name) in wanted])


def migrate_in_transaction() -> None:
    call_command(_Migrate(), verbosity=0, interactive=False, skip_checks=True)


class _Migrate(migrate.Command):
    def migration_progress_callback(self, action: str, *args: Any, **kwargs: Any) -> None:
        _settle(action)


def _settle(action: str, *details: Any) -> None:
    """Do what a commit after each migration would: PostgreSQL alters no table that has checks pending."""
    if action == "apply_success" and connection.vendor != "sqlite":
        connection.check_constraints()
