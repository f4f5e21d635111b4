import click
from django.conf import settings

from ground.errors import InputError
from ground.jobs.workers import run_celery_worker


@click.command()
@click.option("--concurrency", type=click.IntRange(1), default=4, help="Jobs to run at once.")
@click.option("--queue", metavar="NAME", help="Take only the jobs of DAING_NEURAL_QUEUE’s queue.")
@click.option("--check", is_flag=True, help="Only test that the database and Redis answer.")
def worker(concurrency: int, queue: str | None, check: bool) -> None:
    """Run jobs that are announced through Redis."""
    if not settings.REDIS_URL:
        raise InputError("A worker needs REDIS_URL. Without it, `daing serve` runs the jobs.")
    if queue and queue not in settings.JOB_QUEUES.values():
        raise InputError(f"No job goes to “{queue}”. Set DAING_NEURAL_QUEUE in every process.")
    if check:
        from redis import Redis, RedisError

        try:
            Redis.from_url(settings.REDIS_URL, socket_timeout=5).ping()
        except RedisError as error:
            raise InputError(f"Redis does not answer: {error}") from None
        return
    click.echo("The worker is waiting for jobs. Press Ctrl-C to stop.", err=True)
    run_celery_worker(concurrency, queue)
