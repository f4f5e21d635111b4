"""How often each metric prefers the translation that the judges did, on the same pairs."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from annotation.models import Criterion
from evaluation.frames.loading import STRIDE
from evaluation.frames.points import metric_at, metrics_for, points_of
from evaluation.frames.selection import Selection, StudySelection
from evaluation.stats.arrays import Floats, Ints, count_distinct
from evaluation.stats.correlation import pair_outcomes
from evaluation.stats.intervals import shortage
from evaluation.stats.means import Mean, mean_of

# A metric with fewer scores than this share of the fullest one's would shrink the others' data.
LEAST_COVERAGE = 0.8


class Accuracies(NamedTuple):
    by_metric: dict[str, Mean]
    """It is empty where there are too few pairs for a test, or every metric is left out."""
    labels: dict[str, str]
    left_out: list[str]
    campaigns: int = 0
    """This many of the study's campaigns have pairs that the metrics scored."""


def accuracies_of(selection: StudySelection, criterion: Criterion) -> Accuracies | None:
    """Returns None if no metric has scored a rated translation."""
    labels: dict[str, str] = {}
    outcomes: dict[str, list[Floats]] = defaultdict(list)
    pairs: list[Ints] = []
    for part, own in selection.in_parts(criterion):
        segments, by_metric = _outcomes(part, own, labels)
        if len(segments):
            pairs.append(selection.frame.campaigns.index(part.frame.campaign) * STRIDE + segments)
            for key, values in by_metric.items():
                outcomes[key].append(values)
    if not labels:
        return None
    everywhere = {key: own for key, own in outcomes.items() if len(own) == len(pairs)}
    if not everywhere:
        return Accuracies({}, labels, [labels[key] for key in outcomes])
    segments = np.concatenate(pairs)
    clusters, strata = selection.clusters(segments), selection.strata(segments)
    if shortage(count_distinct(segments), count_distinct(clusters)):
        return Accuracies({}, labels, [])
    means = {key: mean_of(np.concatenate(own), clusters, strata) for key, own in everywhere.items()}
    left_out = [label for key, label in labels.items() if key not in means]
    return Accuracies(means, labels, left_out, len(pairs))


def _outcomes(
    part: Selection, criterion: Criterion, labels: dict[str, str]
) -> tuple[Ints, dict[str, Floats]]:
    """Returns the segment of each pair that the judges told apart, and each metric's credit."""
    at, scores = points_of(part, criterion), {}
    for metric in metrics_for(part, criterion):
        values = metric_at(part, metric, at.system, at.segment)
        # One that was fitted to these ratings, or prefilled them, would be marking its own work.
        has_prefilled = metric.key == part.frame.campaign.prefill_from
        if metric.kind != metric.Kind.LEARNED and not has_prefilled and not np.isnan(values).all():
            labels[metric.key] = metric.label
            agrees = metric.higher_is_better != criterion.lower_is_better
            scores[metric.key] = values if agrees else -values
    counts = {key: int(np.isfinite(values).sum()) for key, values in scores.items()}
    scores = {k: v for k, v in scores.items() if counts[k] >= LEAST_COVERAGE * max(counts.values())}
    known = np.isfinite(list(scores.values())).all(axis=0)
    segments, credits = np.zeros(0, np.int64), {}
    for key, values in scores.items():
        pairs, agreeing = pair_outcomes(values[known], at.human[known], at.segment[known])
        times = pairs.astype(np.int64)
        segments = np.repeat(at.segment[known], times)
        credits[key] = np.repeat(agreeing / np.maximum(pairs, 1), times)
    return segments, credits
