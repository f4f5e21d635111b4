"""Dense features of a translation, for the learned metric. Each has a value for every sentence."""

from collections import Counter
from collections.abc import Sequence
from statistics import fmean

from corpora.checks.registry import check_translation, prepare
from evaluation.metrics.base import Sample, Settings
from evaluation.metrics.ribes import align, ascending_share
from evaluation.metrics.tokens import word_tokeniser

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

    def describe(self, sample: Sample) -> list[float]:
        """This runs the checks itself, so a score never depends on whether their job is done."""
        source = prepare(sample.source, self.settings.source_language)
        flags = check_translation(source, sample.translation, self.settings.language)
        findings = len({name for name, _ in flags}) if sample.source else 0
        return self.features(sample.translation, sample.references, findings)

    def features(self, translation: str, references: Sequence[str], findings: int) -> list[float]:
        """The values follow FEATURES, and are against the reference that shares most characters."""
        words = self.tokeniser.words(translation)
        rows = [_against(words, self.tokeniser.words(reference)) for reference in references]
        return [*max(rows, key=lambda row: sum(row[:4])), findings]


def _against(words: Sequence[str], reference: Sequence[str]) -> list[float]:
    ours, theirs = "".join(words), "".join(reference)
    our_words, their_words = (tuple(word.lower() for word in text) for text in (words, reference))
    positions = align(our_words, their_words)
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
