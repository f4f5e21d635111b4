"""Translation edit rate (Snover et al., 2006), with exactly sacreBLEU's results.

The search is Tercom's: make the best shift of a run of words until none helps. Here each round of
it is made for many pairs at once.

sacreBLEU fills only the entries of the table that lie in a beam near the diagonal. A path gains
nothing by leaving the beam unless it finds a match outside, so masking those off has that effect.
"""

import math
from collections.abc import Sequence

import numpy as np

from evaluation.metrics.base import (
    CountingScorer,
    Counts,
    Metric,
    Sample,
    Settings,
    against_each,
    taking_arrays,
)
from evaluation.metrics.edit_tables import EditTables
from evaluation.metrics.tokens import edit_tokeniser
from evaluation.metrics.word_pairs import (
    Cells,
    Moves,
    Pairs,
    Words,
    firsts_of,
    in_batches,
    set_bits,
    spread,
)
from evaluation.stats.arrays import Ints, Mask

BEAM_WIDTH = 25
LONGEST_SHIFT = 10
FARTHEST_SHIFT = 50
MOST_CANDIDATES = 1000


def count_edits(texts: Sequence[tuple[Words, Words]]) -> list[int]:
    """Each pair of texts is a translation and its reference."""
    edits = np.array([abs(len(ours) - len(theirs)) for ours, theirs in texts], np.int64)
    for pairs in in_batches(texts, BEAM_WIDTH):
        _search(pairs, edits)
    counts: list[int] = edits.tolist()
    return counts


def _search(pairs: Pairs, edits: Ints) -> None:
    masks, good_enough = _masks(pairs), _fewest_edits(pairs) + 1
    allowance = np.full(len(pairs.numbers), MOST_CANDIDATES)
    shifts = 0
    while len(pairs.numbers):
        tables = EditTables(pairs, masks[0])
        edits[pairs.numbers] = shifts + tables.distances
        # A shift costs one edit, so within one edit of the fewest it cannot lower the total.
        allowance[tables.distances <= good_enough] = 0
        moves = _possible_shifts(tables, masks, allowance)
        distances = tables.after(moves)
        helpful = np.flatnonzero(distances < tables.distances[moves.pair])
        helpful = helpful[np.lexsort((distances[helpful], moves.pair[helpful]))]
        winners = helpful[firsts_of(moves.pair[helpful])]
        best = moves.only(winners)
        shifts += 1
        edits[pairs.numbers[best.pair]] = shifts + distances[winners]
        goes_on = np.zeros(len(allowance), bool)
        goes_on[best.pair] = distances[winners] > good_enough[best.pair]
        masks, pairs = masks[:, pairs.cells_in(goes_on)], pairs.after(best.only(goes_on[best.pair]))
        good_enough, allowance = good_enough[goes_on], allowance[goes_on]


def _fewest_edits(pairs: Pairs) -> Ints:
    """No order of the words does better than to match all that the two have in common."""
    size = pairs.theirs.max() + 1
    common = np.minimum(*(np.bincount(text, minlength=size) for text in (pairs.ours, pairs.theirs)))
    shared = np.add.reduceat(common, np.append(0, pairs.theirs[pairs.first_column[1:] - 1]))
    fewest: Ints = np.maximum(pairs.lengths, pairs.reference_lengths) - shared
    return fewest


def _masks(pairs: Pairs) -> Cells:
    """Mark where the beam allows a diagonal step, and one from above."""
    position = pairs.position
    rows, columns = (sizes[pairs.pair_of_row] for sizes in (pairs.lengths, pairs.reference_lengths))
    slope = columns / rows
    width = np.where(slope / 2 > BEAM_WIDTH, np.ceil(slope / 2 + BEAM_WIDTH), BEAM_WIDTH)

    def beam(row: Ints) -> tuple[Ints, Ints]:
        centre = np.floor(row * slope)
        end = np.where((row == 0) | (row == rows), columns + 1, centre + width)
        return (centre - width).astype(np.int64), np.minimum(end, columns + 1).astype(np.int64)

    (first_above, end_above), (first, end) = beam(position), beam(position + 1)
    return np.stack(
        [
            pairs.between(np.maximum(first - 1, first_above), np.minimum(end - 1, end_above)),
            pairs.between(first - 1, np.minimum(end, end_above) - 1),
        ]
    )


