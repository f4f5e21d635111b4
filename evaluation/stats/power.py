"""How small a difference between two systems a planned study is likely to detect."""

import math
from itertools import combinations
from typing import NamedTuple

import numpy as np

from evaluation.stats.arrays import Floats, Ints, codes
from evaluation.stats.differences import POWER
from evaluation.stats.intervals import ALPHA, NEGLIGIBLE, t_quantile

FEWEST_SHARED_SEGMENTS = 10


class Spread(NamedTuple):
    deviation: float
    """The standard deviation, over segments, of the difference between two systems' ratings."""
    likeness: float
    """The correlation between those differences on two segments of one document."""


def spread_of(scores: Floats, documents: Ints) -> Spread | None:
    """Pools every pair of systems. `scores` has a row for each segment, with NaN where unrated."""
    squares = degrees = products = pairs = 0.0
    documents = codes(documents)
    for first, second in combinations(scores.T, 2):
        shared = ~np.isnan(first - second)
        if shared.sum() < FEWEST_SHARED_SEGMENTS:
            continue
        gaps = (first - second)[shared]
        gaps -= gaps.mean()
        sums, sizes = np.bincount(documents[shared], gaps), np.bincount(documents[shared])
        squares += float(gaps @ gaps)
        degrees += len(gaps) - 1
        products += float(sums @ sums - gaps @ gaps)
        pairs += int(sizes @ (sizes - 1))
    if squares < NEGLIGIBLE:
        return None
    variance = squares / degrees
    likeness = products / pairs / variance if pairs else 0
    return Spread(math.sqrt(variance), float(min(max(likeness, 0), 1)))


def detectable(spread: Spread, segments: int, documents: int, systems: int) -> float | None:
    """The difference that the paired test finds four times in five, at Holm's strictest step."""
    if documents < 2 or systems < 2:
        return None
    level = ALPHA / math.comb(systems, 2)
    reach = t_quantile(documents - 1, 1 - level / 2) + t_quantile(documents - 1, POWER)
    clustering = 1 + (segments / documents - 1) * spread.likeness
    return reach * spread.deviation * math.sqrt(clustering / segments)
