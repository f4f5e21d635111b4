"""Scores systems on the segments that they share, with intervals and paired tests."""

import math
from collections.abc import Callable, Iterable, Mapping
from functools import reduce
from itertools import combinations
from typing import NamedTuple

import numpy as np

from corpora.models import Dataset
from evaluation.frames.layout import LAYOUT
from evaluation.frames.packed_scores import SystemCounts
from evaluation.frames.snapshot import Kind
from evaluation.metrics.base import Counts, Settings, mean_of
from evaluation.metrics.bootstrap import Bootstrap
from evaluation.metrics.registry import known_metric
from evaluation.models import DatasetMetric
from evaluation.stats.arrays import Ints
from evaluation.stats.intervals import Estimate

NOTHING_SHARED = "the systems have no scored segment in common"
LEAST_SHARE_KEPT = 0.9


class SystemScore(NamedTuple):
    score: float
    n: int


class MetricComparison(NamedTuple):
    n: int
    documents: int
    note: str
    scores: dict[int, Estimate]
    """The keys are systems' ids, and the best system comes first."""
    differences: dict[tuple[int, int], tuple[Estimate, float | None]]
    """Each better and worse system have their difference and its p-value."""


def formula_of(metric: DatasetMetric, settings: Settings) -> Callable[[Counts], float]:
    known = None if metric.kind == Kind.IMPORTED else known_metric(metric.key)
    return known.scorer(settings).from_counts if known else mean_of


def shared_segments(counts: Iterable[SystemCounts]) -> Ints:
    ids = [system.segment_ids for system in counts] or [np.array([], np.int64)]
    return reduce(lambda a, b: a if np.array_equal(a, b) else a[np.isin(a, b)], ids)


def without_unfinished(counts: Mapping[int, SystemCounts]) -> dict[int, SystemCounts]:
    """Leave out the systems that would take over a tenth of the segments from the comparison.

    The systems with most segments always stay. The rest join them in order of size.
    """
    kept: dict[int, SystemCounts] = {}
    needed = 0.0
    for size in sorted({len(own.segment_ids) for own in counts.values()}, reverse=True):
        wider = {id_: own for id_, own in counts.items() if len(own.segment_ids) >= size}
        shared = len(shared_segments(wider.values()))
        if shared < needed:
            break
        kept, needed = wider, needed or LEAST_SHARE_KEPT * shared
    return kept


class Comparer:
    """Metrics mostly cover the same segments, and then share one set of resamples."""

    def __init__(self, dataset: Dataset, settings: Settings) -> None:
        self.dataset = dataset
        self.settings = settings
        self.bootstraps: dict[bytes, Bootstrap] = {}

    def compare(
        self, metric: DatasetMetric, counts: Mapping[int, SystemCounts]
    ) -> MetricComparison:
        shared = shared_segments(counts.values())
        if not len(shared):
            return MetricComparison(0, 0, NOTHING_SHARED, {}, {})
        bootstrap = self.bootstrap(shared)
        formula = formula_of(metric, self.settings)
        scores = {id_: bootstrap.score(own.on(shared), formula) for id_, own in counts.items()}
        order = sorted(scores, key=lambda id_: scores[id_].value, reverse=metric.higher_is_better)
        known = known_metric(metric.key)
        bounds = known.bounds if known else (-math.inf, math.inf)

        def estimate(id_: int) -> Estimate:
            ends = bootstrap.interval(scores[id_]) or (None, None)
            return Estimate(scores[id_].value, *ends).within(*bounds)

        gaps = {(a, b): scores[a] - scores[b] for a, b in combinations(order, 2)}
        differences = {
            pair: (
                Estimate(gap.value, *bootstrap.interval(gap) or (None, None)),
                bootstrap.p_value(gap),
            )
            for pair, gap in gaps.items()
        }
        estimates = {id_: estimate(id_) for id_ in order}
        return MetricComparison(
            len(shared), bootstrap.documents, bootstrap.shortage, estimates, differences
        )

    def bootstrap(self, segment_ids: Ints) -> Bootstrap:
        key = segment_ids.tobytes()
        if key not in self.bootstraps:
            self.bootstraps[key] = Bootstrap(LAYOUT.get(self.dataset).clusters_of(segment_ids))
        return self.bootstraps[key]
