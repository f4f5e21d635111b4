"""95% intervals that allow for the sentences of one document being alike.

Every interval comes from the jackknife: the statistic is worked out again without each document
in turn. It needs no random numbers, so the same data always gives the same interval.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from evaluation.stats.arrays import Floats, Ints, codes, joined, one_per_group, totals

ALPHA = 0.05
MIN_OBSERVATIONS = 5
TOO_FEW = "too few ratings"
ONE_DOCUMENT = f"{TOO_FEW}: they all come from one document"
NO_VARIATION = "the scores do not vary"
NEGLIGIBLE = 1e-10


@dataclass(frozen=True)
class Estimate:
    """A statistic and its interval. Whatever is missing has its reason in the note."""

    value: float | None
    low: float | None = None
    high: float | None = None
    note: str = ""

    def within(self, lowest: float | None, highest: float | None) -> "Estimate":
        """Cut the interval off where the statistic cannot go."""
        if self.low is None or self.high is None:
            return self
        return replace(
            self,
            low=self.low if lowest is None else max(self.low, lowest),
            high=self.high if highest is None else min(self.high, highest),
        )

    def cut_to(self, lowest: float | None, highest: float | None) -> "Estimate":
        """An estimate that is no average of scores can itself lie beyond their scale."""
        value, low, high = (
            None if each is None else float(np.clip(each, lowest, highest))
            for each in (self.value, self.low, self.high)
        )
        return replace(self, value=value, low=low, high=high)


def t_quantile(degrees: float, probability: float = 1 - ALPHA / 2) -> float:
    from scipy.special import stdtrit

    return float(stdtrit(degrees, probability))


def t_interval(value: float, error: float, degrees: float) -> Estimate:
    margin = t_quantile(degrees) * error
    if margin < NEGLIGIBLE:
        return Estimate(value, value, value, "the interval has no width: nothing varies")
    return Estimate(value, value - margin, value + margin)


def shortage(observations: int, clusters: int) -> str:
    """Why there can be no interval or test, or nothing if there can."""
    if observations < MIN_OBSERVATIONS:
        return TOO_FEW
    return ONE_DOCUMENT if clusters < 2 else ""


class Jackknife:
    """Sums over observations: first with all of them, then without each cluster in turn.

    A formula applied to such sums gives a statistic and all its replicates in one pass.
    """

    def __init__(self, clusters: Ints) -> None:
        self.clusters = codes(clusters)
        self.size = int(self.clusters.max(initial=-1)) + 1
        self.count = self.sum(np.ones(len(clusters)))

    def sum(self, values: Floats) -> Floats:
        parts = totals(self.clusters, values, self.size)
        return _less_each(parts.sum(), parts)

    def mean(self, values: Floats) -> Floats:
        return ratio(self.sum(values), self.count)

    def sum_over_categories(
        self, categories: Ints, term: Callable[..., Floats], *weights: Floats
    ) -> Floats:
        """The sum of `term` applied to each category's total weights.

        Leaving a cluster out changes only the categories that it holds, so no table of
        clusters by categories is needed.
        """
        cells = codes(joined(self.clusters, categories))
        category = one_per_group(cells, categories)
        whole = [totals(categories, weight) for weight in weights]
        rest = [all_[category] - totals(cells, w) for all_, w in zip(whole, weights, strict=True)]
        terms = term(*whole)
        change = totals(one_per_group(cells, self.clusters), term(*rest) - terms[category])
        return _less_each(terms.sum(), -change)

    def sum_over_pairs(self, with_all: Floats, with_own_cluster: Floats) -> Floats:
        """A symmetric sum over ordered pairs, from each observation's sum over its partners."""
        lost = totals(self.clusters, 2 * with_all - with_own_cluster, self.size)
        return _less_each(with_all.sum(), lost)

    def estimate(self, statistic: Floats, observations: int = 0, clusters: int = 0) -> Estimate:
        """Give the counts if only some observations and clusters bear on the statistic."""
        value, replicates = float(statistic[0]), statistic[1:]
        if not math.isfinite(value):
            return Estimate(None, note=NO_VARIATION if self.size else TOO_FEW)
        clusters = clusters or self.size
        if note := shortage(observations or len(self.clusters), clusters):
            return Estimate(value, note=note)
        if not np.isfinite(replicates).all():
            return Estimate(value, note=f"{TOO_FEW}: the value rests on one document or segment")
        return t_interval(value, math.sqrt((self.size - 1) * replicates.var()), clusters - 1)

    def coefficient(self, statistic: Floats, observations: int = 0, clusters: int = 0) -> Estimate:
        """Find the interval of a statistic between -1 and 1, on Fisher's z scale."""
        plain = self.estimate(statistic, observations, clusters)
        if plain.value is None or plain.high is None or plain.note:
            return plain
        if abs(plain.value) >= 1 - NEGLIGIBLE:
            return plain.within(None, 1)
        return fisher_interval(plain.value, (plain.high - plain.value) / (1 - plain.value**2))


def _less_each(whole: float, parts: Floats) -> Floats:
    return np.append(whole, whole - parts)


def fisher_interval(value: float, margin: float) -> Estimate:
    centre = math.atanh(value)
    return Estimate(value, math.tanh(centre - margin), math.tanh(centre + margin))


def ratio(above: Floats, below: Floats) -> Floats:
    """Divide, giving NaN where the divisor is nothing but rounding error."""
    return above / np.where(np.abs(below) < NEGLIGIBLE, np.nan, below)


def mean_interval(values: Floats, clusters: Ints) -> Estimate:
    """With a cluster for each value, this is Student's t interval."""
    jackknife = Jackknife(clusters)
    return jackknife.estimate(jackknife.mean(values))
