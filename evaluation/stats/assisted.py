"""Means that automatic scores make more precise, without being trusted.

The scores are known for every segment, so they show whether the sample happened to be easy or
hard for a system. The ratings are corrected for that, by slopes that the ratings themselves give.
A useless score gets a slope near 0, and a score's liking for a system cancels out.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import compress

import numpy as np

from evaluation.stats.arrays import Floats, Ints, Mask, codes, count_distinct, shared_places, totals
from evaluation.stats.differences import Difference, difference, tested
from evaluation.stats.intervals import NEGLIGIBLE, Estimate, shortage, t_interval
from evaluation.stats.means import mean_of
from evaluation.stats.scores import SegmentScores

LEAST_COVERAGE = 0.9
"""A score that is known mostly for rated segments says little about the rest of the dataset."""
MOST_DEVIATIONS = 3
RIDGE = 4
"""It amounts to expecting all the scores together to explain a fifth of the ratings' variance."""


@dataclass(frozen=True)
class Predictors:
    """The automatic scores of every segment that a campaign could have sampled."""

    segments: Ints
    """The ids are in ascending order."""
    clusters: Ints
    values: Floats
    """The axes are segments, systems and predictors. A missing score is NaN."""
    labels: Sequence[str] = ()
    _parts: dict[tuple[int, ...], tuple[Floats, Floats]] = field(default_factory=dict, repr=False)

    def within(self, segments: Ints) -> "Predictors":
        kept = np.isin(self.segments, segments)
        # The order in memory decides the order of sums, and so their last digits.
        values = np.asfortranarray(self.values[kept])
        return Predictors(self.segments[kept], self.clusters[kept], values, self.labels)

    def without_scores(self) -> "Predictors":
        return Predictors(self.segments, self.clusters, self.values[:, :, :0])

    def standardised(self, systems: tuple[int, ...]) -> tuple[Floats, Floats]:
        """No rating affects the result, so it serves every criterion and every later look."""
        if (found := self._parts.get(systems)) is None:
            self._parts.clear()  # Each is as large as the dataset.
            found = self._parts[systems] = _standardised(self.values[:, systems])
        return found


class _Levels:
    """Fits each score as a system's level plus a segment's, so that no system gains by sitting
    out hard segments. Where every system has every segment, the levels are the plain means."""

    def __init__(self, rated: Mask) -> None:
        self.rated, self.shares = rated, rated / rated.sum(axis=1, keepdims=True)
        meetings = np.diag(rated.sum(axis=0)) - self.shares.T @ rated
        self.is_connected = np.linalg.matrix_rank(meetings, tol=1e-6) == len(meetings) - 1
        inverse = np.linalg.pinv(meetings + 1 / len(meetings))
        self._weights = inverse - self.shares.mean(axis=0) @ inverse

    def of_segments(self, values: Floats) -> Floats:
        means: Floats = np.einsum("is,is...->i...", self.shares, values)
        return means

    def parts(self, scores: Floats) -> Floats:
        """Returns what each segment adds to each system's level."""
        means = self.of_segments(scores)[:, None]
        leads: Floats = ((scores - means) * self.rated) @ self._weights.T
        return leads + means / len(scores)


def _score_table(systems: Mapping[int, SegmentScores], use_z: bool = False) -> tuple[Ints, Floats]:
    """Returns the rated segments, and a row of scores for each, with NaN where there is none."""
    segments = np.unique(np.concatenate([own.segments for own in systems.values()]))
    scores = np.full((len(segments), len(systems)), np.nan)
    for place, own in enumerate(systems.values()):
        scores[np.searchsorted(segments, own.segments), place] = own.values(use_z)
    return segments, scores


def levelled_means(systems: Mapping[int, SegmentScores], use_z: bool) -> dict[int, float]:
    """Allows for the segments that each system sat out, and uses no automatic score."""
    _, scores = _score_table(systems, use_z)
    fit = _Levels(~np.isnan(scores))
    means = fit.parts(np.nan_to_num(scores)).sum(0) if fit.is_connected else np.nanmean(scores, 0)
    return dict(zip(systems, means.tolist(), strict=True))


