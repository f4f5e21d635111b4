import pytest
from hypothesis import given
from hypothesis import strategies as st

from evaluation.metrics.base import Sample, Settings
from evaluation.metrics.registry import METRICS
from evaluation.metrics.ribes import align, ribes


def test_it_matches_ntts_scorer_on_every_published_row(public_data):
    rows = [
        line.split("\t")
        for path in (public_data / "ribes").glob("*.tsv")
        for line in path.read_text(encoding="utf-8").splitlines()[1:]
    ]
    assert len(rows) == 615
    scores = ribes([(row[1].lower().split(), row[2].lower().split()) for row in rows])
    for (name, _, _, expected, *_), found in zip(rows, scores, strict=True):
        assert found == pytest.approx(float(expected), abs=1e-6), name


def plain_alignment(output, reference):
    def places(run, text):
        return [start for start in range(len(text)) if text[start : start + len(run)] == run]

    def position(index):
        for width in range(len(output)):
            for start in (index - width, index):
                run = output[start : start + width + 1]
                fits = start >= 0 and len(run) == width + 1
                if fits and len(places(run, output)) == len(places(run, reference)) == 1:
                    return [places(run, reference)[0] + index - start]
        return []

    return [found for index in range(len(output)) for found in position(index)]


@given(*[st.lists(st.sampled_from(words), max_size=16) for words in ("abcxy", "abcz")])
def test_repeated_words_are_placed_as_the_definition_says(output, reference):
    pairs = [(output, reference), (reference, output), (output, output)]
    assert align(pairs) == [plain_alignment(*pair) for pair in pairs]


def test_the_best_reference_counts_and_the_corpus_score_is_the_mean():
    scorer = METRICS["ribes"].scorer(Settings("en"))
    references = [["d c b a", "A b c d"], ["a b c d"]]
    samples = list(map(Sample, ["a b c d", "c d a b"], references))
    assert scorer.total(scorer.score(samples)) == pytest.approx((1 + 1 / 3) / 2)
