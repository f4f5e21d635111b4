"""Scores line-aligned files without storing anything."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from corpora.formats.damage import LOST_BURMESE, looks_lost
from corpora.formats.files import InputFile, read_aligned
from corpora.formats.limits import MAX_CHARACTERS, MEGABYTE
from corpora.text.languages import is_burmese, normalise_language, scripts_of
from corpora.text.letters import MYANMAR
from corpora.text.zawgyi import convert_column
from evaluation.metrics.base import Metric, Sample, Scorer, Settings, added_up
from evaluation.metrics.batches import Order, sum_orders
from evaluation.metrics.registry import METRICS, REFERENCE_METRICS
from ground.batching import batched
from ground.cores import spread
from ground.errors import InputError
from ground.tables import Column, Row, Table

COLUMNS = (
    Column("metric", "Metric"),
    Column("score", "Score", digits=3),
    Column("signature", "Signature"),
)
LINES_AT_ONCE = 1000
MOST_LINES_WHILE_WAITING = 3000
MOST_BYTES_WHILE_WAITING = 3 * MEGABYTE
TOO_LARGE_TO_WAIT = (
    f"This takes up to {MOST_LINES_WHILE_WAITING:,} lines and "
    f"{MOST_BYTES_WHILE_WAITING // MEGABYTE} MB. Upload more as a dataset, or use daing score."
)
SWAPPED = "Are --from and --to the wrong way round?"
OF_THE_SOURCE = "Give the language of the translation, not of the source."
RAW_BURMESE = (
    "Scored as it stands, with sacreBLEU's defaults. Burmese spacing is optional, so of these "
    "scores only chrF says much about quality."
)


def score_files(
    translation: InputFile,
    references: Sequence[InputFile],
    settings: Settings,
    metrics: Sequence[str] = (),
    *,
    source: InputFile | None = None,
    before_scoring: Callable[[Scorer, list[Sample]], None] = lambda scorer, samples: None,
    while_waiting: bool = False,
) -> Table:
    """An empty line in a reference or source file means that the segment lacks that text."""
    chosen = [METRICS[key] for key in dict.fromkeys(metrics or REFERENCE_METRICS)]
    if not references:
        # A neural metric then uses a model that needs none.
        chosen = [replace(m, uses_references=False) if m.kind == "neural" else m for m in chosen]
    if not any(metric.uses_references for metric in chosen):
        references = []
    elif not references:
        raise InputError("Give at least one reference file.")
    settings = replace(settings, language=normalise_language(settings.language))
    notes: list[str] = []
    lines = _read(translation, references, source, settings, notes, while_waiting)
    counted = [metric.key for metric in chosen if metric.key in REFERENCE_METRICS]
    totals: dict[str, float] = {}
    rows: list[Row] = []
    for metric in chosen:
        samples = lines
        if metric.uses_references:
            samples = _having("reference", samples, references[0], notes)
        if source and metric.uses_source:
            samples = _having("source", samples, source, notes)
        if not metric.uses_references:
            samples = [sample._replace(references=()) for sample in samples]
        own = settings
        if metric.kind == "neural":
            own = replace(own, parameters={**own.parameters, "with_references": bool(references)})
        scorer = metric.scorer(own)
        before_scoring(scorer, samples)
        if metric.key not in counted:
            totals[metric.key] = _asked(metric, scorer, samples, notes)
        elif metric.key not in totals:
            totals |= _counted_together(counted, settings, samples)
        counts = [len(sample.references) for sample in samples]
        signature = scorer.signature(counts) if metric.uses_references else scorer.settings
        rows.append({"metric": metric.key, "score": totals[metric.key], "signature": signature})
    return Table("scores", "Scores", COLUMNS, rows, list(dict.fromkeys(notes)))


def _counted_together(
    keys: Sequence[str], settings: Settings, samples: list[Sample]
) -> dict[str, float]:
    """Each batch goes to all the metrics in turn, so that its texts are cut into tokens once."""
    batches = [
        [Order(key, settings, batch) for key in keys] for batch in batched(samples, LINES_AT_ONCE)
    ]
    results = (sums for _, sums in spread(sum_orders, batches, len(batches)))
    return {
        key: METRICS[key].scorer(settings).from_counts(added_up(sums))
        for key, sums in zip(keys, zip(*results, strict=True), strict=True)
    }


def _asked(metric: Metric, scorer: Scorer, samples: list[Sample], notes: list[str]) -> float:
    """A model is asked once about each distinct line, and may give no score."""
    distinct = list(dict.fromkeys(samples))
    found = (s for batch in batched(distinct, scorer.batch_size) for s in scorer.score(batch))
    known = dict(zip(distinct, found, strict=True))
    if not (scores := [score for sample in samples if (score := known[sample])]):
        raise InputError(scorer.failure)
    if missing := len(samples) - len(scores):
        notes.append(
            f"{metric.key}: left out {missing} of {len(samples)} lines, "
            "whose replies could not be read."
        )
    return scorer.total(scores)


def _read(
    translation: InputFile,
    references: Sequence[InputFile],
    source: InputFile | None,
    settings: Settings,
    notes: list[str],
    while_waiting: bool,
) -> list[Sample]:
    files = [*([source] if source else []), translation, *references]
    if while_waiting and sum(len(file.data) for file in files) > MOST_BYTES_WHILE_WAITING:
        raise InputError(TOO_LARGE_TO_WAIT)
    aligned = read_aligned(files)
    if while_waiting and len(aligned[0]) > MOST_LINES_WHILE_WAITING:
        raise InputError(TOO_LARGE_TO_WAIT)
    columns = [] if source else [[""] * len(aligned[0])]
    for file, lines in zip(files, aligned, strict=True):
        is_source, is_output = not columns, len(columns) == 1
        language = settings.source_language if is_source else settings.language
        _check_lines(file, lines, language)
        if is_source or len(columns) == 2:
            _check_language(file, lines, language, SWAPPED if is_source else OF_THE_SOURCE)
        if is_burmese(language) and settings.raw and not is_source:
            notes.append(RAW_BURMESE)
        elif is_burmese(language):
            lines = _in_unicode(file, lines, notes, is_output)
        columns.append(lines)
    return [
        Sample(output, tuple(filter(None, targets)), text)
        for text, output, *targets in zip(*columns, strict=True)
    ]


def _having(text: str, samples: list[Sample], file: InputFile, notes: list[str]) -> list[Sample]:
    kept = [s for s in samples if (s.source if text == "source" else s.references)]
    if not kept:
        raise InputError(f"There is no {text} to score against.", file=file.name)
    if skipped := len(samples) - len(kept):
        notes.append(f"Left out {skipped} of {len(samples)} lines, which have no {text}.")
    return kept


def _in_unicode(file: InputFile, lines: list[str], notes: list[str], is_output: bool) -> list[str]:
    converted = convert_column(lines, is_output=is_output)
    if count := sum(before != after for before, after in zip(lines, converted, strict=True)):
        notes.append(f"{file.name}: converted {count} of {len(lines)} lines from Zawgyi.")
    return converted


def _check_lines(file: InputFile, lines: list[str], language: str) -> None:
    for number, line in enumerate(lines, 1):
        if len(line) > MAX_CHARACTERS:
            message = f"The line is longer than the limit of {MAX_CHARACTERS:,} characters."
            raise InputError(message, file=file.name, row=number)
    filled = [line for line in lines if line]
    if is_burmese(language) and 2 * sum(map(looks_lost, filled)) > len(filled):
        row = next(number for number, line in enumerate(lines, 1) if looks_lost(line))
        raise InputError(LOST_BURMESE, file=file.name, row=row)


def _check_language(file: InputFile, lines: list[str], language: str, advice: str) -> None:
    """Under the other direction's tokens, the scores would be wrong and look plausible."""
    letters = "".join("".join(lines).split())
    burmese = sum(map(len, re.findall(f"[{MYANMAR}]+", letters)))
    if "Mymr" not in scripts_of(language) and 2 * burmese > len(letters):
        raise InputError(f"This is in Burmese script. {advice}", file=file.name)
    if is_burmese(language) and letters and not burmese:
        raise InputError(f"This has no Burmese in it. {advice}", file=file.name)
