"""Many translations with their references, as flat arrays in which runs of words can be moved.

Each word of a translation has a *row* of bits, one for each word of its reference. A row is stored
in one or more 64-bit *cells*, and has at least one spare bit. After the last word of each text
comes an end mark, which matches nothing.

The rows of a long pair hold only a *window* of cells around the diagonal, so that its tables grow
with its length and not with the square of that.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, count, pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from evaluation.stats.arrays import Ints, Mask

Words = tuple[str, ...]
Cells = NDArray[np.uint64]

BITS = 64
BITS_AT_ONCE = 48_000_000
"""A job's batch of paragraphs fits in this. Each further part needs its own rounds of moves."""
ROWS_IN_A_WINDOW = 256
LOWEST_BITS = np.array([(1 << bits) - 1 for bits in range(BITS + 1)], np.uint64)


def starts_of(sizes: Ints) -> Ints:
    starts: Ints = sizes.cumsum() - sizes
    return starts


def spread(sizes: Ints) -> tuple[Ints, Ints]:
    """For things of these sizes laid end to end, give each part's owner and its place in that."""
    owners = np.arange(len(sizes)).repeat(sizes)
    return owners, np.arange(len(owners)) - starts_of(sizes)[owners]


def firsts_of(values: Ints) -> Mask:
    """Mark each value that differs from the one before."""
    is_first = np.ones(len(values), bool)
    is_first[1:] = values[1:] != values[:-1]
    return is_first


def bits_below(end: Ints, part: Ints) -> Cells:
    """Give these cells of rows in which every bit before `end` is set."""
    return LOWEST_BITS.take(end - BITS * part, mode="clip")


