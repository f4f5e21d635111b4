from daing.jobs.running import Run
from evaluation.results.answers import Answers, stamp_of
from evaluation.scoring.preparing import prepare_arrays


def run_reading(run: Run) -> None:
    if campaign := run.job.project.campaigns.filter(id=run.params["campaign"]).first():
        Answers(campaign, stamp_of(campaign)).read()
        for _ in prepare_arrays(campaign.dataset):
            run.progress()
