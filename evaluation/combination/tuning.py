"""Finds the weights of a linear model that picks one system's translation of each segment.

The axes of every array are segments, systems, and then features or counts.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

import numpy as np

from evaluation.metrics.learned import fit_pairs
from evaluation.stats.arrays import Floats, Ints
from evaluation.stats.intervals import NEGLIGIBLE

MOST_PASSES = 10
PAIRS_PER_SEGMENT = 50


@dataclass(frozen=True)
class Goal:
    """What is to be raised: the score of a whole corpus, given a pick for each segment."""

    values: Floats
    """These are the translations' own scores, turned so that higher is better."""
    counts: Floats
    of_totals: Callable[[Floats], Floats]
    """It gives a score for each row of summed counts, turned likewise."""

    def on(self, segments: Ints) -> "Goal":
        return replace(self, values=self.values[segments], counts=self.counts[segments])

    def picked(self, picks: Ints) -> Floats:
        return self.counts[np.arange(len(picks)), picks]

    def score(self, picks: Ints) -> float:
        return float(self.of_totals(self.picked(picks).sum(axis=0, keepdims=True))[0])

    def best_system(self) -> int:
        return int(self.of_totals(self.counts.sum(axis=0)).argmax())


def pro(features: Floats, goal: Goal) -> Floats:
    """Learn to order each segment's most different pairs (Hopkins and May, 2011)."""
    first, second = np.triu_indices(features.shape[1], 1)
    gaps = goal.values[:, first] - goal.values[:, second]
    pairs = np.argsort(-np.abs(gaps), kind="stable")[:, :PAIRS_PER_SEGMENT]
    segments = np.arange(len(gaps))[:, None]
    gaps = gaps[segments, pairs]
    differences = features[segments, first[pairs]] - features[segments, second[pairs]]
    is_clear = np.abs(gaps) > NEGLIGIBLE
    return np.array(fit_pairs(differences[is_clear] * np.sign(gaps[is_clear])[:, None]))


def mert(features: Floats, goal: Goal) -> Floats:
    """Climb along one feature at a time (Och, 2003), from the best system and from PRO's weights.

    The first features must say which system it is.
    """
    starts = np.eye(features.shape[2])[goal.best_system()], pro(features, goal)
    climbed = [_climb(features, goal, start) for start in starts]
    return max(climbed, key=lambda weights: goal.score((features @ weights).argmax(axis=1)))


METHODS = {"mert": mert, "pro": pro}


def _climb(features: Floats, goal: Goal, weights: Floats) -> Floats:
    best = goal.score((features @ weights).argmax(axis=1))
    for _ in range(MOST_PASSES):
        before = best
        for feature, direction in enumerate(np.eye(len(weights))):
            step = line_search(features @ weights, features[:, :, feature], goal)
            moved = unit(weights + step * direction)
            if (score := goal.score((features @ moved).argmax(axis=1))) > best + NEGLIGIBLE:
                weights, best = moved, score
        if best == before:
            break
    return weights


def unit(weights: Floats) -> Floats:
    """Only the weights' proportions affect the picks."""
    return weights / (float(np.abs(weights).sum()) or 1)


def line_search(heights: Floats, slopes: Floats, goal: Goal) -> float:
    """Find the step at which picking by `heights + step * slopes` gives the best corpus score.

    A segment's pick changes only at the corners of its lines' upper envelope. So adding up the
    changes in counts from corner to corner gives every score that any step can reach.
    """
    rows = np.arange(len(heights))
    picks = np.where(slopes == slopes.min(axis=1, keepdims=True), heights, -np.inf).argmax(axis=1)
    corners, changes = [np.array([-np.inf])], [goal.picked(picks).sum(axis=0, keepdims=True)]
    while len(rows):
        gain = slopes[rows] - slopes[rows, picks, None]
        lead = heights[rows, picks, None] - heights[rows]
        crossings = np.divide(lead, gain, out=np.full(gain.shape, np.inf), where=gain > 0)
        goes_on = np.isfinite(nearest := crossings.min(axis=1))
        rows, before, picks = rows[goes_on], picks[goes_on], crossings[goes_on].argmin(axis=1)
        corners.append(nearest[goes_on])
        changes.append(goal.counts[rows, picks] - goal.counts[rows, before])
    starts = np.concatenate(corners)
    if len(starts) == 1:
        return 0
    order = np.argsort(starts)
    starts, totals = starts[order], np.concatenate(changes)[order].cumsum(axis=0)
    edges = np.r_[starts[1] - 2, starts[1:], starts[-1] + 2]
    # Corners that coincide have no step between them.
    is_open = np.diff(edges) > NEGLIGIBLE
    steps, scores = (edges[:-1] + edges[1:])[is_open] / 2, goal.of_totals(totals[is_open])
    best = steps[scores >= scores.max() - NEGLIGIBLE]
    return float(best[np.abs(best).argmin()])


def oracle(goal: Goal, rivals: Iterable[Ints]) -> Ints:
    """Pick with the scores in sight, and do at least as well as each of the `rivals`.

    The best segments need not make the best corpus, as BLEU's brevity penalty shows, so picks are
    then changed one at a time while that helps.
    """
    picks = max([goal.values.argmax(axis=1), *rivals], key=goal.score).copy()
    for _ in range(MOST_PASSES):
        before, total = picks.copy(), goal.picked(picks).sum(axis=0)
        for segment, counts in enumerate(goal.counts):
            totals = total - counts[picks[segment]] + counts
            scores = goal.of_totals(totals)
            if scores.max() > scores[picks[segment]]:
                picks[segment] = scores.argmax()
                total = totals[picks[segment]]
        if np.array_equal(picks, before):
            break
    return picks
