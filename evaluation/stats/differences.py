"""The difference between two systems, with its interval and test."""

import math
from dataclasses import dataclass, replace

import numpy as np

from evaluation.stats.arrays import TIE_DIGITS, Ints, shared_places
from evaluation.stats.intervals import (
    NEGLIGIBLE,
    TOO_FEW,
    Estimate,
    shortage,
    t_quantile,
)
from evaluation.stats.means import Mean, mean_of
from evaluation.stats.scores import SegmentScores

NEVER_MET = "no campaign rated both"
POWER = 0.8
# Pairing on a chance handful of segments would throw nearly all the ratings away.
MIN_SHARE_FOR_PAIRING = 0.1
# The sequential test is keenest for a gap of about half the spread of one segment's difference.
PRIOR_VARIANCE = 0.25


@dataclass(frozen=True)
class Difference:
    estimate: Estimate
    paired: bool
    segments: int
    """This counts the shared segments if paired, and otherwise both systems' segments."""
    ratings: int
    method: str
    p_value: float | None = None
    error: float = 0.0
    degrees: float = 0.0
    first_is_higher: bool = False
    """The direction of the test, which for a rank test need not be that of the means."""


def difference(first: SegmentScores, second: SegmentScores, *, use_z: bool = False) -> Difference:
    """First less second, by a cluster-robust t test: paired if they share enough segments."""
    first, second = comparable(first, second)
    if not len(first):
        return Difference(Estimate(None, note=NEVER_MET), False, 0, 0, "")
    ratings = int(first.ratings.sum() + second.ratings.sum())
    if not np.array_equal(first.segments, second.segments):
        return unpaired(first.mean(use_z=use_z), second.mean(use_z=use_z), ratings)
    gap = mean_of(first.values(use_z) - second.values(use_z), first.clusters, first.strata)
    found = Difference(
        Estimate(gap.value, note=gap.shortage), True, gap.count, ratings, "paired cluster-robust t"
    )
    if gap.shortage:
        return found
    return tested(found, gap.value, math.sqrt(gap.variance), gap.degrees)


def comparable(first: SegmentScores, second: SegmentScores) -> tuple[SegmentScores, SegmentScores]:
    """Keeps the campaigns that rated both systems and, in each, the segments that can be paired."""
    if np.array_equal(first.segments, second.segments):
        return first, second
    ours, theirs = first.by_campaign(), second.by_campaign()
    kept = [first.segments[:0]]
    for a, b in ((ours[campaign], theirs[campaign]) for campaign in ours if campaign in theirs):
        shared = shared_places(a.segments, b.segments)[0]
        kept += [a.segments[shared]] if _can_pair(a, b, shared) else [a.segments, b.segments]
    segments = np.concatenate(kept)
    first, second = (own.where(np.isin(own.segments, segments)) for own in (first, second))
    return first, second


def _can_pair(first: SegmentScores, second: SegmentScores, shared: Ints) -> bool:
    smaller = min(len(first), len(second))
    if len(shared) == smaller:
        return True
    enough = not shortage(len(shared), len(np.unique(first.clusters[shared])))
    return enough and len(shared) >= MIN_SHARE_FOR_PAIRING * smaller


def unpaired(a: Mean, b: Mean, ratings: int = 0) -> Difference:
    """Tests the difference between the means of two sets of segments."""
    value = a.value - b.value
    note = shortage(min(a.count, b.count), min(len(a.clusters), len(b.clusters)))
    found = Difference(
        Estimate(value, note=note), False, a.count + b.count, ratings, "unpaired cluster-robust t"
    )
    if note:
        return found
    # Different segments may still come from the same documents.
    _, in_a, in_b = np.intersect1d(a.clusters, b.clusters, assume_unique=True, return_indices=True)
    error = math.sqrt(max(a.variance + b.variance - 2 * float(a.pulls[in_a] @ b.pulls[in_b]), 0))
    if error < NEGLIGIBLE:
        return tested(found, value, 0, min(a.degrees, b.degrees))
    welch = (a.variance + b.variance) ** 2 / (a.variance**2 / a.degrees + b.variance**2 / b.degrees)
    clusters = len(a.clusters) + len(b.clusters) - len(in_a)
    return tested(found, value, error, min(welch, clusters - 1))


