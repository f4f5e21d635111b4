import codecs
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path

import click

from annotation.models import Campaign
from annotation.recruiting.payments import PAYMENTS, RATES, payment_table
from corpora.findings.checking import check_dataset, rules_have_changed
from corpora.models import Dataset
from evaluation.exports.downloads import OTHER_TOOLS, TABLE_FORMATS, Download, save, table_download
from evaluation.exports.figure_views import figure_download
from evaluation.exports.registry import CAMPAIGN_TABLES, DATASET_TABLES, Options
from evaluation.figures.catalogue import FIGURES, IMAGE_TYPES
from evaluation.frames.studies import Study, study_of
from evaluation.scoring.jobs import finish_scoring
from evaluation.tables.labels import Subject, campaigns_in, datasets_of
from ground.accounts.command_project import project_for_command, project_option
from ground.accounts.models import Project
from ground.accounts.named import named
from ground.tables.writers import FORMATS, format_named
from ground.web.inputs import named_values

_BY_EXTENSION = {
    **{f".{format.extension}": name for name, format in FORMATS.items()},
    **{f".{name}": name for name in IMAGE_TYPES},
}
_NOT_TEXT = ("xlsx", "mt-metrics-eval", "test-set", "pdf", "png")

table_options = named_values("A slice or a method, such as tag=domain:news or test=wmt.")
campaign_option = click.option(
    "--campaign",
    "campaigns",
    metavar="NAME",
    multiple=True,
    help="Give it several times for the results of those campaigns as one study.",
)


def named_study(project: Project, names: Sequence[str]) -> Study:
    return study_of(named(Campaign.objects.filter(project=project), name) for name in names)


@click.command(
    epilog=f"Tables of a dataset: {', '.join(DATASET_TABLES)}.\n\n"
    f"Tables of a campaign or a study: {', '.join(CAMPAIGN_TABLES)}.\n\n"
    f"For one campaign, {PAYMENTS} has participants' ids, and takes {', '.join(RATES)}.\n\n"
    f"Figures, as svg, pdf or png: {', '.join(FIGURES)}."
)
@click.argument("table")
@click.option("--dataset", metavar="NAME")
@campaign_option
@click.option(
    "--format",
    "format_name",
    type=click.Choice([*TABLE_FORMATS, *IMAGE_TYPES], case_sensitive=False),
    help="CSV, unless the output's name ends otherwise.",
)
@click.option("--output", type=click.Path(dir_okay=False, allow_dash=True, path_type=Path))
@table_options
@project_option
def export(
    table: str,
    dataset: str | None,
    campaigns: Sequence[str],
    format_name: str | None,
    output: Path | None,
    options: dict[str, str],
    project_name: str | None,
) -> None:
    """Write a table or a figure to a file, or to standard output."""
    if (dataset is None) != bool(campaigns):
        raise click.UsageError("Give either --dataset or --campaign.")
    output = None if output == Path("-") else output
    format_name = format_name or _BY_EXTENSION.get(output.suffix.lower() if output else "", "csv")
    if output is None and format_name in _NOT_TEXT and sys.stdout.isatty():
        raise click.UsageError(f"{format_name} is not text. Name a file with --output.")
    project = project_for_command(project_name, create=False)
    subject: Subject = (
        named_study(project, campaigns)
        if campaigns
        else named(Dataset.objects.filter(project=project), dataset or "")
    )
    for each in datasets_of(subject):
        if rules_have_changed(each):
            check_dataset(each)
        finish_scoring(each)
    if table == PAYMENTS:
        download = _payments(subject, format_name, options)
    else:
        make = figure_download if format_name in IMAGE_TYPES else table_download
        download = make(subject, table, format_name, options)
    if output:
        save(download.chunks, output)
    else:
        _print(download.chunks)
    if format_name in ("csv", "json", *OTHER_TOOLS):
        for note in download.notes:
            click.echo(note, err=True)


def _payments(subject: Subject, format_name: str, options: Options) -> Download:
    """No page or endpoint that a viewer can open leads here."""
    if len(campaigns := campaigns_in(subject)) != 1:
        raise click.UsageError("Payments are of one campaign. Give --campaign once.")
    built, format = payment_table(campaigns[0], options), format_named(format_name)
    return Download(PAYMENTS, format.content_type, format.write(built), built.notes)


def _print(chunks: Iterable[bytes]) -> None:
    """Without the mark that Excel needs, which a script would read as part of the first column."""
    stdout = sys.stdout.buffer
    for number, chunk in enumerate(chunks):
        stdout.write(chunk if number else chunk.removeprefix(codecs.BOM_UTF8))
    stdout.flush()
