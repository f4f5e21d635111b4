"""Every metric, in the order that tables show them."""

from evaluation.metrics import (
    bleu,
    character,
    chrf,
    hter,
    learned,
    meteor,
    model_judge,
    ribes,
    similarity,
    ter,
)
from evaluation.metrics.base import Metric
from evaluation.metrics.neural.scorer import NEURAL_METRICS

METRICS: dict[str, Metric] = {
    metric.key: metric
    for metric in (
        bleu.METRIC,
        chrf.METRIC,
        chrf.WITH_WORDS,
        ribes.METRIC,
        ter.METRIC,
        character.METRIC,
        meteor.METRIC,
        hter.METRIC,
        learned.METRIC,
        similarity.METRIC,
        model_judge.SCORE,
        model_judge.ERRORS,
        *NEURAL_METRICS,
    )
}

REFERENCE_METRICS = [
    key for key, metric in METRICS.items() if metric.kind == "reference" and not metric.uses_source
]
"""These need only a translation and its references."""
SOURCE_METRICS = [
    key for key, metric in METRICS.items() if metric.uses_source and metric.kind != "learned"
]
"""These need the source too, and can score a file."""


def known_metric(key: str) -> Metric | None:
    """An imported metric is not known. A model's scores have `:model` after the key.

    Plain `comet` is the name of imported scores, since Daing's own always name their model.
    """
    name, _, model = key.partition(":")
    known = METRICS.get(name)
    return None if known in NEURAL_METRICS and not model else known
