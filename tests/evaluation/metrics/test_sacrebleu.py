"""sacreBLEU is the oracle for everything that the n-gram counter serves."""

from statistics import fmean

import numpy as np
import pytest
import sacrebleu
from hypothesis import given
from hypothesis import strategies as st

from evaluation.metrics import ngrams
from evaluation.metrics.base import Sample, Settings
from evaluation.metrics.likeness import likeness
from evaluation.metrics.registry import METRICS
from evaluation.metrics.tokens import word_tokeniser

PIECES = [*"aab1.,?!:;-(က😀\0\t\n\xa0", " ", " ", " a b ", "the cat ", "&amp;", "<skipped>", "-\n"]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=14).map("".join)
SEGMENTS = st.lists(
    st.tuples(st.lists(TEXTS, min_size=1, max_size=3), st.lists(TEXTS, min_size=1, max_size=3)),
    min_size=1,
    max_size=3,
)


def scores(key, segments):
    samples = [Sample(text, tuple(targets)) for texts, targets in segments for text in texts]
    return zip(samples, METRICS[key].scorer(Settings("en")).score(samples), strict=True)


@given(TEXTS)
def test_tokenising_word_by_word_gives_13as_tokens(text):
    assert word_tokeniser(Settings("en")).spaced(text) == sacrebleu.BLEU().tokenizer(text.rstrip())


@given(SEGMENTS)
def test_bleus_counts_are_two_lengths_then_matches_then_totals(segments):
    for sample, score in scores("bleu", segments):
        oracle = sacrebleu.sentence_bleu(sample.translation, list(sample.references))
        assert score.counts == [oracle.sys_len, oracle.ref_len, *oracle.counts, *oracle.totals]
        assert score.value == oracle.score


@pytest.mark.parametrize(("key", "word_order"), [("chrf", 0), ("chrf++", 2)])
@given(SEGMENTS)
def test_chrf_equals_sacrebleus_for_segments_and_for_their_sum(key, word_order, segments):
    oracle = sacrebleu.CHRF(word_order=word_order)
    samples, found = zip(*scores(key, segments), strict=True)
    for sample, score in zip(samples, found, strict=True):
        assert score.value == oracle.sentence_score(sample.translation, sample.references).score
    references = list(zip(*[[*s.references, None, None][:3] for s in samples], strict=True))
    expected = oracle.corpus_score([sample.translation for sample in samples], references)
    assert METRICS[key].scorer(Settings("en")).total(found) == expected.score


def test_many_translations_of_one_reference_are_counted_in_parts(monkeypatch):
    monkeypatch.setattr(ngrams, "TOKENS_AT_ONCE", 50)
    outputs = [f"the cat {number} sat" for number in range(40)]
    for sample, score in scores("chrf++", [(outputs, ["a cat 17 sat"]), (outputs, ["the 3"])]):
        oracle = sacrebleu.sentence_chrf(sample.translation, sample.references, word_order=2)
        assert score.value == oracle.score


def test_keys_too_large_to_pack_are_sorted_all_the_same():
    keys, places = ngrams.sorted_together(np.array([2**61, 5, 2**61]), np.array([9, 8, 7]))
    assert (keys.tolist(), places.tolist()) == ([5, 2**61, 2**61], [8, 7, 9])


@given(st.lists(st.lists(TEXTS | st.none(), min_size=4, max_size=4), min_size=1, max_size=3))
def test_likeness_is_the_mean_chrf_against_the_other_outputs(outputs):
    def expected(row, system):
        others = [text for n, text in enumerate(row) if n != system and text is not None]
        if row[system] is None or not others:
            return np.nan
        return fmean(sacrebleu.sentence_chrf(row[system], [text]).score for text in others)

    wanted = [[expected(row, system) for system in range(4)] for row in outputs]
    np.testing.assert_allclose(likeness(outputs), wanted)


def test_likeness_needs_two_systems():
    assert likeness([]).shape == (0, 0)
    assert np.isnan(likeness([["alone"], ["too"]])).tolist() == [[True], [True]]
