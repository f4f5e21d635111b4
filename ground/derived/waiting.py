"""The one rule for when a page computes a derived value itself, and when it waits for a job."""

from collections.abc import Sequence
from datetime import timedelta
from typing import Any

from django.db.models import QuerySet
from django.utils import timezone

from ground.jobs.models import Job
from ground.jobs.queue import enqueue, jobs_about

SECONDS_IN_A_PAGE = 0.2
SECONDS_WITHOUT_A_JOB = 15
WAIT_FOR_A_WORKER = timedelta(seconds=10)
# While judges work, a value is out of date as soon as its job has ended.
WAIT_TO_ASK_AGAIN = timedelta(seconds=30)
# After a change of text, the checks and then the scores each outdate a value once more.
JOBS_IN_A_ROW = 4
SECONDS_WORTH_ANOTHER_JOB = 0.5


def leaves_to_job(kind: str, title: str, owner: Any, args: Sequence[Any], seconds: float) -> bool:
    """Quick work is done by the page, and slower work by a job whose progress the page shows.

    If that job was stopped, keeps ending without helping, or finds no worker, the page does the
    work after all, unless it would take too long for any request.
    """
    if seconds <= SECONDS_IN_A_PAGE:
        _end_run(kind, owner, args)
        return False
    if seconds > SECONDS_WITHOUT_A_JOB:
        ask_for_job(kind, title, owner, args, pause=timedelta())
        return True
    job, now = ask_for_job(kind, title, owner, args), timezone.now()
    if job.state == Job.State.DONE and seconds > SECONDS_WORTH_ANOTHER_JOB:
        job = _once_more(job, owner)
    is_fresh = job.state == Job.State.QUEUED and job.due_at > now - WAIT_FOR_A_WORKER
    return is_fresh or (job.state == Job.State.RUNNING and job.due_at > now)


def _end_run(kind: str, owner: Any, args: Sequence[Any]) -> None:
    """The jobs so far have helped, so they must not count against those after the next change."""
    ended = _jobs_for(owner, _params(kind, owner, args)).filter(state=Job.State.DONE)
    if ended.exists():  # Deleting nothing would still make the page wait for its turn to write.
        ended.delete()


def _once_more(job: Job, owner: Any) -> Job:
    """The jobs of one run stay in the table to be counted."""
    if _jobs_for(owner, job.params).count() >= JOBS_IN_A_ROW:
        return job
    return enqueue(
        job.kind, owner.project, title=job.title, about=owner, params=job.params, alongside=True
    )


def ask_for_job(
    kind: str, title: str, owner: Any, args: Sequence[Any], pause: timedelta = WAIT_TO_ASK_AGAIN
) -> Job:
    """Opening a page never undoes a cancellation or retries a failure, until the owner changes."""
    params = _params(kind, owner, args)
    job = _jobs_for(owner, params).order_by("id").last()
    ended_at = job.finished_at if job and job.state == Job.State.DONE else None
    if job and not (ended_at and ended_at < timezone.now() - pause):
        return job
    title = f"{title}: {owner}"
    return enqueue(
        "derive", owner.project, title=title, about=owner, params=params, once=True, alongside=True
    )


def _params(kind: str, owner: Any, args: Sequence[Any]) -> dict[str, Any]:
    named = [owner._meta.label, owner.pk]
    return {"name": kind, "owner": named, "revision": owner.revision, "arguments": list(args)}


def _jobs_for(owner: Any, params: dict[str, Any]) -> QuerySet[Job]:
    return jobs_about(owner).filter(kind="derive", params=params)