def against(mean: Mean, value: float) -> Difference:
    """Tests the difference between a mean and a fixed value."""
    gap = mean.value - value
    found = Difference(Estimate(gap, note=mean.shortage), True, mean.count, 0, "cluster-robust t")
    return found if mean.shortage else tested(found, gap, math.sqrt(mean.variance), mean.degrees)


def tested(found: Difference, value: float, error: float, degrees: float) -> Difference:
    from scipy.special import stdtr

    found = replace(found, error=error, degrees=degrees, first_is_higher=value > 0)
    if error < NEGLIGIBLE:
        # With no spread t is infinite, however little data there is. The sign test is not.
        p_value = 1.0 if abs(value) < NEGLIGIBLE else 0.5**degrees
        estimate = Estimate(value, value, value, "the difference is the same throughout")
        return replace(found, estimate=estimate, p_value=p_value, method="sign test")
    margin = t_quantile(degrees) * error
    p_value = float(2 * stdtr(degrees, -abs(value) / error))
    return replace(found, estimate=Estimate(value, value - margin, value + margin), p_value=p_value)


def at_any_time(found: Difference) -> Difference:
    """Gives a p-value that holds however often, and for whatever reason, it is looked at.

    It is the inverse of Lai's mixture likelihood ratio for the t statistic. If two systems are
    equal, the chance that this ratio ever reaches 1/p is at most p.
    """
    if found.p_value is None or found.error < NEGLIGIBLE:
        return found
    evidence = ((found.estimate.value or 0) / found.error) ** 2 / found.degrees
    width = 1 + PRIOR_VARIANCE * found.segments
    fit = (found.degrees + 1) * (math.log1p(evidence) - math.log1p(evidence / width))
    p_value = min(1.0, math.exp((math.log(width) - fit) / 2))
    return replace(found, p_value=max(found.p_value, p_value), method=f"sequential {found.method}")


def wmt_difference(
    first: SegmentScores, second: SegmentScores, *, use_z: bool = False
) -> Difference:
    """The same difference and interval, with the p-value of WMT's rank tests."""
    from scipy.stats import mannwhitneyu, wilcoxon

    found = difference(first, second, use_z=use_z)
    if found.estimate.note in (TOO_FEW, NEVER_MET):
        return found
    first, second = comparable(first, second)
    if not found.paired:
        a, b = first.z.round(TIE_DIGITS), second.z.round(TIE_DIGITS)
        higher, lower = (mannwhitneyu(a, b, alternative=s).pvalue for s in ("greater", "less"))
        return replace(
            found,
            p_value=float(np.nan_to_num(min(higher, lower), nan=1)),
            first_is_higher=bool(higher < lower),
            method="one-sided Mann-Whitney on z-scores",
        )
    gaps = (first.values(use_z) - second.values(use_z)).round(TIE_DIGITS)
    found = replace(found, method="Wilcoxon signed-rank")
    if not gaps.any():
        return replace(found, p_value=1.0)
    higher, lower = (wilcoxon(gaps, alternative=side).pvalue for side in ("greater", "less"))
    p_value = min(1.0, 2 * float(min(higher, lower)))
    return replace(found, p_value=p_value, first_is_higher=bool(higher < lower))


def more_ratings_needed(found: Difference, level: float) -> int | None:
    """Further ratings, on new documents, for an 80% chance of significance at this level.

    It takes the difference and spread seen so far to be the true ones.
    """
    gap = abs(found.estimate.value or 0)
    if gap < NEGLIGIBLE or not found.degrees:
        return None
    clusters = found.degrees + 1
    if found.error < NEGLIGIBLE:
        needed = math.ceil(1 - math.log2(level))
        return max(1, math.ceil(found.ratings * (needed / clusters - 1)))

    def is_enough(growth: float) -> bool:
        degrees = clusters * growth - 1
        reach = t_quantile(degrees, 1 - level / 2) + t_quantile(degrees, POWER)
        return gap * math.sqrt(growth) >= reach * found.error

    low, high = 1.0, 2.0
    while not is_enough(high):
        low, high = high, high * 2
    for _ in range(20):
        middle = (low + high) / 2
        low, high = (low, middle) if is_enough(middle) else (middle, high)
    return math.ceil(found.ratings * (high - 1))
