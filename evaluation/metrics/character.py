"""CharacTER (Wang et al., 2016): move runs of words, then count edits to characters.

The results are those of the `cer` package. Its search tries every move in every round, which on
a very long segment takes hours, so there the words move only within short aligned pieces.
"""

from collections import Counter
from collections.abc import Sequence
from itertools import chain, compress, count, islice, pairwise, repeat
from operator import ne
from typing import TypeVar

import numpy as np
from rapidfuzz.distance import Levenshtein

from evaluation.metrics.base import CountingScorer, Counts, Metric, Sample, Settings, against_each
from evaluation.metrics.edit_tables import EditTables
from evaluation.metrics.tokens import edit_tokeniser
from evaluation.metrics.word_pairs import Moves, Words, in_batches, set_bits
from evaluation.stats.arrays import Ints

Text = TypeVar("Text", Words, str)

MOST_WORDS = 300
MOST_MATCHING_PAIRS = 3000
PIECE_LENGTH = 50


def character_edit_rates(texts: Sequence[tuple[Words, Words]]) -> list[float]:
    """Each translation's rate runs from 0, for its reference itself, to 1."""
    pieces = [_pieces(*pair) for pair in texts]
    moved = iter(_reordered(list(chain.from_iterable(pieces))))
    return [
        _rate(ours, tuple(chain.from_iterable(islice(moved, len(own)))), theirs)
        for (ours, theirs), own in zip(texts, pieces, strict=True)
    ]


def _rate(translation: Words, moved: Words, reference: Words) -> float:
    if not translation or not reference:
        return float(bool(translation or reference))
    text = " ".join(moved)
    edits = Levenshtein.distance(text, " ".join(reference))
    return min(1.0, (edits + _cost_of_moves(translation, moved)) / len(text))


def _pieces(ours: Words, theirs: Words) -> list[tuple[Words, Words]]:
    if max(len(ours), len(theirs)) <= MOST_WORDS and (
        len(ours) * len(theirs) <= MOST_MATCHING_PAIRS
        or sum(map(Counter(theirs).get, ours, repeat(0))) <= MOST_MATCHING_PAIRS
    ):
        return [(ours, theirs)]
    path = [
        (min(step.src_start + n, step.src_end), min(step.dest_start + n, step.dest_end))
        for step in Levenshtein.opcodes(ours, theirs)
        for n in range(max(step.src_end - step.src_start, step.dest_end - step.dest_start))
    ]
    cuts = [*path[::PIECE_LENGTH], (len(ours), len(theirs))]
    return [(ours[i:next_i], theirs[j:next_j]) for (i, j), (next_i, next_j) in pairwise(cuts)]


def _reordered(texts: list[tuple[Words, Words]]) -> list[Words]:
    """Make the best move in every translation, round after round, until none helps."""
    moved = [ours for ours, _ in texts]
    for pairs in in_batches(texts, beam=MOST_WORDS):
        tables = EditTables(pairs)
        # A running rate, not a count: `cer` lets its rounding decide whether a level move is made.
        rates = tables.distances / pairs.reference_lengths
        while True:
            worst = tables.distances - (rates <= tables.distances / pairs.reference_lengths)
            moves, distances = _best_moves(tables, worst)
            if not len(distances):
                break
            rates = rates[moves.pair]
            rates -= rates - distances / pairs.reference_lengths[moves.pair]
            changes = np.stack([pairs.numbers[moves.pair], *moves.as_turns()], axis=1)
            for number, first, span, turn in changes.tolist():
                moved[number] = _turned(moved[number], first, span, turn)
            pairs = pairs.after(moves)
            tables = EditTables(pairs)
    return moved


def _turned(text: Text, first: int, span: int, turn: int) -> Text:
    middle, end = first + turn, first + span
    return text[:first] + text[middle:end] + text[first:middle] + text[end:]