def _alignment(tables: EditTables, masks: Cells) -> tuple[Ints, Ints, Ints]:
    """Count, for each reference word, the translation's words up to its partner.

    Then count, for each word of either text, the right words from there to the next wrong one.
    """
    pairs = tables.pairs
    entries, diagonals = tables.path(masks[0], masks[1])
    rows, places = set_bits(entries, pairs.row_of_cell, pairs.part)
    is_diagonal = np.zeros(len(pairs.ours), bool)
    is_diagonal[pairs.row_of_cell[entries & diagonals > 0]] = True
    passed = pairs.first_column[pairs.pair_of_row]
    columns = passed[rows] + places
    passed[rows] = columns + ~is_diagonal[rows]
    passed[pairs.first_row + pairs.lengths] += pairs.reference_lengths
    partners = np.bincount(passed).cumsum() - pairs.first_row.repeat(pairs.reference_lengths + 1)
    is_right = is_diagonal[rows] & (pairs.ours[rows] == pairs.theirs[columns])
    return (
        partners,
        _until_wrong(rows[is_right], len(pairs.ours)),
        _until_wrong(columns[is_right], len(pairs.theirs)),
    )


def _until_wrong(right: Ints, size: int) -> Ints:
    wrong = np.arange(size)
    wrong[right] = size
    return np.minimum.accumulate(wrong[::-1])[::-1] - np.arange(size)


def _possible_shifts(tables: EditTables, masks: Cells, allowance: Ints) -> Moves:
    """List the runs with a wrong word that match the reference at a place that is wrong too.

    They come longest first, then by start, then by destination. Each is taken off its pair's
    `allowance`, and a pair whose allowance runs out gets none.
    """
    pairs = tables.pairs

    def affordable(pair: Ints, least: Ints) -> Mask:
        """Giving up early keeps a text that loops from making millions of shifts."""
        allowance[np.bincount(pair, least, len(allowance)) >= allowance] = 0
        return allowance[pair] > 0

    partners, our_right, their_right = _alignment(tables, masks)
    can_start = (our_right < LONGEST_SHIFT) & (allowance > 0)[pairs.pair_of_row]
    row, place = pairs.matches_near(np.flatnonzero(can_start), FARTHEST_SHIFT)
    pair = pairs.pair_of_row[row]
    column, start = pairs.first_column[pair] + place, pairs.position[row]
    longest = pairs.shared_lengths(row, column, LONGEST_SHIFT)
    # A run may not reach the word that its place is aligned with.
    offset = partners[column] - 1 - start
    longest = np.where(offset >= 0, np.minimum(longest, offset), longest)
    shortest = np.maximum(our_right[row], their_right[column]) + 1
    runs = np.maximum(longest - shortest + 1, 0)
    match, extra = spread(runs * affordable(pair, runs))
    length = shortest[match] + extra

    # A run can go after the partner of any word that it matches, or of the word before those.
    run, step = spread(length + 1)
    match, length = match[run], length[run]
    target = np.where(place[match] + step > 0, partners[column[match] + step - 1], 0)
    is_new = (step == 0) | firsts_of(target)
    match, length, target = match[is_new], length[is_new], target[is_new]
    allowance -= np.bincount(pair[match], minlength=len(allowance))
    sizes = (len(allowance), LONGEST_SHIFT, pairs.lengths[0], pairs.lengths[0] + 1)
    keys = np.ravel_multi_index((pair[match], LONGEST_SHIFT - length, start[match], target), sizes)
    keys = np.sort(keys[allowance[pair[match]] > 0])
    pair, shortness, start, target = np.unravel_index(keys[firsts_of(keys)], sizes)
    length = LONGEST_SHIFT - shortness
    place = np.where(target > start + length, target - length, target)
    return Moves(pair, start, length, np.minimum(place, pairs.lengths[pair] - length))


@taking_arrays
def edit_rate(counts: Counts) -> float:
    edits, length = counts
    return 100 * (edits / length if length else float(edits > 0))


def scorer(settings: Settings) -> CountingScorer:
    tokeniser = edit_tokeniser(settings)

    def count(samples: Sequence[Sample]) -> list[Counts]:
        words = tokeniser.lower_case_words
        return [
            (min(edits), sum(len(words(text)) for text in sample.references) / len(edits))
            for sample, edits in zip(
                samples, against_each(samples, words, count_edits), strict=True
            )
        ]

    return CountingScorer(
        f"case:lc|{tokeniser.signature}|norm:no|punct:yes|as:sacrebleu-2", count, edit_rate
    )


METRIC = Metric(
    "ter",
    "TER",
    "Words to insert, delete, change or move to reach the reference, per 100 of its words.",
    higher_is_better=False,
    bounds=(0, math.inf),
    scorer=scorer,
)
