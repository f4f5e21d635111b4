from corpora.changes import follow_up
from corpora.findings.arrays import prepare_findings
from corpora.findings.checking import check_dataset, rules_have_changed
from corpora.findings.harm import estimated_harm
from corpora.models import Dataset
from ground.jobs.models import Job
from ground.jobs.queue import jobs_about
from ground.jobs.running import Run


def check_again_after_upgrade() -> None:
    """Findings made by an earlier version's rules are made again."""
    for dataset in Dataset.objects.filter(is_ready=True).select_related("project"):
        if rules_have_changed(dataset) and not checks_are_unfinished(dataset):
            follow_up(dataset, "check")


def checks_are_unfinished(dataset: Dataset) -> bool:
    latest = jobs_about(dataset).filter(kind="check").order_by("id").last()
    return latest is not None and latest.state != Job.State.DONE


def run_checks(run: Run) -> None:
    if dataset := run.job.project.datasets.filter(id=run.params["dataset"]).first():
        run.progress(done=0, total=dataset.segments.count())
        check_dataset(dataset, lambda done: run.progress(done=done))
        prepare_findings(dataset)
        estimated_harm(dataset)  # It is kept now, so that no page has to read every source.
