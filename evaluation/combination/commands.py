import csv
import sys
from typing import Any

import click

from evaluation.combination.api import CombinationSerializer
from evaluation.combination.making import start_combining
from evaluation.combination.tables import combination_table
from evaluation.scoring.jobs import finish_scoring
from ground.accounts.command_project import project_for_command, project_option
from ground.accounts.named import named
from ground.jobs.inline import finishing_jobs
from ground.web.inputs import command_options


@click.command()
@click.option("--dataset", "dataset_name", required=True, metavar="NAME")
@command_options(CombinationSerializer)
@project_option
def combine(dataset_name: str, project_name: str | None, **options: Any) -> None:
    """Make a system that picks one translation for each segment, and print its held-out scores."""
    project = project_for_command(project_name, create=False)
    dataset = named(project.datasets.filter(is_ready=True), dataset_name)
    finish_scoring(dataset)
    with finishing_jobs():
        job = start_combining(dataset, **options)
    table = combination_table(dataset, {"system": job.params["name"]})
    columns = ["system", "metric", "score"]
    writer = csv.DictWriter(sys.stdout, columns, extrasaction="ignore", lineterminator="\n")
    writer.writeheader()
    writer.writerows(row for row in table.rows if row["metric"] == job.params["tune_on"])
