"""A command finishes its jobs before it exits, with no server or worker running."""

import gc
import time
from collections.abc import Iterator
from contextlib import contextmanager

import click

from ground.cores import collect_garbage_seldom
from ground.errors import InputError
from ground.jobs.models import Job
from ground.jobs.queue import cancel, due_jobs, kept_for_command
from ground.jobs.running import run_job

SECONDS_BETWEEN_REPORTS = 2


class PrintedProgress:
    """Progress is printed only every few seconds, so quick work prints nothing."""

    def __init__(self) -> None:
        self._reported_at = time.monotonic()

    def report(self, doing: str, done: int, total: int) -> None:
        if total and time.monotonic() - self._reported_at > SECONDS_BETWEEN_REPORTS:
            self._reported_at = time.monotonic()
            click.echo(f"{doing}: {done:,} of {total:,}", err=True)


@contextmanager
def finishing_jobs() -> Iterator[None]:
    """Run the jobs queued inside the block, and those that they queue, when it ends."""
    job_ids: list[int] = []
    restore = kept_for_command.set(job_ids)
    try:
        yield
        if job_ids:
            gc.collect()  # An import leaves its whole plan behind.
            collect_garbage_seldom()
        failures = []
        while job_ids:
            job = _see_through(job_ids.pop(0))
            if job and job.state != Job.State.DONE:
                failures.append(f"{job.title}: {job.message or job.get_state_display()}")
            elif job and job.message:
                click.echo(job.message, err=True)
    finally:
        kept_for_command.reset(restore)
    if failures:
        raise InputError("\n".join(failures))


def _see_through(job_id: int) -> Job | None:
    progress = PrintedProgress()

    def report(job: Job) -> None:
        progress.report(job.title, job.done, job.total)

    while (job := Job.objects.filter(pk=job_id).first()) and job.is_active:
        # A dead process's job may be ahead of this one in its lane.
        ahead = due_jobs().filter(lane=job.lane, state=Job.State.RUNNING).exclude(lane="")
        try:
            if not run_job((ahead.first() or job).pk, report):
                time.sleep(0.2)
        except KeyboardInterrupt:
            cancel(job)
            raise
    return job
