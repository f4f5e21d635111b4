"""Dense features of a translation, for the learned metric. Each has a value for every sentence."""

from collections import Counter
from collections.abc import Sequence
from statistics import fmean

from corpora.checks.registry import check_translation, prepare
from evaluation.metrics.base import Sample, Settings, against_each
from evaluation.metrics.ribes import align, ascending_share
from evaluation.metrics.tokens import word_tokeniser
from evaluation.metrics.word_pairs import Words

FEATURES = {
    "short_character_precision": "Precision, 1 to 3 characters",
    "short_character_recall": "Recall, 1 to 3 characters",
    "long_character_precision": "Precision, 4 to 6 characters",
    "long_character_recall": "Recall, 4 to 6 characters",
    "word_precision": "Precision, words",
    "word_recall": "Recall, words",
    "pair_precision": "Precision, pairs of words",
    "pair_recall": "Recall, pairs of words",
    "word_order": "Words in the reference's order",
    "too_short": "Shorter than the reference",
    "too_long": "Longer than the reference",
    "findings": "Findings of the automatic checks",
}


class Describer:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.tokeniser = word_tokeniser(settings)

    def describe(self, samples: Sequence[Sample]) -> list[list[float]]:
        """The values follow FEATURES, and are against the reference that shares most characters."""
        each = against_each(samples, self.tokeniser.words, _describe_pairs)
        return [
            [*max(rows, key=lambda row: sum(row[:4])), self._findings(sample)]
            for sample, rows in zip(samples, each, strict=True)
        ]

    def _findings(self, sample: Sample) -> int:
        """This runs the checks itself, so a score never depends on whether their job is done."""
        source = prepare(sample.source, self.settings.source_language)
        flags = check_translation(source, sample.translation, self.settings.language)
        return len({name for name, _ in flags}) if sample.source else 0


def _describe_pairs(pairs: list[tuple[Words, Words]]) -> list[list[float]]:
    lowered = [(_lower_case(ours), _lower_case(theirs)) for ours, theirs in pairs]
    return [
        _against("".join(ours), "".join(theirs), *words, positions)
        for (ours, theirs), words, positions in zip(pairs, lowered, align(lowered), strict=True)
    ]


def _lower_case(words: Words) -> Words:
    return tuple(map(str.lower, words))


def _against(
    ours: str, theirs: str, our_words: Words, their_words: Words, positions: list[int]
) -> list[float]:
    excess = (len(ours) - len(theirs)) / max(len(ours), len(theirs), 1)
    return [
        *_overlap(ours, theirs, (1, 2, 3)),
        *_overlap(ours, theirs, (4, 5, 6)),
        *_overlap(our_words, their_words, (1,)),
        *_overlap(our_words, their_words, (2,)),
        ascending_share(positions) if len(positions) > 1 else len(positions),
        max(-excess, 0),
        max(excess, 0),
    ]


def _overlap(
    ours: Sequence[str], theirs: Sequence[str], sizes: Sequence[int]
) -> tuple[float, float]:
    """Mean precision and recall over runs of these sizes. A shorter text is one run."""
    if not ours or not theirs:
        return 0.0, 0.0
    precisions, recalls = [], []
    for size in sizes:
        first, second = (
            Counter(text[start : start + size] for start in range(max(len(text) - size, 0) + 1))
            for text in (ours, theirs)
        )
        shared = (first & second).total()
        precisions.append(shared / first.total())
        recalls.append(shared / second.total())
    return fmean(precisions), fmean(recalls)
