"""The two places where jobs run: a process beside the web server, or a Celery worker."""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from datetime import timedelta

from django.conf import settings
from django.db import DatabaseError, InterfaceError, connection
from django.utils import timezone

from ground.cores import Child, beside_a_server, collect_garbage_seldom
from ground.jobs.broker import RUN_JOB_TASK, announce, celery_app, work_is_waiting
from ground.jobs.models import Job
from ground.jobs.process import run_jobs_for_server
from ground.jobs.queue import due_jobs
from ground.jobs.running import run_job, shutting_down

POLL_SECONDS = 2
LOCAL_THREADS = 4
SECONDS_TO_STOP = 5
logger = logging.getLogger(__name__)


def run_due_jobs() -> None:
    """Run jobs until none is left that this thread can claim."""
    while not shutting_down.is_set():
        if not any(run_job(job_id) for job_id in due_jobs().values_list("pk", flat=True)):
            return


def sweep() -> None:
    """Announce again the jobs whose message was lost or whose worker died."""
    now = timezone.now()
    recently = now - timedelta(seconds=settings.JOB_LEASE_SECONDS)
    for job_id, kind in due_jobs().exclude(sent_at__gt=recently).values_list("pk", "kind"):
        Job.objects.filter(pk=job_id).update(sent_at=now)
        announce(job_id, kind)


@contextmanager
def jobs_in_another_process() -> Iterator[None]:
    """Jobs then take no time from this process's pages. If theirs dies, another is started."""

    def start() -> Child:
        # The server may have withdrawn this permission since the settings were read.
        return Child(run_jobs_for_server, settings.ALLOW_PRIVATE_ADDRESSES)

    child = start()

    def wake() -> None:
        nonlocal child
        if not child.process.is_alive():
            logger.warning("The process that runs jobs has ended, and is started again.")
            child = start()
        with suppress(OSError):
            child.pipe.send_bytes(b"work")

    try:
        with _in_threads(wake, 1):
            yield
    finally:
        child.pipe.close()
        child.process.join(2 * SECONDS_TO_STOP)
        child.process.kill()


def jobs_in_this_process() -> AbstractContextManager[None]:
    beside_a_server.set()
    return _in_threads(run_due_jobs, LOCAL_THREADS)


@contextmanager
def _in_threads(step: Callable[[], None], count: int) -> Iterator[None]:
    threads = [_keep_doing(step) for _ in range(count)]
    try:
        yield
    finally:
        shutting_down.set()
        work_is_waiting.set()
        deadline = time.monotonic() + SECONDS_TO_STOP
        for thread in threads:
            thread.join(max(0, deadline - time.monotonic()))


def run_celery_worker(concurrency: int, queue: str | None = None) -> None:
    from celery import signals

    def run_announced_job(job_id: int) -> None:
        with _surviving_failures():
            if run_job(job_id):
                # The next job in its lane was turned away while this one ran.
                for waiting in due_jobs().exclude(lane="").values_list("pk", "kind"):
                    announce(*waiting)

    beside_a_server.set()
    collect_garbage_seldom()
    app = celery_app()
    app.task(name=RUN_JOB_TASK)(run_announced_job)
    signals.worker_shutting_down.connect(lambda **_: shutting_down.set(), weak=False)
    signals.setup_logging.connect(lambda **_: None, weak=False)
    _keep_doing(sweep)
    app.worker_main(
        [
            *("--quiet", "worker", "--pool=threads", f"--concurrency={concurrency}"),
            *("--without-gossip", "--without-mingle", "--without-heartbeat"),
            *([f"--queues={queue}"] if queue else []),
        ]
    )


def _keep_doing(step: Callable[[], None]) -> threading.Thread:
    def loop() -> None:
        while not shutting_down.is_set():
            work_is_waiting.clear()
            with _surviving_failures():
                step()
            work_is_waiting.wait(POLL_SECONDS)

    thread = threading.Thread(target=loop, daemon=True)
    thread.start()
    return thread


@contextmanager
def _surviving_failures() -> Iterator[None]:
    try:
        connection.close_if_unusable_or_obsolete()
        yield
    except (DatabaseError, InterfaceError) as error:
        logger.warning("Jobs wait for the database: %s", error)
        connection.close()
    except Exception:
        # Nothing would start this thread again, and jobs would wait for ever.
        logger.exception("A job's runner failed")
