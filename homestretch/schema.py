"""Which migrations a database has had, and the tables that those make."""

from collections.abc import Iterable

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
