import time
from contextlib import suppress

from annotation.campaigns.progress import CONTENTS
from annotation.models import Criterion
from corpora.models import Dataset
from evaluation.frames.layout import LAYOUT
from evaluation.frames.loading import DATASET_FRAME
from evaluation.frames.snapshot import take_snapshot
from evaluation.frames.summaries import SUMMARIES
from evaluation.metrics.learned import Training, verdict
from evaluation.scoring import neural, similarity
from evaluation.scoring.computing import Progress, update_scores
from evaluation.scoring.external import scores_changed
from evaluation.scoring.learning import check_references, learn_metric, teachers
from ground.derived.store import remove_unclaimed_files
from ground.errors import InputError
from ground.jobs.models import Job
from ground.jobs.queue import enqueue, jobs_about
from ground.jobs.running import Run

SECONDS_BETWEEN_REPORTS = 0.5


def run_scoring(run: Run) -> None:
    with suppress(Dataset.DoesNotExist):
        dataset = run.job.project.datasets.get(id=run.params["dataset"])
        LAYOUT.get(dataset)  # First, since every page of results needs it.
        update_scores(dataset, _progress_of(run))
        DATASET_FRAME.get(dataset)
        SUMMARIES.get(dataset, {})
        remove_unclaimed_files()
        similarity.follow_changes(dataset)
        neural.follow_changes(dataset)


def finish_scoring(dataset: Dataset) -> None:
    """Bring the scores up to date in this process, for a command that is about to read them."""
    update_scores(dataset, lambda done, total: None)


def request_scoring(dataset: Dataset) -> None:
    """Queue the job if a score is stale. New post-edits, unlike new texts, queue none themselves.

    Opening a page must not undo a cancellation, or retry a failure for ever.
    """
    if take_snapshot(dataset).is_scored:
        return
    latest = jobs_about(dataset).filter(kind="score").order_by("id").last()
    if latest is None or latest.state == Job.State.DONE:
        scores_changed(dataset)


def prepare_large_datasets() -> None:
    """After a restore or an upgrade, jobs compute ahead of time what pages would wait for."""
    remove_unclaimed_files()
    for dataset in Dataset.objects.filter(is_ready=True):
        DATASET_FRAME.prepare(dataset)
        SUMMARIES.prepare(dataset, {})
        for campaign in dataset.campaigns.all():
            CONTENTS.prepare(campaign)


def start_learning(dataset: Dataset, criterion: Criterion) -> Job:
    check_references(dataset, criterion)
    return enqueue(
        "learn",
        dataset.project,
        title=f"Learning a metric from {criterion.campaign.name}",
        about=dataset,
        params={"dataset": dataset.id, "criterion": criterion.id},
        once=True,
    )


def run_learning(run: Run) -> str:
    dataset = run.job.project.datasets.filter(id=run.params["dataset"]).first()
    criterion = teachers(dataset).filter(id=run.params["criterion"]).first() if dataset else None
    if dataset is None or criterion is None:
        raise InputError("The dataset or the campaign has been deleted.")
    training: Training = learn_metric(dataset, criterion, _progress_of(run)).parameters
    scores_changed(dataset)
    return verdict(training)


def _progress_of(run: Run) -> Progress:
    """The result is called for every segment, so a run of very long ones can be cancelled."""
    reported_at = 0.0

    def report(done: int, total: int) -> None:
        nonlocal reported_at
        if done == total or time.monotonic() - reported_at > SECONDS_BETWEEN_REPORTS:
            run.progress(done=done, total=total)
            reported_at = time.monotonic()

    return report
