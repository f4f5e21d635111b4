"""Runs another program so that neither it nor its children can outlive this process.

This file is also the guard that stands between the two. The guard's input is a pipe, which closes
however this process ends, and it then ends the program. So it imports nothing of Daing's.
"""

import os
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

SECONDS_BETWEEN_LOOKS = 0.5
LAST_BYTES = 4000
NOT_PASSED_ON = ("DAING_", "DATABASE_URL", "REDIS_URL", "PGPASSWORD", "PYTHONPATH", "PYTHONHOME")
KILLED = (-9, 128 + 9)


class Ending(NamedTuple):
    status: int
    last_output: str


def run_program(
    command: Sequence[str],
    scratch: Path,
    watch: Callable[[str], None],
    variables: Mapping[str, str],
) -> Ending:
    """Run a command in a folder that is deleted if it is cut short. No shell is involved.

    `watch` is given the end of the output from time to time, and may raise to stop the program.
    """
    inherited = {k: v for k, v in os.environ.items() if not k.startswith(NOT_PASSED_ON)}
    handle, log = tempfile.mkstemp(".log", dir=scratch)
    with open(handle, "wb") as output:  # noqa: PTH123 (it is a descriptor)
        guard = subprocess.Popen(
            [sys.executable, "-I", "-S", __file__, str(scratch), *command],
            stdin=subprocess.PIPE,
            stdout=output,
            stderr=output,
            env={**inherited, "PYTHONUTF8": "1", **variables},
            start_new_session=True,
        )
    try:
        while True:
            with suppress(subprocess.TimeoutExpired):
                return Ending(guard.wait(SECONDS_BETWEEN_LOOKS), _end_of(Path(log)))
            watch(_end_of(Path(log)))
    finally:
        _end_with_children(guard.pid, is_running=guard.poll() is None)
        guard.communicate()


def _end_of(log: Path) -> str:
    with log.open("rb") as file:
        file.seek(max(0, log.stat().st_size - LAST_BYTES))
        return file.read().decode(errors="replace")


def _end_with_children(pid: int, is_running: bool = True) -> None:
    if sys.platform == "win32":
        if is_running:
            subprocess.run(["taskkill", "/F", "/T", "/PID", str(pid)], capture_output=True)
    else:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(pid, signal.SIGKILL)


def _guard(scratch: str, *command: str) -> int:
    def end_with_parent() -> None:
        os.read(0, 1)
        shutil.rmtree(scratch, ignore_errors=True)
        _end_with_children(os.getpid())

    try:
        program = subprocess.Popen(command, stdin=subprocess.DEVNULL, cwd=scratch)
    except OSError as error:
        sys.exit(f"{command[0]}: {error.strerror}")
    threading.Thread(target=end_with_parent, daemon=True).start()
    status = program.wait()
    return status if status >= 0 else 128 - status


if __name__ == "__main__":
    sys.exit(_guard(*sys.argv[1:]))
