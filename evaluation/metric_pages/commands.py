"""`daing score` starts without Django, which takes longer to load than a file takes to score."""

import csv
import sys
from contextlib import ExitStack, closing
from dataclasses import replace
from pathlib import Path

import click

from corpora.formats.files import InputFile
from corpora.text.languages import normalise_language
from evaluation.metrics.base import Sample, Scorer, Settings
from evaluation.metrics.model_judge import TASKS, JudgeScorer, question
from evaluation.metrics.options import BETA_HELP, LARGEST_BETA, RAW_HELP, TOKENISER_HELP, TOKENISERS
from evaluation.metrics.registry import REFERENCE_METRICS, SOURCE_METRICS
from evaluation.scoring.files import COLUMNS, score_files
from ground.errors import InputError

EXISTING_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


class Command(click.Command):
    """Takes `--reference a b` as well as `--reference a --reference b`."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        spelt_out: list[str] = []
        for argument in args:
            if spelt_out[-2:-1] == ["--reference"] and not argument.startswith("-"):
                spelt_out.append("--reference")
            spelt_out.append(argument)
        return super().parse_args(ctx, spelt_out)


@click.command(cls=Command)
@click.option(
    "--reference", "references", type=EXISTING_FILE, multiple=True, help="One or more files."
)
@click.option("--translation", type=EXISTING_FILE, required=True, help="A line for each segment.")
@click.option("--to", required=True, help="The language of the translation.")
@click.option("--raw", is_flag=True, help=f"Score Burmese as it stands. {RAW_HELP}")
@click.option(
    "--beta", type=click.IntRange(1, LARGEST_BETA), default=2, help=f"chrF’s. {BETA_HELP}"
)
@click.option(
    "--tokeniser", type=click.Choice(TOKENISERS, case_sensitive=False), help=TOKENISER_HELP
)
@click.option(
    "--metric",
    "metrics",
    type=click.Choice([*REFERENCE_METRICS, *SOURCE_METRICS], case_sensitive=False),
    multiple=True,
    help="May be repeated. By default, all that use references.",
)
@click.option("--source", type=EXISTING_FILE, help=f"For {', '.join(SOURCE_METRICS)}.")
@click.option("--from", "source_language", help="The language of the source.")
@click.option("--model", help="The model of a metric that needs --source.")
@click.option("--yes", is_flag=True, help="The text may be sent to the chat service.")
def score(
    references: tuple[Path, ...],
    translation: Path,
    to: str,
    metrics: tuple[str, ...],
    raw: bool,
    beta: int,
    tokeniser: str | None,
    source: Path | None,
    source_language: str | None,
    model: str | None,
    yes: bool,
) -> None:
    """Score a file of translations. Stores nothing, and prints CSV."""
    by_source = [key for key in SOURCE_METRICS if key in metrics]
    by_reference = [key for key in metrics if key not in by_source]
    if by_source and not (source and source_language):
        raise InputError(f"{by_source[0]} needs --source and --from.")
    if source and not (metrics or references):
        raise InputError(f"With --source, give --metric: {', '.join(SOURCE_METRICS)}.")
    if model and len(by_source) > 1 and not TASKS.keys() >= set(by_source):
        raise InputError(f"{' and '.join(by_source)} cannot share a --model. Run them apart.")
    parameters = {"model": model} if model else {}
    settings = Settings(to, raw, beta, tokeniser=tokeniser or "", parameters=parameters)
    if by_source:
        settings = replace(settings, source_language=normalise_language(source_language or ""))
    if TASKS.keys() & by_source:
        import django

        django.setup()
        from corpora.fetching.accounts import operator_connection
        from corpora.fetching.commands import ask_to_send
        from corpora.fetching.plans import CostEstimate

        settings = replace(settings, connection=operator_connection("chat"))

    with ExitStack() as stack:
        if "redis" not in sys.modules:
            # sacreBLEU's lock library loads this if it can, which takes a fifth of the whole time.
            sys.modules["redis"] = None  # type: ignore[assignment]
            stack.callback(sys.modules.pop, "redis")

        def ask_before_sending(scorer: Scorer, samples: list[Sample]) -> None:
            if isinstance(scorer, JudgeScorer):
                provider = stack.enter_context(closing(scorer.provider))
                provider.validate()
                questions = list(dict.fromkeys(map(question, samples)))
                ask_to_send(CostEstimate.of(provider, questions, len(samples)), yes)

        table = score_files(
            InputFile.from_path(translation),
            [InputFile.from_path(path) for path in references],
            settings,
            [*by_reference, *by_source],
            source=InputFile.from_path(source) if source and by_source else None,
            before_scoring=ask_before_sending,
        )
    writer = csv.DictWriter(sys.stdout, [column.key for column in COLUMNS], lineterminator="\n")
    writer.writeheader()
    writer.writerows(table.rows)
    for note in table.notes:
        click.echo(note, err=True)
