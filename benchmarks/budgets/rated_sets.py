"""Public test sets in which judges rated every system, as arrays to replay."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

import numpy as np

from benchmarks.ted import read_ted
from corpora.formats.files import InputFile
from evaluation.metrics.likeness import likeness
from evaluation.stats.arrays import Floats, Ints, codes
from importing.reading.corpus import ReadSegment
from importing.reading.options import ReadOptions
from importing.reading.published import mt_metrics_eval
from importing.reading.records import MetricScores, ReadStudy

LEAST_SHARE_RATED = 0.5
Scores = dict[tuple[str, str], float]
"""The keys are a segment's id and a system's name."""


@dataclass(frozen=True)
class RatedSet:
    """The arrays' first two axes are segments and systems."""

    name: str
    documents: Ints
    tags: Ints
    scores: Floats
    texts: Ints
    """The systems that gave a segment the same translation have the same number."""
    predictors: Floats
    """Likeness comes first, and then each metric."""
    source_lengths: Ints
    lengths: Ints


def from_folder(folder: Path) -> Iterator[RatedSet]:
    """Reads mt-metrics-eval's layout. Each language pair and kind of human score is a set."""
    study = ReadStudy()
    files = [InputFile.from_path(path) for path in sorted(folder.rglob("*")) if path.is_file()]
    mt_metrics_eval.read(files, ReadOptions(), study)
    for part in (part for part in study.parts if part.ratings):
        for name, criterion in part.ratings.criteria.items():
            scores = {
                (rating.segment, rating.system): (
                    _from_penalty(rating.value) if criterion.lower_is_better else rating.value
                )
                for rating in part.ratings.ratings
                if rating.criterion == name
            }
            title = f"{'-'.join(part.direction)} {name}"
            yield _rated_set(title, part.corpus.entries, scores, part.scores)


def from_ted() -> RatedSet:
    entries, penalties = read_ted()
    scores = {cell: _from_penalty(value) for cell, value in penalties.items()}
    return _rated_set("TED en-de mqm", list(entries.values()), scores, [])


def _from_penalty(value: float) -> float:
    return 100 - 4 * value


def _rated_set(
    name: str, entries: list[ReadSegment], scores: Scores, metrics: list[MetricScores]
) -> RatedSet:
    """Keeps the machine systems, and the segments on which all of them were rated."""
    rated = [
        entry for entry in entries if any((entry.key, s) in scores for s in entry.translations)
    ]
    systems = [
        system
        for system in sorted(rated[0].translations)
        if not system.startswith(("ref", "synthetic_ref"))
        and fmean((entry.key, system) in scores for entry in rated) >= LEAST_SHARE_RATED
    ]
    rated = [entry for entry in rated if all((entry.key, s) in scores for s in systems)]

    def table(values: Scores) -> Floats:
        return np.array([[values.get((e.key, s)) for s in systems] for e in rated], np.float64)

    outputs = [[entry.translations[system] for system in systems] for entry in rated]
    texts = np.array([[row.index(text) for text in row] for row in outputs])
    same = texts[:, :, None] == texts[:, None]
    automatic = [table({(r.segment, r.system): r.value for r in m.rows}) for m in metrics]
    return RatedSet(
        name,
        codes(np.array([entry.document or f"segment {entry.key}" for entry in rated])),
        codes(np.array([str(entry.tags) for entry in rated])),
        # Every design gets the same score for the same text, so that none gains by chance.
        (same * table(scores)[:, None]).sum(axis=2) / same.sum(axis=2),
        texts,
        np.stack([likeness(outputs), *automatic], axis=2),
        np.array([len(entry.source) for entry in rated]),
        np.array([list(map(len, row)) for row in outputs]),
    )