def _best_moves(tables: EditTables, worst: Ints) -> tuple[Moves, Ints]:
    """Give the best move of each pair that has one no worse than its `worst`, and the distance.

    Of equally good moves, `cer` makes the one whose result sorts last.
    """
    moves, at_best = _hopeful_moves(tables, worst)
    (ours, theirs), least = tables.pairs.spelt(), worst.tolist()
    results, winners = [""] * len(ours), np.full(len(ours), -1)
    columns = (column.tolist() for column in (moves.pair, at_best, *moves.as_turns()))
    for move, pair, hope, first, span, turn in zip(count(), *columns):
        if hope <= least[pair]:
            result = _turned(ours[pair], first, span, turn)
            # A result that sorts earlier has to be better, and not just as good.
            needed = least[pair] - (result <= results[pair])
            if hope <= needed:
                distance = Levenshtein.distance(result, theirs[pair], score_cutoff=needed)
                if distance <= needed:
                    least[pair], results[pair], winners[pair] = distance, result, move
    return moves.only(winners[winners >= 0]), np.array(least)[winners >= 0]


def _hopeful_moves(tables: EditTables, worst: Ints) -> tuple[Moves, Ints]:
    """A run that the reference has elsewhere may move to the position that it has there.

    Each move has the least distance that it could leave, and the most promising come first.
    """
    pairs = tables.pairs
    row, place = set_bits(tables.matches, pairs.row_of_cell, pairs.part)
    elsewhere = np.flatnonzero(place != pairs.position[row])
    row, place = row[elsewhere], place[elsewhere]
    pair = pairs.pair_of_row[row]
    column = pairs.first_column[pair] + place
    length = pairs.shared_lengths(row, column, MOST_WORDS)
    place = np.minimum(place, pairs.lengths[pair] - length)
    moves = Moves(pair, pairs.position[row], length, place)

    # Taking a run out and putting it in are quick to try apart, and each saves at most its length.
    tried, trial = _distinct(length * len(pairs.ours) + row)
    pair, start, length, _ = moves.only(tried)
    nothing = np.zeros_like(pair)
    without = tables.spliced(pair, start, start + length, start, nothing, nothing)
    hopeful = np.flatnonzero((without - length <= worst[pair])[trial])
    moves, column, without = moves.only(hopeful), column[hopeful], without[trial[hopeful]]

    is_onwards = moves.place >= moves.start
    tried, trial = _distinct((2 * moves.length + is_onwards) * len(pairs.theirs) + column)
    pair, start, length, place = moves.only(tried)
    place += length * is_onwards[tried]
    copied = tables.spliced(pair, place, place, start, length, np.zeros_like(pair))[trial]
    at_best = np.maximum(np.maximum(without, copied) - moves.length, 0)
    hopeful = np.flatnonzero(at_best <= worst[moves.pair])
    hopeful = hopeful[(without + copied)[hopeful].astype(np.int16).argsort(kind="stable")]
    return moves.only(hopeful), at_best[hopeful]


def _distinct(keys: Ints) -> tuple[Ints, Ints]:
    """Give one place of each distinct key, and which of those stands for each key, with no sort."""
    table, places = np.empty(keys.max(initial=0) + 1, np.int32), np.arange(len(keys))
    table[keys] = places
    chosen = np.flatnonzero(table[keys] == places)
    table[keys[chosen]] = places[: len(chosen)]
    return chosen, table[keys].astype(np.int64)


def _cost_of_moves(words: Words, moved: Words) -> float:
    """Each run that moved to the right costs the mean length of its words."""
    if words == moved:
        return 0.0
    # Each word is spelt as one letter, so that searches run in C. The two end marks differ.
    spell = dict(zip(words, map(chr, count(2)), strict=False)).__getitem__
    before, after = "".join(map(spell, words)) + "\0", "".join(map(spell, moved)) + "\1"
    cost, end = 0.0, 0
    for start in compress(count(), map(ne, before, after)):
        if start >= end and (shift := after.find(before[start], start) - start) > 0:
            end = start + 1
            while before[end] == after[end + shift]:
                end += 1
            cost += len("".join(words[start:end])) / (end - start)
    return cost


def scorer(settings: Settings) -> CountingScorer:
    tokeniser = edit_tokeniser(settings)

    def count_all(samples: Sequence[Sample]) -> list[Counts]:
        rates = against_each(samples, tokeniser.words, character_edit_rates)
        return [(100 * min(own), 1) for own in rates]

    return CountingScorer(
        f"case:mixed|{tokeniser.signature}|whole:{MOST_WORDS}|as:cer-1.2", count_all
    )


METRIC = Metric(
    "character",
    "CharacTER",
    "Characters to edit, after moving words, per 100 characters of the translation.",
    higher_is_better=False,
    scorer=scorer,
)
