import base64
import io
import json
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from django.apps import apps
from django.db import connection, transaction
from django.db.migrations.loader import MigrationLoader
from django.db.models import Model
from django.utils import timezone

from daing.archive.layout import APPS, FORMAT, MANIFEST, archived_models, member_name
from ground import __version__
from ground.errors import InputError
from ground.folders import replacing
from ground.ids import last_id


def write_backup(path: Path) -> int:
    """Write everything as it stood at one moment, and return the number of rows."""
    if path.exists() and path.stat().st_size and not _is_backup(path):
        raise InputError("It exists and is not a backup, so it was left alone.", file=str(path))
    if not path.parent.is_dir():
        raise InputError("Its folder does not exist.", file=str(path))
    with replacing(path) as file, zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        with _snapshot():
            tables = {m._meta.label_lower: _write_table(archive, m) for m in archived_models(apps)}
        leaves = MigrationLoader(None).graph.leaf_nodes()
        manifest = {
            "format": FORMAT,
            "version": __version__,
            "made_at": timezone.now().isoformat(),
            "migrations": {app: name for app, name in leaves if app in APPS},
            "tables": tables,
        }
        archive.writestr(MANIFEST, json.dumps(manifest, indent=1))
    return sum(table["rows"] for table in tables.values())


def _is_backup(path: Path) -> bool:
    return zipfile.is_zipfile(path) and zipfile.Path(path, member_name("accounts.project")).exists()


def _write_table(archive: zipfile.ZipFile, model: type[Model]) -> dict[str, Any]:
    columns = [field.attname for field in model._meta.concrete_fields]
    encode = json.JSONEncoder(ensure_ascii=False, default=_as_text).encode
    member = archive.open(member_name(model._meta.label_lower), "w", force_zip64=True)
    count = 0
    with io.TextIOWrapper(member, encoding="utf-8", newline="\n") as lines:
        for row in model._base_manager.order_by("pk").values_list(*columns).iterator(500):
            lines.write(encode(row) + "\n")
            count += 1
    return {"columns": columns, "rows": count, "last_id": last_id(model)}


def _as_text(value: object) -> str:
    """Write a value so that its field can read it back. Times keep their microseconds."""
    return base64.b64encode(value).decode() if isinstance(value, bytes | memoryview) else str(value)


@contextmanager
def _snapshot() -> Iterator[None]:
    """Read the database as it is at one moment, without keeping judges from writing."""
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            with transaction.atomic():
                cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
                yield
        else:
            # `atomic` would take SQLite's one write lock.
            cursor.execute("BEGIN DEFERRED")
            try:
                yield
            finally:
                cursor.execute("ROLLBACK")
