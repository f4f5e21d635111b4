"""Carry each table's counter of ids through backups and migrations, so no id is given twice.

Some ids outlive their rows: a rated screen names its draft, and a campaign its last judgement.
A new row with such an id would be taken for the deleted one.
"""

from django.db import connection
from django.db.models import AutoField, Model

from ground import sql


def last_id(model: type[Model]) -> int:
    """Give the highest id that the table has given out, or 0."""
    if not isinstance(model._meta.pk, AutoField):
        return 0
    if connection.vendor == "postgresql":
        query = "SELECT pg_sequence_last_value(pg_get_serial_sequence(%s, 'id')::regclass)"
    else:
        query = "SELECT MAX(seq) FROM sqlite_sequence WHERE name = %s"
    [(last,)] = sql.rows(query, model._meta.db_table)
    return int(last or 0)


def go_on_after(model: type[Model], last: int) -> None:
    if last <= last_id(model):
        return
    table = model._meta.db_table
    if connection.vendor == "postgresql":
        sql.rows("SELECT setval(pg_get_serial_sequence(%s, 'id'), %s)", table, last)
    else:
        sql.execute("DELETE FROM sqlite_sequence WHERE name = %s", table)
        sql.execute("INSERT INTO sqlite_sequence (name, seq) VALUES (%s, %s)", table, last)
