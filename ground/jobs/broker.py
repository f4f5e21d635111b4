"""Announce waiting jobs. If a message is lost, `workers.sweep` announces the job again."""

import logging
import threading
from functools import cache
from typing import TYPE_CHECKING

from django.conf import settings

if TYPE_CHECKING:
    from celery import Celery

RUN_JOB_TASK = "daing.run_job"
logger = logging.getLogger(__name__)
work_is_waiting = threading.Event()


@cache
def celery_app() -> "Celery":
    from celery import Celery

    app = Celery("daing", broker=settings.REDIS_URL)
    app.conf.update(
        task_ignore_result=True,
        worker_prefetch_multiplier=1,
        worker_hijack_root_logger=False,
        worker_redirect_stdouts=False,
        worker_enable_remote_control=False,
        broker_connection_retry_on_startup=True,
        broker_connection_max_retries=None,
    )
    return app


def queue_of(kind: str) -> str | None:
    """Name the queue of a kind of job that has workers of its own."""
    return (settings.REDIS_URL and settings.JOB_QUEUES.get(kind)) or None


def announce(job_id: int, kind: str) -> None:
    if not settings.REDIS_URL:
        work_is_waiting.set()
        return
    app = celery_app()
    impatient = {"max_retries": 0, "socket_connect_timeout": 2, "socket_timeout": 2}
    try:
        with app.connection_for_write(transport_options=impatient) as connection:
            queue = queue_of(kind)
            app.send_task(RUN_JOB_TASK, [job_id], queue=queue, connection=connection, retry=False)
    except Exception as error:
        logger.warning("Job %s waits for Redis: %s", job_id, type(error).__name__)
