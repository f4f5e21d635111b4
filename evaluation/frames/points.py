"""Lines up the judges' means with the metrics' scores for the same translations."""

from dataclasses import dataclass

import numpy as np

from annotation.kinds.post_edit import PostEdit
from annotation.models import Criterion
from evaluation.frames import scores as reading
from evaluation.frames.comparing import SystemScore
from evaluation.frames.selection import Selection
from evaluation.frames.slices import KINDS
from evaluation.models import DatasetMetric
from evaluation.stats.arrays import TIE_DIGITS, Floats, Ints, values_at
from ground.errors import InputError


@dataclass(frozen=True)
class Points:
    """The judges' mean for each system on each segment, in order of system and then segment."""

    system: Ints
    segment: Ints
    human: Floats
    z: Floats
    ratings: Floats


def points_of(selection: Selection, criterion: Criterion) -> Points:
    found = selection.scores(criterion)
    segments, raw, z, ratings = (
        np.concatenate([getattr(own, name) for own in found.values()] or [np.zeros(0, np.int64)])
        for name in ("segments", "raw", "z", "ratings")
    )
    systems = np.repeat(np.array(list(found), dtype=np.int64), [len(s) for s in found.values()])
    return Points(systems, segments, raw.round(TIE_DIGITS), z, ratings)


def metrics_of(selection: Selection) -> list[DatasetMetric]:
    metrics, wanted = selection.frame.of_dataset.metrics, selection.options.metric
    if wanted and all(metric.key != wanted for metric in metrics):
        known = ", ".join(metric.key for metric in metrics) or "none"
        raise InputError(f"There is no metric “{wanted}”. This dataset has: {known}.")
    return [metric for metric in metrics if wanted in ("", metric.key)]


def metrics_for(selection: Selection, criterion: Criterion) -> list[DatasetMetric]:
    return [
        metric
        for metric in metrics_of(selection)
        # HTER is what the post-edits' own score is, so it would only follow itself.
        if metric.is_current and (criterion.kind, metric.kind) != (PostEdit.name, "post-edit")
    ]


def metric_at(selection: Selection, metric: DatasetMetric, systems: Ints, segments: Ints) -> Floats:
    """Returns the metric's score for each pair of a system and a segment, or NaN."""
    found = np.full(len(systems), np.nan)
    if not (packed := selection.frame.of_dataset.scores[metric.key]):
        return found
    for place, system_id in enumerate(selection.frame.system_ids):
        own = systems == place
        found[own] = values_at(*packed.values(system_id), segments[own])
    return found


def system_scores(selection: Selection, metric: DatasetMetric) -> dict[int, SystemScore]:
    """The scores cover the whole dataset or slice, rated or not, as in the dataset's own table."""
    chosen = (getattr(selection.options, kind) for kind in KINDS)
    key = ("system scores", metric.key, *chosen, *selection.frame.system_ids)
    return selection.frame.of_dataset.remember(
        key, lambda: _scores_on(selection, metric, selection.segments)
    )


def sample_scores(selection: Selection, metric: DatasetMetric) -> dict[int, SystemScore]:
    """The scores cover only the rated segments. There are none if that would change nothing."""

    def read() -> dict[int, SystemScore]:
        rated = [selection.ratings(c).scored().segment for c in selection.frame.criteria]
        found = _scores_on(selection, metric, np.unique(np.concatenate(rated))) if rated else {}
        whole = system_scores(selection, metric)
        return {s: own for s, own in found.items() if s not in whole or own.n != whole[s].n}

    return selection.remember(("sample scores", metric.key), read)


def _scores_on(
    selection: Selection, metric: DatasetMetric, segments: Ints | None
) -> dict[int, SystemScore]:
    ids = selection.frame.system_ids
    found = reading.system_scores(metric, ids, segments)
    return {ids.index(id_): score for id_, score in found.items()}
