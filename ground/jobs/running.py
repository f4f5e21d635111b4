"""A job runs under a lease, so that another process can take over when this one dies."""

import logging
import threading
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from datetime import datetime, timedelta
from typing import Any

from django.conf import settings
from django.db import (
    DatabaseError,
    IntegrityError,
    InterfaceError,
    OperationalError,
    connection,
    transaction,
)
from django.db.models import Case, F, QuerySet, When
from django.utils import timezone
from django.utils.module_loading import import_string

from ground.errors import InputError
from ground.jobs.models import Job
from ground.jobs.queue import due_jobs
from ground.storable import made_storable

MOST_INTERRUPTIONS = 10
logger = logging.getLogger(__name__)
shutting_down = threading.Event()
_current_run: ContextVar["Run | None"] = ContextVar("current_run", default=None)


class Stopped(BaseException):
    """The job was cancelled or taken over, or the process is ending. Do not catch this."""


def _lease_end(interruptions: int = 0) -> datetime:
    """A job that keeps dying waits ever longer, so a burst of restarts cannot use up its tries."""
    patience = 2 ** max(0, interruptions - 2)
    return timezone.now() + timedelta(seconds=settings.JOB_LEASE_SECONDS * patience)


class Run:
    """A handler gets one of these. It may run again after a crash, so it must skip stored work.

    It looks ids up within the job's project, since a restore frees the ids of deleted rows.
    """

    def __init__(self, job: Job, watch: Callable[[Job], None] | None = None) -> None:
        self.job = job
        self.params: dict[str, Any] = job.params
        self._watch = watch

    @property
    def row(self) -> QuerySet[Job]:
        """This query finds the job's row only while this run holds the lease."""
        return Job.objects.filter(pk=self.job.pk, lease_token=self.job.lease_token)

    def renew(self, **changes: Any) -> bool:
        interruptions = changes.get("interruptions", self.job.interruptions)
        return bool(self.row.update(due_at=_lease_end(interruptions), **changes))

    def progress(self, **changes: Any) -> None:
        """Record any of `done`, `total`, `message` and `checkpoint`, or raise Stopped."""
        if changes.get("done", 0) > self.job.done:
            changes["interruptions"] = 0
        if not self.renew(**changes):
            raise Stopped
        for field, value in changes.items():
            setattr(self.job, field, value)
        if self._watch:
            self._watch(self.job)
        if not connection.in_atomic_block and shutting_down.is_set():
            raise Stopped

    @contextmanager
    def batch(self, **changes: Any) -> Iterator[None]:
        """Commit a block with its progress, but only if this run still holds the lease."""
        with transaction.atomic():
            self.progress(**changes)
            yield
        if shutting_down.is_set():
            raise Stopped

    def check(self) -> None:
        """Raise Stopped if the job should stop. Unlike `progress`, this writes nothing."""
        if shutting_down.is_set() or not self.row.exists():
            raise Stopped

    def sleep(self, seconds: float) -> None:
        until = time.monotonic() + seconds
        while (left := until - time.monotonic()) > 0:
            shutting_down.wait(min(left, 1))
            self.check()


def report_progress(**changes: Any) -> None:
    """Do as `Run.progress` does, from code that may or may not be running in a job."""
    if run := _current_run.get():
        run.progress(**changes)


def run_job(job_id: int, watch: Callable[[Job], None] | None = None) -> bool:
    """Run the job if it is due and nobody else has it. Say whether it ran."""
    job = _claim(job_id)
    if job is None:
        return False
    run = Run(job, watch)
    try:
        if job.interruptions > MOST_INTERRUPTIONS:
            raise InputError("The worker died each time it tried. It may need more memory.")
        with _running(run):
            message = import_string(settings.JOB_HANDLERS[job.kind])(run)
    except Stopped:
        run.row.update(state=Job.State.QUEUED, lease_token=None, due_at=timezone.now())
    except InputError as error:
        _finish(run, Job.State.FAILED, str(error))
    except (OperationalError, InterfaceError):
        # The database is away or the disk is full. The lease runs out, and the job is run again.
        raise
    except Exception:
        logger.exception("Job %s (%s) failed", job.pk, job.kind)
        _finish(run, Job.State.FAILED, "This is a fault in Daing. The server's log has the cause.")
    else:
        _finish(run, Job.State.DONE, message or "")
    return True


def _claim(job_id: int) -> Job | None:
    token = uuid.uuid4()
    died = Case(When(state=Job.State.RUNNING, then=1), default=0)
    try:
        with transaction.atomic():
            due_jobs().filter(pk=job_id).update(
                state=Job.State.RUNNING,
                lease_token=token,
                due_at=_lease_end(),
                interruptions=F("interruptions") + died,
            )
    except IntegrityError:  # Its lane is busy.
        return None
    return Job.objects.filter(pk=job_id, lease_token=token).select_related("project").first()


def _finish(run: Run, state: str, message: str) -> None:
    message = made_storable(message)
    run.row.update(state=state, message=message, lease_token=None, finished_at=timezone.now())


@contextmanager
def _running(run: Run) -> Iterator[None]:
    """Renews the lease meanwhile, because one batch can outlast it, as when a model loads."""
    over = threading.Event()
    run.renew()

    def renew() -> None:
        while not over.wait(settings.JOB_LEASE_SECONDS / 3):
            with suppress(DatabaseError, InterfaceError):
                run.renew()
            connection.close()

    threading.Thread(target=renew, daemon=True).start()
    outer = _current_run.set(run)
    try:
        yield
    finally:
        _current_run.reset(outer)
        over.set()
