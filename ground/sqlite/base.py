"""Django's SQLite backend, with a queue for the one write lock.

SQLite's own waiting writers sleep and try again, so a job that writes batch after batch can keep
a judge waiting for as long as it runs. Here every thread and process takes its turn.
"""

import sys
from collections.abc import Callable
from typing import IO, Any

from django.db.backends.sqlite3 import base

if sys.platform == "win32":
    from threading import Lock

    from filelock import FileLock

    _locks = {"queue": Lock(), "turn": Lock()}

    class _Lock:
        """Windows has no flock. Threads queue, and the first of each process polls a file."""

        def __init__(self, database: str, name: str) -> None:
            self._among_threads = _locks[name]
            self._among_processes = FileLock(f"{database}-{name}", thread_local=False)

        def acquire(self) -> None:
            self._among_threads.acquire()
            try:
                self._among_processes.acquire(poll_interval=0.001)
            except BaseException:
                self._among_threads.release()
                raise

        def release(self) -> None:
            try:
                self._among_processes.release()
            finally:
                self._among_threads.release()
else:
    import fcntl
    from pathlib import Path

    class _Lock:
        """The kernel wakes waiters at once, and frees the lock when its process dies."""

        def __init__(self, database: str, name: str) -> None:
            self._path = Path(f"{database}-{name}")
            self._file: IO[bytes]

        def acquire(self) -> None:
            self._file = self._path.open("ab", buffering=0)
            fcntl.flock(self._file, fcntl.LOCK_EX)

        def release(self) -> None:
            self._file.close()


class DatabaseWrapper(base.DatabaseWrapper):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._turn: _Lock | None = None
        self.execute_wrappers.append(self._write_in_turn)

    def _wait_for_turn(self) -> None:
        queue, turn = (_Lock(self.settings_dict["NAME"], name) for name in ("queue", "turn"))
        # The next writer holds `queue` while it waits, so the last one cannot slip in again.
        queue.acquire()
        try:
            turn.acquire()
            self._turn = turn
        finally:
            queue.release()

    def _end_turn(self) -> None:
        turn, self._turn = self._turn, None
        if turn:
            turn.release()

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
