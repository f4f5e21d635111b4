"""BLEU (Papineni et al., 2002), with sacreBLEU's formula and exactly its results."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from evaluation.metrics.base import CountingScorer, Counts, Metric, Sample, Settings, taking_arrays
from evaluation.metrics.ngrams import ngram_totals, shared_with_references
from evaluation.metrics.tokens import chosen_tokeniser, sacrebleu_version

ORDERS = 4


def scorer(settings: Settings) -> CountingScorer:
    tokeniser = chosen_tokeniser(settings)

    def count(samples: Sequence[Sample]) -> list[Counts]:
        ours = [tokeniser.words(sample.translation) for sample in samples]
        theirs = [tuple(map(tokeniser.words, sample.references)) for sample in samples]
        lengths = np.array(list(map(len, ours)))
        closest = [
            min((abs(len(text) - len(words)), len(text)) for text in texts)[1]
            for words, texts in zip(ours, theirs, strict=True)
        ]
        shared = shared_with_references(ours, theirs, ORDERS, pool=True)[:, 0]
        columns = np.column_stack([lengths, closest, shared, ngram_totals(lengths, ORDERS)])
        rows: list[Counts] = columns.tolist()
        return rows

    def bleu(counts: Counts, effective_order: bool = False) -> float:
        import sacrebleu

        length, reference_length, *ngrams = map(int, counts)
        return sacrebleu.BLEU.compute_bleu(
            ngrams[:ORDERS], ngrams[ORDERS:], length, reference_length, "exp", None, effective_order
        ).score

    return CountingScorer(
        f"case:mixed|eff:no|{tokeniser.signature}|smooth:exp|version:{sacrebleu_version()}",
        count,
        taking_arrays(bleu),
        # Without the effective order, a correct sentence of three words would score 0.
        taking_arrays(partial(bleu, effective_order=True)),
    )


METRIC = Metric(
    "bleu", "BLEU", "Runs of one to four words that the reference also has.", scorer=scorer
)
