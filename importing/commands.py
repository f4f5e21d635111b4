"""The four import commands. They differ only in what they expect, and share their options.

Each runs its jobs after it has returned, when its files no longer take up memory.
"""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any

import click
from django.db import transaction

from corpora.formats.files import InputFile
from ground.accounts.command_project import project_for_command, project_option
from ground.cores import start_helpers
from ground.errors import InputError
from ground.jobs.inline import PrintedProgress, finishing_jobs
from ground.web.inputs import command_options
from importing.choices import ChoicesSerializer, choices_from
from importing.files import read_paths
from importing.pipeline import import_files
from importing.reading.corpus import SwappedLanguages
from importing.reading.sheets.uses import ROLES
from importing.sentences import notes_of, outcome_of
from importing.storing.progress import Batch
from importing.summary import Summary

BY = "the command line"
BYTES_WORTH_HELPERS = range(1_000_000, 30_000_000)
"""With larger files, helpers start only once the memory for reading them has been given back."""
_PAIRS = {
    "columns": ("--column", "HEADER=USE", f"Correct a guess. The uses are: {', '.join(ROLES)}."),
    "directions": ("--direction", "TAB=en,my", "The direction of one tab."),
    "names": ("--name", "TAB=NAME", "Another name for one tab’s dataset and campaign."),
}


def _options(without: str = "") -> Callable[[Any], Any]:
    """Every choice, apart from those that the command declares in its own way."""

    def decorate(command: Any) -> Any:
        command = project_option(command)
        for name, (flag, metavar, help_text) in _PAIRS.items():
            option = click.option(flag, name, multiple=True, metavar=metavar, help=help_text)
            command = option(command)
        names = [
            n for n in map(str, ChoicesSerializer().fields) if n not in (*_PAIRS, *without.split())
        ]
        return command_options(ChoicesSerializer, only=" ".join(names))(command)

    return decorate


_FILES = click.argument("paths", metavar="FILE...", nargs=-1, required=True)


@click.command("import-study")
@_FILES
@_options()
@finishing_jobs()
def import_study(paths: Sequence[str], **typed: Any) -> None:
    """Import texts and ratings together. Each tab becomes a dataset and a campaign."""
    typed["file_name"] = Path(paths[0]).absolute().stem
    _print_means(_run("study", read_paths(paths), typed))


@click.command("import-ratings")
@_FILES
@click.option("--campaign", metavar="NAME", required=True, help="A new or an imported campaign.")
@click.option("--dataset", metavar="NAME", help="The dataset that was rated.")
@_options(without="campaign dataset")
@finishing_jobs()
def import_ratings(paths: Sequence[str], **typed: Any) -> None:
    """Import ratings from a spreadsheet, MQM TSV, Appraise CSV or Pearmut JSONL."""
    _run("ratings", read_paths(paths), typed)


@click.command("import-scores")
@_FILES
@click.option("--dataset", metavar="NAME", required=True, help="The dataset that was scored.")
@_options(without="dataset")
@finishing_jobs()
def import_scores(paths: Sequence[str], **typed: Any) -> None:
    """Import the segment scores of COMET, BLEURT, MetricX or any other metric."""
    _run("scores", read_paths(paths), typed)


@click.command("import")
@click.argument("paths", metavar="[FILE]...", nargs=-1)
@click.option("--dataset", required=True, metavar="NAME", help="To make or add to.")
@click.option("--source", metavar="FILE", help="Sources, one a line.")
@click.option(
    "--reference", "references", multiple=True, metavar="[NAME=]FILE", help="References, likewise."
)
@click.option(
    "--system", "systems", multiple=True, metavar="NAME=FILE", help="A system’s translations."
)
@click.option("--documents", metavar="FILE", help="Each line’s document.")
@_options(without="dataset reference system")
@finishing_jobs()
def import_dataset(
    paths: Sequence[str],
    source: str | None,
    references: Sequence[str],
    systems: Sequence[str],
    documents: str | None,
    **typed: Any,
) -> None:
    """Import a dataset, or add segments, references and systems to one."""
    line_files = [(source, "source")] if source else []
    line_files += [_named(value, "reference") for value in references]
    line_files += [_named(value, "output") for value in systems]
    line_files += [(documents, "document")] if documents else []
    if bool(paths) == bool(line_files):
        raise click.UsageError("Give either FILE... or --source, --reference and --system.")
    files = read_paths([path for path, _ in line_files] or paths)
    if line_files:
        if len(files) != len(line_files):
            raise click.UsageError("--source, --reference and --system take files, not folders.")
        uses = [f"{file.name}={use}" for file, (_, use) in zip(files, line_files, strict=True)]
        typed |= {"format": "lines", "columns": uses}
    _run("texts", files, typed)


def _run(expects: str, files: Sequence[InputFile], typed: dict[str, Any]) -> Summary:
    pairs = {name: dict(_pair(value, name) for value in typed[name]) for name in _PAIRS}
    choices = choices_from(typed | pairs | {"expects": expects, "by": BY})
    needs_dataset = expects in ("ratings", "scores") and bool(choices.dataset)
    if expects == "texts" and sum(len(file.data) for file in files) in BYTES_WORTH_HELPERS:
        start_helpers(["corpora.checks.segments", "evaluation.metrics.batches"])
    project = project_for_command(typed["project_name"], create=not needs_dataset)
    try:
        summary = import_files(project, files, choices, _reporting_batch()).summary
    except SwappedLanguages as error:
        error.message += " Swap --from and --to or, if they are right, add --keep-languages."
        raise
    for note in [*summary["columns"], *notes_of(summary)]:
        click.echo(note, err=True)
    click.echo("\n".join(outcome_of(summary)))
    return summary


def _print_means(summary: Summary) -> None:
    for ratings in filter(None, (part["ratings"] for part in summary["parts"])):
        # The campaign may also have ratings that the file lacks.
        scope = " in this file" if ratings["unchanged"] else ""
        for place, criterion in enumerate(ratings["averaged"]):
            means = [(row["system"], row["means"][place]) for row in ratings["means"]]
            shown = ", ".join(f"{system} {mean:.2f}" for system, mean in means if mean is not None)
            click.echo(f"{ratings['name']}, mean {criterion}{scope}: {shown}")


def _named(value: str, role: str) -> tuple[str, str]:
    name, equals, path = value.partition("=")
    if not equals or Path(value).exists():
        return value, role
    return path, f"{role}:{name}"


def _pair(value: str, name: str) -> tuple[str, str]:
    key, equals, rest = value.rpartition("=")
    if not equals:
        flag, metavar, _ = _PAIRS[name]
        raise InputError(f'{flag} takes {metavar}, not "{value}".')
    return key, rest


def _reporting_batch() -> Batch:
    progress = PrintedProgress()

    def batch(done: int, total: int, message: str) -> AbstractContextManager[None]:
        progress.report(message, done, total)
        return transaction.atomic()

    return batch
