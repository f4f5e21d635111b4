"""The process in which `daing serve` runs its jobs. It starts before Django has been set up."""

import signal
import sys
from contextlib import suppress
from typing import Any

import django
from django.conf import settings


def run_jobs_for_server(pipe: Any, allow_private_addresses: bool) -> None:
    """Each message says that there may be work. The pipe closes when the server ends or dies."""
    django.setup()
    settings.ALLOW_PRIVATE_ADDRESSES = allow_private_addresses
    from ground.jobs.broker import work_is_waiting
    from ground.jobs.workers import jobs_in_this_process

    # A job that holds SQLite's write lock must not wait long for another job's thread.
    sys.setswitchinterval(0.0005)
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    with jobs_in_this_process(), suppress(EOFError, OSError):
        while True:
            pipe.recv_bytes()
            work_is_waiting.set()
