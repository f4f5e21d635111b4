"""Django's SQLite backend, with a queue for the one write lock.

SQLite's own waiting writers sleep and try again, so a job that writes batch after batch can keep
a judge waiting for as long as it runs. Here every thread and process takes its turn.
"""

import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from django.db.backends.sqlite3 import base, schema

from ground.ids import go_on_after, last_id

if sys.platform == "win32":
    from threading import Lock

    from filelock import FileLock

    _among_threads = {"queue": Lock(), "turn": Lock()}

    @contextmanager
    def _locked(database: str, name: str) -> Iterator[None]:
        """Windows has no flock. Threads queue, and the first of each process polls a file."""
        among_processes = FileLock(f"{database}-{name}", thread_local=False)
        with _among_threads[name], among_processes.acquire(poll_interval=0.001):
            yield

else:
    import fcntl
    from pathlib import Path

    @contextmanager
    def _locked(database: str, name: str) -> Iterator[None]:
        """The kernel wakes waiters at once, and frees the lock when its process dies."""
        with Path(f"{database}-{name}").open("ab", buffering=0) as file:
            fcntl.flock(file, fcntl.LOCK_EX)
            yield


class _SchemaEditor(schema.DatabaseSchemaEditor):
    def _remake_table(self, model: Any, *args: Any, **kwargs: Any) -> None:
        """SQLite alters a table by copying its rows, and the copy's ids would go on from theirs.

        This method is not public, so a test fails if Django stops calling it.
        """
        last = last_id(model)
        super()._remake_table(model, *args, **kwargs)  # type: ignore[misc]
        go_on_after(model, last)


class DatabaseWrapper(base.DatabaseWrapper):
    SchemaEditorClass = _SchemaEditor

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._turn: ExitStack | None = None
        self.execute_wrappers.append(self._write_in_turn)

    def _wait_for_turn(self) -> None:
        database, turn = self.settings_dict["NAME"], ExitStack()
        # The next writer holds `queue` while it waits, so the last one cannot slip in again.
        with _locked(database, "queue"):
            turn.enter_context(_locked(database, "turn"))
            self._turn = turn

    def _end_turn(self) -> None:
        turn, self._turn = self._turn, None
        if turn:
            turn.close()

    def _write_in_turn(self, execute: Callable[..., Any], sql: str, *arguments: Any) -> Any:
        opens_transaction = sql == "BEGIN IMMEDIATE"
        if self._turn or not (opens_transaction or sql.startswith(("INSERT", "UPDATE", "DELETE"))):
            return execute(sql, *arguments)
        self._wait_for_turn()
        try:
            return execute(sql, *arguments)
        finally:
            if not (opens_transaction and self.connection.in_transaction):
                self._end_turn()

    def commit(self) -> None:
        super().commit()
        self._end_turn()

    def rollback(self) -> None:
        try:
            super().rollback()
        finally:
            self._end_turn()

    def close(self) -> None:
        try:
            super().close()
        finally:
            self._end_turn()
