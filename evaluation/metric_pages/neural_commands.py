from typing import Any

import click

from evaluation.metric_pages.model_api import NeuralSerializer
from evaluation.metrics.neural.installed import install_comet
from evaluation.scoring.neural import start_neural
from ground.accounts.command_project import project_for_command, project_option
from ground.accounts.named import named
from ground.jobs.broker import queue_of
from ground.jobs.inline import finishing_jobs
from ground.web.inputs import command_options


@click.group()
def neural() -> None:
    """Score with COMET, BLEURT or MetricX."""


@neural.command(context_settings={"ignore_unknown_options": True})
@click.option("--python", metavar="PATH", help="A Python 3.12 or older, if Daing’s is newer.")
@click.argument("pip_arguments", nargs=-1, type=click.UNPROCESSED)
def setup(python: str | None, pip_arguments: tuple[str, ...]) -> None:
    """Install COMET in an environment of its own, in the data folder.

    Any other arguments go to pip, for example to choose a build of PyTorch.
    """
    click.echo(f"COMET is set up in {install_comet(python, pip_arguments)}.", err=True)


@neural.command()
@click.option("--dataset", "dataset_name", required=True, metavar="NAME")
@command_options(NeuralSerializer)
@project_option
def score(dataset_name: str, project_name: str | None, **given: Any) -> None:
    """Score a dataset’s translations. Run it again to resume."""
    project = project_for_command(project_name, create=False)
    dataset = named(project.datasets.filter(is_ready=True), dataset_name)
    with finishing_jobs():
        job = start_neural(dataset, **given, by_operator=True)
    if queue := queue_of(job.kind):
        click.echo(f"The job was sent to the queue “{queue}”. See the Metrics page.", err=True)
    else:
        click.echo("Scored. `daing export metrics` gives the results.", err=True)
