"""RIBES (Isozaki et al., 2010), with the results of NTT's scorer, version 1.03.1."""

import math
from bisect import bisect_left
from collections.abc import Sequence
from itertools import pairwise
from operator import lt

import numpy as np

from evaluation.metrics.base import CountingScorer, Counts, Metric, Sample, Settings, against_each
from evaluation.metrics.ngrams import in_parts, numbered, sorted_together
from evaluation.metrics.tokens import chosen_tokeniser
from evaluation.metrics.word_pairs import Words, firsts_of, spread, starts_of
from evaluation.stats.arrays import Ints, Mask

ALPHA = 0.25
BETA = 0.10


def ribes(texts: Sequence[tuple[Words, Words]]) -> list[float]:
    """Each pair of texts is a translation and its reference."""
    return [
        _score(positions, len(ours), len(theirs))
        for positions, (ours, theirs) in zip(align(texts), texts, strict=True)
    ]


def _score(positions: list[int], length: int, wanted: int) -> float:
    placed = len(positions)
    if placed < 2 and not placed == 1 == wanted:
        return 0.0
    brevity = math.exp(BETA * (1 - wanted / length)) if length < wanted else 1.0
    return ascending_share(positions) * math.pow(placed / length, ALPHA) * brevity


def ascending_share(positions: Sequence[int]) -> float:
    """Normalised Kendall's tau: the share of pairs that strictly ascend."""
    if all(map(lt, positions, positions[1:])):
        return 1.0
    seen: list[int] = []
    ascending = 0
    for position in positions:
        smaller = bisect_left(seen, position)
        ascending += smaller
        seen.insert(smaller, position)
    return ascending / math.comb(len(positions), 2)


def align(texts: Sequence[tuple[Words, Words]]) -> list[list[int]]:
    """For each pair, give the reference position of each word that can be placed, in order."""
    return [positions for _, part in in_parts(texts) for positions in _align(part)]


def _align(pairs: Sequence[Sequence[Sequence[str]]]) -> list[list[int]]:
    """A word is placed by the shortest context that is once in each text, the left one first."""
    texts = [text for pair in pairs for text in pair]
    sizes = np.array([len(text) + 1 for text in texts])
    text, place = spread(sizes)
    # A mark that is like no other comes before each text, and after the last.
    text, place = np.append(text, len(texts)), np.append(place, 0)
    keys = np.arange(len(text))
    keys[place > 0] = numbered(texts) + len(text) * (1 + text[place > 0] // 2)
    words = np.unique(keys, return_inverse=True)[1]
    is_ours = text % 2 == 0
    ahead, partner = _unique_runs(words, is_ours)
    behind, mirrored = (side[::-1] for side in _unique_runs(words[::-1], is_ours[::-1]))
    partner = np.where(behind <= ahead, len(words) - 1 - mirrored, partner)
    placed = np.flatnonzero(is_ours & (np.minimum(ahead, behind) < len(words)))
    positions = (place[partner[placed]] - 1).tolist()
    cuts = placed.searchsorted(starts_of(sizes)[::2]).tolist()
    return [positions[start:end] for start, end in pairwise([*cuts, len(positions)])]


def _unique_runs(words: Ints, is_ours: Mask) -> tuple[Ints, Ints]:
    """Find the shortest run from each word that is once in each text, and where its twin starts.

    Such twins are neighbours among the sorted endings, and share more with each other than with
    their other neighbours. Where there is no such run, the length is that of all the words.
    """
    order, shared = _sorted_endings(words)
    other = np.maximum(np.append(0, shared[:-1]), np.append(shared[1:], 0))
    twins = np.flatnonzero((shared > other) & (is_ours[order[:-1]] != is_ours[order[1:]]))
    first, second = order[twins], order[twins + 1]
    lengths, partners = np.full(len(words), len(words)), np.zeros_like(words)
    lengths[first] = lengths[second] = other[twins] + 1
    partners[first], partners[second] = second, first
    return lengths, partners


def _sorted_endings(words: Ints) -> tuple[Ints, Ints]:
    """Give a suffix array, by Manber and Myers' doubling, and what its neighbours share.

    An ending's rank is the first place in the order of those that begin as it does.
    """
    order, rank = np.arange(len(words)), np.empty_like(words)
    levels: list[Ints] = []
    keys, tied, slots = words, order.copy(), order.copy()
    while True:
        keys, tied = sorted_together(keys, tied)
        is_first = firsts_of(keys)
        order[slots], rank[tied] = tied, np.maximum.accumulate(slots * is_first)
        is_tied = np.flatnonzero(~(is_first & np.append(is_first[1:], True)))
        if not len(is_tied):
            break
        tied, slots = tied[is_tied], slots[is_tied]
        keys = np.add(rank[tied] * len(words), rank[tied + (1 << len(levels))])
        levels.append(rank.copy())
    first, second = order[:-1].copy(), order[1:].copy()
    for level, ranks in reversed(list(enumerate(levels))):
        step = (ranks.take(first) == ranks.take(second)) << level
        first += step
        second += step
    return order, first - order[:-1]


def scorer(settings: Settings) -> CountingScorer:
    tokeniser = chosen_tokeniser(settings)

    def count(samples: Sequence[Sample]) -> list[Counts]:
        return [(max(own), 1) for own in against_each(samples, tokeniser.lower_case_words, ribes)]

    return CountingScorer(
        f"case:lc|{tokeniser.signature}|alpha:{ALPHA}|beta:{BETA}|as:ntt-1.03.1", count
    )


METRIC = Metric(
    "ribes",
    "RIBES",
    "Whether the words come in the reference's order.",
    digits=3,
    bounds=(0, 1),
    scorer=scorer,
)
