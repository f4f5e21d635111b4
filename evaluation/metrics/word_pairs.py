"""Many translations with their references, as flat arrays in which runs of words can be moved.

Each word of a translation has a *row* of bits, one for each word of its reference. A row is stored
in one or more 64-bit *cells*, and has at least one spare bit. After the last word of each text
comes an end mark, which matches nothing.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, count
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from evaluation.stats.arrays import Ints, Mask

Words = tuple[str, ...]
Cells = NDArray[np.uint64]

BITS = 64
BITS_AT_ONCE = 12_000_000
"""A job's batch of Burmese fits in this. Each further part would need its own rounds of moves."""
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
    matches: Cells
    """A bit is set where the reference has the row's word."""

    def __post_init__(self) -> None:
        self.widths = self.reference_lengths // BITS + 1
        self.first_row = starts_of(self.lengths + 1)
        self.first_column = starts_of(self.reference_lengths + 1)
        self.first_cell = starts_of((self.lengths + 1) * self.widths)
        self.pair_of_row, self.position = spread(self.lengths + 1)
        self.row_of_cell, self.part = spread(self.widths[self.pair_of_row])

    def cells_of(self, pair: Ints, position: Ints) -> Ints:
        """Give the first cell of each of these rows."""
        return self.first_cell[pair] + position * self.widths[pair]

    def between(self, first: Ints, end: Ints) -> Cells:
        """Set the bits of each row from its `first` up to its `end`."""
        below_first, below_end = (
            LOWEST_BITS.take(bit[self.row_of_cell] - BITS * self.part, mode="clip")
            for bit in (first, end)
        )
        return below_end & ~below_first

    def set_bits(self, cells: Cells) -> tuple[Ints, Ints]:
        """Give the row and the reference position of each bit that is set, in order."""
        filled = np.flatnonzero(cells)
        bits = np.unpackbits(cells[filled].view(np.uint8), bitorder="little")
        found = np.flatnonzero(bits.view(bool))
        cell = filled[found // BITS]
        return self.row_of_cell[cell], self.part[cell] * BITS + (found & BITS - 1)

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

    def make(self, moves: Moves) -> None:
        """A pair can have only one of the moves."""
        first, span, turn = moves.as_turns()
        for array, start, unit in (
            (self.ours, self.first_row[moves.pair] + first, 1),
            (self.matches, self.cells_of(moves.pair, first), self.widths[moves.pair]),
        ):
            move, step = spread(span * unit)
            turned = (step + (turn * unit)[move]) % (span * unit)[move]
            array[start[move] + step] = array[start[move] + turned]

    def cells_in(self, is_kept: Mask) -> Mask:
        return is_kept.repeat((self.lengths + 1) * self.widths)

    def only(self, is_kept: Mask) -> "Pairs":
        return Pairs(
            self.numbers[is_kept],
            self.lengths[is_kept],
            self.reference_lengths[is_kept],
            self.ours[is_kept[self.pair_of_row]],
            self.theirs[is_kept.repeat(self.reference_lengths + 1)],
            self.matches[self.cells_in(is_kept)],
        )


def in_batches(texts: Sequence[tuple[Words, Words]]) -> Iterator[Pairs]:
    """This leaves out the pairs in which no move can help: those with equal or empty texts."""
    numbers = [n for n, (ours, theirs) in enumerate(texts) if ours and theirs and ours != theirs]
    numbers.sort(key=lambda number: -len(texts[number][0]))
    first = size = 0
    for end, number in enumerate(numbers, 1):
        size += len(texts[number][0]) * (len(texts[number][1]) + BITS)
        if size >= BITS_AT_ONCE or end == len(numbers):
            yield _pairs(numbers[first:end], [texts[number] for number in numbers[first:end]])
            first, size = end, 0


def _pairs(numbers: list[int], texts: list[tuple[Words, Words]]) -> Pairs:
    sides = list(zip(*texts, strict=True))
    alphabet = dict(zip(sorted(set().union(*sides[0], *set(sides[1]))), count()))
    sizes = [np.array(list(map(len, side))) for side in sides]
    keys = []
    for end_mark, (side, size) in enumerate(zip(sides, sizes, strict=True), len(alphabet)):
        words = np.fromiter(map(alphabet.__getitem__, chain.from_iterable(side)), np.int64)
        keys.append(spread(size + 1)[0] << 32 | np.insert(words, size.cumsum(), end_mark))
    distinct, words = np.unique(np.concatenate(keys), return_inverse=True)
    ours, theirs = np.split(words, [len(keys[0])])
    pairs = Pairs(np.array(numbers), sizes[0], sizes[1], ours, theirs, np.zeros(0, np.uint64))

    widths, (_, column) = pairs.widths[distinct >> 32], spread(sizes[1] + 1)
    places, first = np.zeros(widths.sum(), np.uint64), starts_of(widths)
    np.add.at(places, first[theirs] + column // BITS, LOWEST_BITS[column % BITS] + 1)
    pairs.matches = places[first[ours][pairs.row_of_cell] + pairs.part]
    return pairs
