"""Intervals and paired tests for corpus scores, by resampling whole documents.

Percentiles of a bootstrap are too narrow when there are few documents, and its p-values cannot
fall below one in the number of resamples, which is too coarse to correct for many comparisons. So
the resamples give only a standard error, which is read against Student's t.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from evaluation.metrics.base import Counts, of_each_row
from evaluation.stats.arrays import Floats, Ints
from evaluation.stats.intervals import MIN_OBSERVATIONS, NEGLIGIBLE, t_quantile

RESAMPLES = 1000
SEED = 12345
# Documents are independent, so groups of them are too. Pooling bounds the time and the memory.
MOST_CLUSTERS = 1000
METHOD = (
    f"paired bootstrap over documents, or segments that have none ({RESAMPLES:,} resamples, "
    f"seed {SEED}), with Student's t on its standard error"
)


@dataclass(frozen=True)
class Resampled:
    value: float
    resamples: Floats

    def __sub__(self, other: "Resampled") -> "Resampled":
        return Resampled(self.value - other.value, self.resamples - other.resamples)


class Bootstrap:
    """One set of resamples, shared by all the systems so that their scores are paired."""

    def __init__(self, documents: Ints) -> None:
        """`documents` names each segment's document."""
        _, first, numbers = np.unique(documents, return_index=True, return_inverse=True)
        self.documents = len(first)
        # Numbered in order of appearance, so that database ids have no effect on the result.
        self.clusters = np.argsort(np.argsort(first))[numbers] % MOST_CLUSTERS
        self.size = min(self.documents, MOST_CLUSTERS)
        self.shortage = ""
        if len(documents) < MIN_OBSERVATIONS:
            self.shortage = "too few segments for an interval or a test"
        elif self.documents < 2:
            self.shortage = "no interval or test: the segments all come from one document"
        draws = np.random.default_rng(SEED).integers(self.size, size=(RESAMPLES, self.size))
        cells = draws + self.size * np.arange(RESAMPLES)[:, None]
        times_drawn = np.bincount(cells.ravel(), minlength=cells.size)
        self.weights = times_drawn.reshape(cells.shape).astype(np.float64)

    def score(self, counts: Floats, from_counts: Callable[[Counts], float]) -> Resampled:
        """`counts` has a row for each segment."""
        totals = np.stack([np.bincount(self.clusters, column) for column in counts.T], axis=1)
        resamples = [] if self.shortage else of_each_row(from_counts, self.weights @ totals)
        return Resampled(from_counts(counts.sum(axis=0).tolist()), np.asarray(resamples))

    def interval(self, score: Resampled) -> tuple[float, float] | None:
        if self.shortage:
            return None
        margin = t_quantile(self.size - 1) * self._standard_error(score)
        return score.value - margin, score.value + margin

    def p_value(self, difference: Resampled) -> float | None:
        """The test is two-sided."""
        from scipy.special import stdtr

        if self.shortage:
            return None
        if abs(difference.value) < NEGLIGIBLE:
            return 1.0
        error = self._standard_error(difference)
        if error < NEGLIGIBLE:
            # The same gap in every document: all that is left to go on is its sign.
            return 0.5 ** (self.size - 1)
        return float(2 * stdtr(self.size - 1, -abs(difference.value) / error))

    def _standard_error(self, score: Resampled) -> float:
        return float(score.resamples.std(ddof=1)) * math.sqrt(self.size / (self.size - 1))
