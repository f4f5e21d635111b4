"""How much each system's output is like the other systems'. This needs no reference."""

from collections.abc import Sequence

import numpy as np

from evaluation.metrics.chrf import CHARACTER_ORDERS, f_score, ngram_counts, without_spaces
from evaluation.metrics.ngrams import ngram_totals, shared_ngrams
from evaluation.stats.arrays import Floats
from ground.batching import batched

PAIRS_AT_ONCE = 50_000


def likeness(outputs: Sequence[Sequence[str | None]]) -> Floats:
    """Give each output's mean chrF, from 0 to 100, against the other outputs of its segment.

    `outputs` has a row for each segment and a column for each system, with None for no output. The
    result has the same shape, with NaN where there is no output, or no other to compare it with.
    """
    systems = len(outputs[0]) if len(outputs) else 0
    if systems < 2:
        return np.full((len(outputs), systems), np.nan)
    parts = batched(outputs, PAIRS_AT_ONCE // systems**2 + 1)
    return np.concatenate([_likeness(part, systems) for part in parts])


def _likeness(outputs: Sequence[Sequence[str | None]], systems: int) -> Floats:
    rows = [[without_spaces(text or "") for text in row] for row in outputs]
    first, second = np.triu_indices(systems, 1)
    shared = np.zeros((len(rows), systems, systems, CHARACTER_ORDERS), np.int64)
    shared[:, first, second] = shared[:, second, first] = shared_ngrams(
        rows, CHARACTER_ORDERS, lambda counts: np.minimum(counts[first], counts[second]), systems
    )
    totals = ngram_totals(np.array([list(map(len, row)) for row in rows]), CHARACTER_ORDERS)
    counts = ngram_counts(totals[:, :, None], totals[:, None], shared)
    scores = f_score(np.moveaxis(counts, -1, 0), beta=2)
    is_present = np.array([[text is not None for text in row] for row in outputs])
    others = is_present.sum(axis=1, keepdims=True) - 1
    means = np.full(is_present.shape, np.nan)
    np.divide(scores.sum(axis=2), others, out=means, where=is_present & (others > 0))
    return means
