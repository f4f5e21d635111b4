import io
import json
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from django.apps import apps as current_apps
from django.apps.registry import Apps
from django.core.exceptions import ValidationError
from django.core.management import call_command
from django.core.management.color import no_style
from django.db import (
    DataError,
    IntegrityError,
    connection,
    transaction,
)
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.models import Model
from django.utils import timezone

from annotation.models import Campaign
from annotation.workspace.conflicts import milliseconds
from daing.archive.layout import FORMAT, MANIFEST, archived_models, member_name
from daing.database import changing_tables_alone
from ground.accounts.models import Project, User
from ground.batching import batched
from ground.bulk import insert_serialised
from ground.errors import InputError
from ground.ids import go_on_after

ROWS_PER_BATCH = 2000
DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError),
    *(KeyError, TypeError, ValueError, ValidationError, DataError, IntegrityError),
)


# Any command that started meanwhile would migrate the tables from under an older archive.
@changing_tables_alone()
def restore_backup(path: Path) -> int:
    """Load a backup into an empty database, wholly or not at all, and count its rows."""
    # Every other row that users store belongs to one of these models.
    if User.objects.exists() or Project.objects.exists():
        raise InputError(
            "This database already has data, so nothing was restored. "
            "Point DAING_DATA_DIR or DATABASE_URL at an empty one."
        )
    try:
        with zipfile.ZipFile(path) as archive:
            manifest = json.loads(archive.read(MANIFEST))
            targets = _migrations_of(manifest, path)
            try:
                total = _load(archive, manifest["tables"], _tables_shaped_by(targets))
            finally:
                call_command("migrate", verbosity=0, skip_checks=True)
    except DAMAGE as error:
        message = f"It is damaged, or is not a Daing backup. Nothing was restored. ({error})"
        raise InputError(message, file=str(path)) from None
    # This tells judges' phones to send again what they sent after the backup.
    Campaign.objects.update(restored_at=milliseconds(timezone.now()))
    if connection.vendor == "postgresql":
        # Until Postgres gets round to this itself, it plans queries for empty tables.
        with connection.cursor() as cursor:
            cursor.execute("VACUUM ANALYZE")
    return total


def _migrations_of(manifest: dict[str, Any], path: Path) -> list[tuple[str, str]]:
    targets = list(dict(manifest["migrations"]).items())
    if manifest["format"] != FORMAT or set(targets) - set(MigrationLoader(None).graph.nodes):
        raise InputError("A newer Daing made it. Upgrade, then restore it.", file=str(path))
    return targets


def _tables_shaped_by(targets: list[tuple[str, str]]) -> Apps:
    loader = MigrationLoader(None)
    if not set(targets) <= set(loader.graph.leaf_nodes()):
        # The tables are empty, and dropping them works even where a migration cannot be undone.
        ours = {m._meta.db_table for m in current_apps.get_models(include_auto_created=True)}
        with connection.schema_editor() as editor:
            for table in ours | {"django_migrations"}:
                editor.execute(editor.sql_delete_table % {"table": editor.quote_name(table)})
        MigrationExecutor(connection).migrate(targets)
    return loader.project_state(targets).apps


@transaction.atomic
def _load(archive: zipfile.ZipFile, tables: dict[str, Any], apps: Apps) -> int:
    models = archived_models(apps)
    with _foreign_keys_checked_last(models):
        for model in models:
            # Starting the server on an empty database leaves a set-up link behind.
            model._base_manager.all().delete()
        total = sum(_load_table(archive, m, tables[m._meta.label_lower]) for m in models)
    with connection.cursor() as cursor:
        for statement in connection.ops.sequence_reset_sql(no_style(), models):
            cursor.execute(statement)
    for model in models:
        go_on_after(model, tables[model._meta.label_lower].get("last_id", 0))
    return total


@contextmanager
def _foreign_keys_checked_last(models: list[type[Model]]) -> Iterator[None]:
    """Drop the keys while loading, since Postgres checks a new key faster than each new row.

    Call inside a transaction, whose rollback puts the keys back.
    """
    if connection.vendor != "postgresql":
        yield
        connection.check_constraints()
        return
    quote = connection.ops.quote_name
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT conrelid::regclass::text, conname, pg_get_constraintdef(oid) "
            "FROM pg_constraint WHERE contype = 'f' AND conrelid = ANY(%s::regclass[])",
            [[quote(model._meta.db_table) for model in models]],
        )
        keys = cursor.fetchall()
        for table, name, _ in keys:
            cursor.execute(f"ALTER TABLE {table} DROP CONSTRAINT {quote(name)}")
        yield
        for table, name, definition in keys:
            cursor.execute(f"ALTER TABLE {table} ADD CONSTRAINT {quote(name)} {definition}")


def _load_table(archive: zipfile.ZipFile, model: type[Model], listed: dict[str, Any]) -> int:
    label = model._meta.label_lower
    by_name = {field.attname: field for field in model._meta.concrete_fields}
    if sorted(listed["columns"]) != sorted(by_name):
        raise ValueError(f"{label} has the wrong columns")
    fields = [by_name[name] for name in listed["columns"]]
    count = 0
    with archive.open(member_name(label)) as member:
        for lines in batched(io.TextIOWrapper(member, "utf-8", newline="\n"), ROWS_PER_BATCH):
            rows = json.loads(f"[{','.join(lines)}]")
            insert_serialised(model, fields, rows)
            count += len(rows)
    if count != listed["rows"]:
        raise ValueError(f"{label} has {count} rows, not {listed['rows']}")
    return count
