"""Score one batch with many metrics. This needs no database, so any process can do it."""

import struct
from collections.abc import Sequence
from typing import NamedTuple

from evaluation.metrics.base import Sample, Score, Settings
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
    return [_scores(order) if order.samples else [] for order in orders]


def _scores(order: Order) -> list[PackedScore | None]:
    scorer = METRICS[order.key].scorer(order.settings)
    return [
        packed(score) if score else None
        for samples in batched(order.samples, scorer.batch_size)
        for score in scorer.score(samples)
    ]
