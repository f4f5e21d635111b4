from collections.abc import Sequence
from pathlib import Path

import click

from evaluation.exports.commands import campaign_option, named_study, table_options
from evaluation.exports.downloads import save
from evaluation.report.archive import report_download
from evaluation.scoring.jobs import finish_scoring
from evaluation.tables.labels import datasets_of
from ground.accounts.command_project import project_for_command, project_option
from ground.cores import collect_garbage_seldom


@click.command()
@campaign_option
@click.option(
    "--output", metavar="FILE.zip", required=True, type=click.Path(dir_okay=False, path_type=Path)
)
@table_options
@project_option
def report(
    campaigns: Sequence[str], output: Path, options: dict[str, str], project_name: str | None
) -> None:
    """Write a report, a methods paragraph, tables, figures and the ratings to one archive."""
    if not campaigns:
        raise click.UsageError("Name a campaign with --campaign.")
    chosen = named_study(project_for_command(project_name, create=False), campaigns)
    click.echo("Computing the tables and drawing the figures.", err=True)
    collect_garbage_seldom()
    for dataset in datasets_of(chosen):
        finish_scoring(dataset)
    save(report_download(chosen, options).chunks, output)
    click.echo(f"Wrote {output}. Unpack it and open report.html.", err=True)