class Assisted:
    """The systems' assisted means and differences. Use `assist` to make one."""

    def __init__(self, systems: Mapping[int, SegmentScores], predictors: Predictors) -> None:
        self.systems = systems
        self._places = {system: place for place, system in enumerate(systems)}
        segments, scores = _score_table(systems)
        rows = np.searchsorted(predictors.segments, segments)
        self.fit, scores = _Levels(~np.isnan(scores)), np.nan_to_num(scores)

        clusters = codes(predictors.clusters)
        self._clusters = clusters[rows]
        common, own_part = predictors.standardised(tuple(systems))
        is_used = np.any(common[:, None] + own_part, axis=(0, 1))
        self.labels = list(compress(predictors.labels, is_used.tolist()))
        rest = scores - self.fit.parts(scores).sum(axis=0)
        hardness = self.fit.of_segments(rest)
        # A score can follow how hard a segment is, yet not which translation of it is better.
        between = _slopes(common[rows], hardness, self._clusters)
        leads = own_part[rows] - self.fit.of_segments(own_part[rows])[:, None]
        at, _ = cells = np.nonzero(self.fit.rated)
        within = _slopes(leads[cells], (rest - hardness[:, None])[cells], self._clusters[at])

        others = 1 + codes(self._clusters)
        luck = np.einsum("ip,ip->i", common[rows], between[others])[:, None]
        self._scores = scores - luck - np.einsum("isp,ip->is", own_part[rows], within[others])
        self.levels = dict(zip(systems, self.fit.parts(self._scores).sum(axis=0), strict=True))
        # The dataset is itself a sample, so the mean of its predictions is uncertain too.
        predicted = (common @ between[0])[:, None] + own_part @ within[0]
        self._pulls = np.array([mean_of(own, clusters).pulls for own in predicted.T])

    def estimate(self, system: int) -> Estimate:
        place, level = self._places[system], float(self.levels[system])
        own = self._clusters[self.fit.rated[:, place]]
        clusters, size = count_distinct(own), self._pulls.shape[1]
        if note := shortage(len(own), clusters):
            return Estimate(level, note=note)
        parts = self.fit.parts(self._scores - np.array(list(self.levels.values())))[:, place]
        # These factors turn a cluster's part into the shift that leaving it out would make.
        scale = math.sqrt(1 - 1 / clusters) / (1 - totals(own, size=size) / len(own))
        pulls = totals(self._clusters, parts, size) * scale + self._pulls[place]
        return t_interval(level, math.sqrt(pulls @ pulls), clusters - 1)

    def difference(self, first: int, second: int) -> Difference:
        """Compares two systems on the segments that both were rated on."""
        ours, theirs = self.systems[first], self.systems[second]
        in_ours, in_theirs = shared_places(ours.segments, theirs.segments)
        differing = np.abs(ours.raw[in_ours] - theirs.raw[in_theirs]) > NEGLIGIBLE
        # Where judges have hardly told two systems apart, the scores alone would decide.
        if shortage(int(differing.sum()), count_distinct(ours.clusters[in_ours])):
            return difference(ours, theirs)
        a, b = self._places[first], self._places[second]
        both = self.fit.rated[:, a] & self.fit.rated[:, b]
        gap = mean_of(self._scores[both, a] - self._scores[both, b], self._clusters[both])
        pulls = self._pulls[a] - self._pulls[b]
        pulls[gap.clusters] += gap.pulls
        ratings = int(ours.ratings[in_ours].sum() + theirs.ratings[in_theirs].sum())
        method = "assisted paired cluster-robust t"
        found = Difference(Estimate(gap.value), True, gap.count, ratings, method)
        return tested(found, gap.value, math.sqrt(pulls @ pulls), gap.degrees)


def assist(systems: Mapping[int, SegmentScores], predictors: Predictors) -> Assisted | None:
    """Every rated segment must have its predictors. With too few ratings there is no result."""
    if not any(not own.mean().shortage for own in systems.values()):
        return None
    assisted = Assisted(systems, predictors)
    return assisted if assisted.fit.is_connected else None


def _standardised(values: Floats) -> tuple[Floats, Floats]:
    """Splits each predictor into what a segment's translations have in common, and the rest.

    Both parts average 0 for each system over the dataset, and a missing score counts as 0.
    """
    known = ~np.isnan(values)
    known &= known.mean(axis=0) >= LEAST_COVERAGE
    values = np.where(known, values, 0)
    values = _scaled((values - values.sum(axis=0) / np.maximum(known.sum(axis=0), 1)) * known)
    # One wild score, as TER gives to a runaway output, must not move a mean by itself.
    values = values.clip(-MOST_DEVIATIONS, MOST_DEVIATIONS)
    values -= values.mean(axis=0)
    common = values.mean(axis=1, keepdims=True)
    return _scaled(common)[:, 0], _scaled(values - common)


def _scaled(values: Floats) -> Floats:
    spread = values.std(axis=(0, 1))
    return values / np.where(spread > NEGLIGIBLE, spread, np.inf)


def _slopes(predictors: Floats, scores: Floats, clusters: Ints) -> Floats:
    """Gives ridge regression's slopes: first from all the clusters, then without each in turn.

    A rating is corrected by the slopes that its own cluster took no part in. So a chance fit can
    neither bias the mean nor narrow the interval.
    """
    count, cluster = predictors.shape[1], codes(clusters)
    rows = np.column_stack([predictors, np.ones(len(scores)), scores])
    products = np.array([[totals(cluster, a * b) for a in rows.T] for b in rows.T[:-1]])
    products = np.moveaxis(products, -1, 0)
    products = products.sum(axis=0) - np.insert(products, 0, 0, axis=0)
    ridge = np.diag([RIDGE * max(predictors.any(axis=0).sum(), 1)] * count + [0])
    slopes: Floats = np.linalg.solve(products[..., :-1] + ridge, products[..., -1:])[:, :count, 0]
    return slopes
