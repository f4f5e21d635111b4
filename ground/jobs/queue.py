from collections.abc import Mapping
from contextvars import ContextVar
from typing import Any

from django.db import transaction
from django.db.models import Model, QuerySet
from django.utils import timezone

from ground.accounts.models import Project
from ground.jobs.broker import announce, queue_of
from ground.jobs.models import Job

# While a command runs its own jobs, their ids are collected here and not announced.
kept_for_command: ContextVar[list[int] | None] = ContextVar("kept_for_command", default=None)


def subject_of(thing: Model) -> str:
    return f"{thing._meta.model_name}:{thing.pk}"


def jobs_about(thing: Model) -> QuerySet[Job]:
    return Job.objects.filter(subject=subject_of(thing))


def enqueue(
    kind: str,
    project: Project,
    *,
    title: str,
    about: Model | None = None,
    params: Mapping[str, Any] | None = None,
    once: bool = False,
    alongside: bool = False,
) -> Job:
    """Queue a job, to start when the caller's transaction commits.

    Jobs of one kind about one thing run in turn, unless they may run `alongside` each other.
    With `once`, the same job that is still waiting serves instead of a new one.
    """
    subject = subject_of(about or project)
    same = {"project": project, "kind": kind, "subject": subject, "params": dict(params or {})}
    with transaction.atomic():
        # The lock keeps a waiting job from starting before the caller's change is visible.
        waiting = Job.objects.select_for_update().filter(state=Job.State.QUEUED, **same)
        job = (waiting.first() if once else None) or Job.objects.create(
            title=title, lane="" if alongside else f"{kind}:{subject}", **same
        )
        if once:
            job.checkpoint = {}
            job.save(update_fields=["checkpoint"])
            Job.objects.filter(**same).exclude(state__in=Job.ACTIVE).delete()
    _hand_over(job)
    return job


def cancel(job: Job) -> None:
    """The job stops at its next batch. What it has stored stays."""
    Job.objects.filter(pk=job.pk, state__in=Job.ACTIVE).update(
        state=Job.State.CANCELLED, lease_token=None, finished_at=timezone.now()
    )
    job.refresh_from_db()


def resume(job: Job) -> None:
    stopped = Job.objects.filter(pk=job.pk, state__in=Job.STOPPED)
    if stopped.update(
        state=Job.State.QUEUED,
        due_at=timezone.now(),
        finished_at=None,
        interruptions=0,
        message="",
        is_dismissed=False,
    ):
        _hand_over(job)
    job.refresh_from_db()


def dismiss(job: Job) -> None:
    Job.objects.filter(pk=job.pk, state__in=Job.STOPPED).update(is_dismissed=True)
    job.refresh_from_db()


def due_jobs() -> QuerySet[Job]:
    """List the jobs that may start, and those whose worker has stopped renewing its lease."""
    return Job.objects.filter(state__in=Job.ACTIVE, due_at__lte=timezone.now()).order_by("pk")


def _hand_over(job: Job) -> None:
    kept = kept_for_command.get()
    if kept is None or queue_of(job.kind):
        transaction.on_commit(lambda: announce(job.pk, job.kind))
    else:
        kept.append(job.pk)
