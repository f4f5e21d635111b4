"""Score one batch with many metrics. This needs no database, so any process can do it."""

import struct
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from evaluation.metrics.base import Counts, Sample, Score, Settings, added_up
from evaluation.metrics.registry import METRICS
from ground.batching import batched

PackedScore = tuple[float, bytes, str]
"""This is a score's value, its counts as little-endian doubles, and its detail."""


class Order(NamedTuple):
    key: str
    settings: Settings
    samples: Sequence[Sample]


def packed(score: Score) -> PackedScore:
    return float(score.value), struct.pack(f"<{len(score.counts)}d", *score.counts), score.detail


def score_orders(orders: Sequence[Order]) -> list[list[PackedScore | None]]:
    """Metrics that come in turn share the tokens of the same texts."""
    return [[packed(score) if score else None for score in _scores(order)] for order in orders]


def sum_orders(orders: Sequence[Order]) -> list[Counts]:
    return [added_up(score.counts for score in _scores(order) if score) for order in orders]


def _scores(order: Order) -> Iterator[Score | None]:
    if order.samples:
        scorer = METRICS[order.key].scorer(order.settings)
        for samples in batched(order.samples, scorer.batch_size):
            yield from scorer.score(samples)
