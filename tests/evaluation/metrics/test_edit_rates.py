import random

import cer
import numpy as np
import pytest
import sacrebleu
from hypothesis import given
from hypothesis import strategies as st
from rapidfuzz.distance import Levenshtein
from sacrebleu.metrics import lib_ter

from evaluation.metrics import hter, ter
from evaluation.metrics.base import Settings
from evaluation.metrics.character import character_edit_rates
from evaluation.metrics.edit_tables import EditTables
from evaluation.metrics.registry import METRICS
from evaluation.metrics.ter import count_edits
from evaluation.metrics.word_pairs import Moves, in_batches

WORDS = st.lists(st.sampled_from(["a", "bb", "ccc", "d", "ee", "F", "f", "g."]), max_size=18).map(
    tuple
)


def damaged_pair(seed, longest):
    """Long insertions, deletions and moves push the alignment out of TER's beam."""
    generator = random.Random(seed)
    vocabulary = generator.choice([3, 30, 1000])

    def words(count):
        return [str(generator.randrange(vocabulary)) for _ in range(count)]

    reference = words(generator.randint(1, longest))
    output = list(reference)
    for _ in range(generator.randint(1, 4)):
        start, length = generator.randint(0, len(output)), generator.choice([1, 2, 5, 30, 60])
        run = output[start : start + length]
        del output[start : start + length]
        place = generator.randint(0, len(output))
        output[place:place] = generator.choice([run, run, [], words(length)])
    return generator.sample([tuple(output or ["0"]), tuple(reference)], 2)


@given(WORDS, st.lists(WORDS, min_size=1, max_size=3))
def test_ter_equals_sacrebleu_with_any_number_of_references(words, references):
    output, references = " ".join(words), [" ".join(reference) for reference in references]
    expected = sacrebleu.sentence_ter(output, references).score
    assert METRICS["ter"].scorer(Settings("en")).segment(output, references) == expected


def sacrebleus_edits(pairs):
    return [lib_ter.translation_edit_rate(*map(list, pair))[0] for pair in pairs]


def test_ter_equals_sacrebleu_on_long_and_badly_aligned_sentences():
    pairs = [damaged_pair(seed, 90) for seed in range(60)]
    assert count_edits(pairs) == sacrebleus_edits(pairs)
    assert count_edits(pairs) == [count_edits([pair])[0] for pair in pairs]


@pytest.mark.parametrize(("longest", "count"), [(120, 300), (1200, 30)])
def test_the_beam_gives_sacrebleus_distance_and_alignment_where_it_misses_the_best_path(
    longest, count
):
    texts = [damaged_pair(seed, longest) for seed in range(count)]
    [pairs] = in_batches(texts, ter.BEAM_WIDTH)
    masks = ter._masks(pairs)
    tables = EditTables(pairs, masks[0])
    partners = np.split(ter._alignment(tables, masks)[0] - 1, pairs.first_column[1:])
    missed = 0
    for number, found, own in zip(pairs.numbers, tables.distances, partners, strict=True):
        output, reference = map(list, texts[number])
        distance, trace = lib_ter.BeamEditDistance(reference)(output)
        expected = lib_ter.trace_to_alignment(lib_ter._flip_trace(trace))[0]
        assert (found, own[:-1].tolist()) == (distance, list(expected.values()))
        missed += distance > Levenshtein.distance(output, reference)
    assert missed > 5


def random_moves(texts, pairs, each):
    """Give the moves, and the words that each leaves with their reference."""
    generator, moves, results = random.Random(1), [], []
    for pair, number in [*enumerate(pairs.numbers)] * each:
        output, reference = texts[number]
        start, end = sorted(generator.sample(range(len(output) + 1), 2))
        rest = output[:start] + output[end:]
        place = generator.randint(0, len(rest))
        moves.append((pair, start, end - start, place))
        results.append((list(rest[:place] + output[start:end] + rest[place:]), list(reference)))
    return Moves(*np.array(moves).T), results


def test_the_distance_after_a_move_is_that_of_the_moved_words():
    texts = [damaged_pair(seed, 400) for seed in range(40)]
    [pairs] = in_batches(texts, beam=1000)
    moves, results = random_moves(texts, pairs, 10)
    assert EditTables(pairs).after(moves).tolist() == [Levenshtein.distance(*r) for r in results]


def test_a_move_through_many_windows_leaves_sacrebleus_distance_whatever_the_slope():
    whole = tuple(str(n * n % 23) for n in range(1500))
    texts = [(whole[::step], whole) for step in (2, 5)]
    texts += [*(pair[::-1] for pair in texts), *(damaged_pair(seed, 1200) for seed in range(6))]
    [pairs] = in_batches(texts, ter.BEAM_WIDTH)
    moves, results = random_moves(texts, pairs, 3)
    expected = [lib_ter.BeamEditDistance(reference)(output)[0] for output, reference in results]
    assert EditTables(pairs, ter._masks(pairs)[0]).after(moves).tolist() == expected


def test_ter_equals_sacrebleu_on_a_segment_of_several_windows():
    reference = tuple(map(str, range(800)))
    output = [*reference[:100], *reference[110:]]
    for start in (250, 505, 700):
        output[start : start + 12] = output[start + 3 : start + 12] + output[start : start + 3]
    pairs = [(tuple(output), reference), (reference, tuple(output))]
    assert count_edits(pairs) == sacrebleus_edits(pairs)


def test_the_rows_of_ter_are_no_wider_for_a_longer_segment():
    texts = [(("a",) * length, ("b",) * length) for length in (1000, 10_000)]
    assert [pairs.widths.item() for pairs in in_batches(texts, ter.BEAM_WIDTH)] == [6, 6]


def test_ter_equals_sacrebleu_when_the_lengths_are_far_apart():
    lengths = [(1, 200), (200, 1), (2, 120), (63, 64), (64, 63), (0, 3), (3, 0)]
    pairs = [[tuple(str(n % 7) for n in range(length)) for length in pair] for pair in lengths]
    assert count_edits(pairs) == sacrebleus_edits(pairs)


def test_hter_averages_the_judges_edits():
    scorer = hter.scorer(Settings("en"))
    assert scorer.segment("a b c d", ["a b c d", "a b x y"]) == 25


@given(st.lists(st.tuples(WORDS, WORDS.filter(bool)), min_size=1, max_size=3))
def test_character_equals_the_cer_package(pairs):
    expected = [cer.calculate_cer(*map(list, pair)) for pair in pairs]
    assert character_edit_rates(pairs) == pytest.approx(expected, abs=1e-12)


def test_character_counts_the_closest_reference():
    scorer = METRICS["character"].scorer(Settings("en"))
    assert scorer.segment("the cat", ["a dog barks", "the cats"]) == pytest.approx(100 / 7)


def test_character_still_finds_a_nearby_move_in_a_very_long_segment():
    reference = [f"w{number:04}" for number in range(1500)]
    output = [*reference[:710], *reference[711:715], reference[710], *reference[715:]]
    [rate] = character_edit_rates([(tuple(output), tuple(reference))])
    assert rate == pytest.approx(5 / len(" ".join(output)))