def set_bits(cells: Cells, rows: Ints, parts: Ints) -> tuple[Ints, Ints]:
    """Give the row and the reference position of each bit that is set, in order."""
    filled = np.flatnonzero(cells)
    bits = np.unpackbits(cells[filled].view(np.uint8), bitorder="little")
    found = np.flatnonzero(bits.view(bool))
    cell = filled[found // BITS]
    return rows[cell], parts[cell] * BITS + (found & BITS - 1)


class Moves(NamedTuple):
    """Each takes a run out of a translation, and puts it back at a place in what is left."""

    pair: Ints
    start: Ints
    length: Ints
    place: Ints

    def only(self, chosen: Mask | Ints) -> "Moves":
        return Moves(*(column[chosen] for column in self))

    def as_turns(self) -> tuple[Ints, Ints, Ints]:
        """Give the first word that changes, how many do, and how many of them go to the back."""
        distance = np.abs(self.place - self.start)
        turn = np.where(self.place < self.start, distance, self.length)
        return np.minimum(self.start, self.place), distance + self.length, turn


@dataclass
class Pairs:
    """The longest translation comes first."""

    numbers: Ints
    """Each pair has its place in the list that it came from."""
    lengths: Ints
    reference_lengths: Ints
    ours: Ints
    theirs: Ints
    """Words are numbered in alphabetical order, and no two pairs share a number."""
    places: Cells
    first_place: Ints
    """Each word has a whole row here, with a bit set wherever its reference has it."""
    widths: Ints
    skipped: Ints
    """Each pair's rows have this many cells, and each row lacks this many on its left."""

    def __post_init__(self) -> None:
        self.first_row = starts_of(self.lengths + 1)
        self.first_column = starts_of(self.reference_lengths + 1)
        self.first_cell = starts_of((self.lengths + 1) * self.widths)
        self.pair_of_row, self.position = spread(self.lengths + 1)
        widths = self.widths[self.pair_of_row]
        self.row_of_cell, self.part = spread(widths)
        self.part += self.skipped[self.row_of_cell]
        self._first_place_of_row = self.first_place[self.ours]
        self.row_end = np.minimum(
            self.reference_lengths[self.pair_of_row], BITS * (self.skipped + widths) - 1
        )

    def matches(self, rows: Ints, parts: Ints) -> Cells:
        """A bit is set where the reference has the row's word."""
        return self.places.take(self._first_place_of_row.take(rows) + parts)

    def columns(self, cells: Ints) -> Cells:
        """Set every bit of these cells that is not spare."""
        return bits_below(self.row_end[self.row_of_cell[cells]], self.part[cells])

    def between(self, first: Ints, end: Ints) -> Cells:
        """Set the bits of each row from its `first` up to its `end`."""
        rows = self.row_of_cell
        return bits_below(end[rows], self.part) & ~bits_below(first[rows], self.part)

    def matches_near(self, rows: Ints, farthest: int) -> tuple[Ints, Ints]:
        """Pair each row with each position near its own at which the reference has its word."""
        first = np.maximum(self.position[rows] - farthest, 0)
        end = np.minimum(
            self.position[rows] + farthest + 1, self.reference_lengths[self.pair_of_row[rows]]
        )
        owner, parts = spread(np.maximum(end // BITS - first // BITS + 1, 0))
        rows, first, end = rows[owner], first[owner], end[owner]
        parts += first // BITS
        near = bits_below(end, parts) & ~bits_below(first, parts)
        return set_bits(self.matches(rows, parts) & near, rows, parts)

    def spelt(self) -> Iterator[list[str]]:
        """Spell the translations, and then the references, with one letter for each word."""
        sides = (self.ours, self.first_row), (self.theirs, self.first_column)
        lowest = np.minimum(*(np.minimum.reduceat(*side) for side in sides))
        for words, starts in sides:
            cuts = np.append(starts, len(words))
            letters = (words - lowest.repeat(np.diff(cuts))).astype("<u4").tobytes()
            text = letters.decode("utf-32-le")
            yield [text[start : end - 1] for start, end in pairwise(cuts.tolist())]

    def shared_lengths(self, rows: Ints, columns: Ints, longest: int) -> Ints:
        """Count the words that go on matching from each of these matches."""
        lengths, running = np.ones(len(rows), np.int64), np.arange(len(rows))
        for step in range(1, longest):
            kept = np.flatnonzero(self.ours[step:].take(rows) == self.theirs[step:].take(columns))
            if not len(kept):
                break
            running, rows, columns = running[kept], rows[kept], columns[kept]
            lengths[running] = step + 1
        return lengths

    def cells_in(self, is_kept: Mask) -> Mask:
        return is_kept.repeat((self.lengths + 1) * self.widths)

    def after(self, moves: Moves) -> "Pairs":
        """Keep only the pairs that have one of the moves, and make it."""
        first, span, turn = moves.as_turns()
        move, step = spread(span)
        ours, start = self.ours.copy(), (self.first_row[moves.pair] + first)[move]
        ours[start + step] = ours[start + (step + turn[move]) % span[move]]
        is_kept = np.bincount(moves.pair, minlength=len(self.numbers)) > 0
        return Pairs(
            self.numbers[is_kept],
            self.lengths[is_kept],
            self.reference_lengths[is_kept],
            ours[is_kept[self.pair_of_row]],
            self.theirs[is_kept.repeat(self.reference_lengths + 1)],
            self.places,
            self.first_place,
            self.widths[is_kept],
            self.skipped[is_kept[self.pair_of_row]],
        )


def in_batches(texts: Sequence[tuple[Words, Words]], beam: int) -> Iterator[Pairs]:
    """This leaves out the pairs in which no move can help: those with equal or empty texts.

    The rows reach at least `beam` words beyond the diagonal, on either side.
    """
    numbers = [n for n, (ours, theirs) in enumerate(texts) if ours and theirs and ours != theirs]
    numbers.sort(key=lambda number: -len(texts[number][0]))
    first = size = 0
    for end, number in enumerate(numbers, 1):
        size += len(texts[number][0]) * (len(texts[number][1]) + BITS)
        if size >= BITS_AT_ONCE or end == len(numbers):
            yield _pairs(numbers[first:end], [texts[n] for n in numbers[first:end]], beam)
            first, size = end, 0


def _pairs(numbers: list[int], texts: list[tuple[Words, Words]], beam: int) -> Pairs:
    sides = list(zip(*texts, strict=True))
    alphabet = dict(zip(sorted(set().union(*sides[0], *set(sides[1]))), count()))
    sizes = [np.array(list(map(len, side))) for side in sides]
    keys = []
    for end_mark, (side, size) in enumerate(zip(sides, sizes, strict=True), len(alphabet)):
        words = np.fromiter(map(alphabet.__getitem__, chain.from_iterable(side)), np.int64)
        keys.append(spread(size + 1)[0] << 32 | np.insert(words, size.cumsum(), end_mark))
    distinct, words = np.unique(np.concatenate(keys), return_inverse=True)
    ours, theirs = np.split(words, [len(keys[0])])

    lengths, reference_lengths = sizes
    widths, (_, column) = reference_lengths[distinct >> 32] // BITS + 1, spread(sizes[1] + 1)
    places, first = np.zeros(widths.sum(), np.uint64), starts_of(widths)
    np.add.at(places, first[theirs] + column // BITS, LOWEST_BITS[column % BITS] + 1)
    windows = _windows(lengths, reference_lengths, beam)
    return Pairs(
        np.array(numbers), lengths, reference_lengths, ours, theirs, places, first, *windows
    )


def _windows(lengths: Ints, reference_lengths: Ints, beam: int) -> tuple[Ints, Ints]:
    """Each window holds the beam of its own rows, and of the row after them."""
    slope, whole = reference_lengths / lengths, reference_lengths // BITS + 1
    margin = beam + slope + 2
    needed = (ROWS_IN_A_WINDOW * slope + 2 * margin).astype(np.int64) // BITS + 2
    widths = np.minimum(needed, whole)
    pair, position = spread(lengths + 1)
    left = (position - position % ROWS_IN_A_WINDOW) * slope[pair] - margin[pair]
    return widths, np.clip(left.astype(np.int64) // BITS, 0, (whole - widths)[pair])
