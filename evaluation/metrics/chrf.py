"""chrF and chrF++ (Popović, 2015 and 2017), with exactly sacreBLEU's results."""

from collections.abc import Sequence
from functools import lru_cache, partial
from string import punctuation
from typing import Any

import numpy as np

from evaluation.metrics.base import CountingScorer, Counts, Metric, Sample, Settings
from evaluation.metrics.ngrams import Text, ngram_totals, shared_with_references
from evaluation.metrics.tokens import AS_WRITTEN, Tokeniser, sacrebleu_version, word_tokeniser
from evaluation.stats.arrays import Ints

CHARACTER_ORDERS = 6


def f_score(counts: Any, beta: int) -> Any:
    """sacreBLEU has no public call for this. Each count may be an array, to give many scores."""
    precision = recall = orders = 0
    for start in range(0, len(counts), 3):
        ours, theirs, shared = counts[start : start + 3]
        precision += shared / (ours + (ours == 0))
        recall += shared / (theirs + (theirs == 0))
        orders += (ours > 0) & (theirs > 0)
    orders += orders == 0
    mean_precision, mean_recall = precision / orders, recall / orders
    weighted = beta**2 * mean_precision + mean_recall
    return 100 * ((1 + beta**2) * mean_precision * mean_recall / (weighted + (weighted == 0)))


def ngram_counts(ours: Ints, theirs: Ints, shared: Ints) -> Ints:
    """Give three counts for each order. Ours count as none where the reference has none."""
    triples = np.stack(np.broadcast_arrays(ours * (theirs > 0), theirs, shared), axis=-1)
    return triples.reshape(*triples.shape[:-2], -1)


def without_spaces(text: str) -> str:
    return "".join(text.split())


def _words(text: str) -> tuple[str, ...]:
    """One mark is split off a word: the last, or else the first."""
    words: list[str] = []
    for word in text.split():
        if word[-1] in punctuation and len(word) > 1:
            words += word[:-1], word[-1]
        elif word[0] in punctuation and len(word) > 1:
            words += word[0], word[1:]
        else:
            words.append(word)
    return tuple(words)


# chrF++ asks for the characters that chrF has just counted.
@lru_cache(maxsize=2)
def _counts(samples: tuple[Sample, ...], tokeniser: Tokeniser, word_order: int) -> Ints:
    """Count against each reference: characters, or else words up to `word_order`."""
    split, orders = (_words, word_order) if word_order else (without_spaces, CHARACTER_ORDERS)
    known: dict[tuple[str, ...], tuple[Text, ...]] = {
        texts: tuple(split(tokeniser.spaced(text)) for text in texts)
        for texts in {sample.references for sample in samples}
    }
    ours = [split(tokeniser.spaced(sample.translation)) for sample in samples]
    theirs = [known[sample.references] for sample in samples]
    shared = shared_with_references(ours, theirs, orders, pool=False)
    width = shared.shape[1]
    lengths = np.array([[*map(len, texts), *[0] * (width - len(texts))] for texts in theirs])
    our_totals = ngram_totals(np.array(list(map(len, ours))), orders)
    return ngram_counts(our_totals[:, None], ngram_totals(lengths, orders), shared)


def scorer(settings: Settings, word_order: int) -> CountingScorer:
    tokeniser = word_tokeniser(settings)
    parts = [f"case:mixed|eff:yes|nc:6|nw:{word_order}|space:no|beta:{settings.chrf_beta}"]
    # Burmese spacing is optional, so the words of chrF++ have to be syllables.
    if tokeniser.name == "syllable":
        parts.append(tokeniser.signature)
    else:
        tokeniser = AS_WRITTEN
    value_of = partial(f_score, beta=settings.chrf_beta)

    def count(samples: Sequence[Sample]) -> list[Counts]:
        counts = _counts(tuple(samples), tokeniser, 0)
        if word_order:
            counts = np.dstack([counts, _counts(tuple(samples), tokeniser, word_order)])
        # An absent reference scores 0 and comes last, so it is never the first of the best.
        best = value_of(counts.T).argmax(axis=0)
        rows: list[Counts] = counts[np.arange(len(samples)), best].tolist()
        return rows

    return CountingScorer("|".join([*parts, f"version:{sacrebleu_version()}"]), count, value_of)


METRIC = Metric(
    "chrf",
    "chrF",
    "Runs of one to six characters shared with the reference. Ignores spaces.",
    scorer=partial(scorer, word_order=0),
)
WITH_WORDS = Metric(
    "chrf++",
    "chrF++",
    "chrF, with single words and pairs of words counted too.",
    scorer=partial(scorer, word_order=2),
)
