"""Edit distances of many pairs at once, and what each would be after a change.

Myers' bit-parallel algorithm (1999) gives a row of the table in a few operations on integers. Here
one long integer holds the same row of every pair, and the spare bits stop carries between them.
With the table filled from both ends, a changed translation needs only its changed rows.

A row's *savings* are the edits that its matches spare. Where a window slides on, those of the
columns that it leaves behind are kept as a number.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property, partial
from itertools import accumulate, pairwise
from operator import add
from typing import TypeVar

import numpy as np

from evaluation.metrics.word_pairs import (
    BITS,
    ROWS_IN_A_WINDOW,
    Cells,
    Moves,
    Pairs,
    spread,
    starts_of,
)
from evaluation.stats.arrays import Ints

Bits = TypeVar("Bits", int, Cells)

EVERY_EIGHTH_BIT = np.uint64(0x0101010101010101)
MIRRORED_BYTES = bytes(int(f"{byte:08b}"[::-1], 2) for byte in range(256))
CHANGES_AT_ONCE = 6000


class EditTables:
    def __init__(self, pairs: Pairs, band: Cells | None = None) -> None:
        """With a `band`, only the matches within it count, wherever the words are moved."""
        self.pairs, self.band, self._has_windows = pairs, band, pairs.skipped.any()
        pair, part = spread(pairs.widths)
        self._sizes = _still_running(pairs.lengths[pair] + 1)
        step, lane = spread(np.array(self._sizes))
        self._top, self._widths = pairs.first_cell[pair] + part, pairs.widths[pair]
        self._bottom = self._top + pairs.lengths[pair] * self._widths
        # This lists the cells of every pair's first row, then of every second row, and so on.
        self._order = self._top[lane] + step * self._widths[lane]
        self.matches = pairs.matches(pairs.row_of_cell, pairs.part)
        self._equal = (self.matches if band is None else self.matches & band)[self._order]

        saved = np.zeros(len(pairs.ours), np.int64)
        rises, falls, self._level, self._flat = zip(*self._from_the_start(saved), strict=True)
        self.rises, self.falls = self._stored(rises), self._stored(falls)
        saved = saved.cumsum()
        self._before = pairs.position - saved + saved[pairs.first_row][pairs.pair_of_row]
        """This is each row's position, less the savings on the left of its window."""
        last, starts = self._bottom, starts_of(pairs.widths)
        in_window = _savings(self.rises[last], self.falls[last], pairs.columns(last))
        most = self._before[pairs.first_row + pairs.lengths] + pairs.reference_lengths
        self.distances: Ints = most - np.add.reduceat(in_window, starts)

    def after(self, moves: Moves) -> Ints:
        first, span, turn = moves.as_turns()
        return self.spliced(moves.pair, first, first + span, first, span, turn)

    def spliced(
        self, pair: Ints, first: Ints, end: Ints, start: Ints, length: Ints, turn: Ints
    ) -> Ints:
        """Give the distances once a run of words stands in place of those from `first` to `end`.

        The run has a `start` and a `length`, and its first `turn` words go to its back. With a
        band, it must be as long as the words that it replaces.
        """
        if not len(pair):
            return pair
        top = self.pairs.first_row[pair]
        distances: Ints = self._before[top + first] + length + self._from_the_end[2][top + end]
        longest_first = np.argsort(-length.astype(np.int16), kind="stable")
        for offset in range(0, len(pair), CHANGES_AT_ONCE):
            some = longest_first[offset : offset + CHANGES_AT_ONCE]
            columns = (column[some] for column in (pair, first, end, start, length, turn))
            distances[some] += self._splice(*columns)
        return distances

    def _splice(
        self, pair: Ints, first: Ints, end: Ints, start: Ints, length: Ints, turn: Ints
    ) -> Ints:
        pairs = self.pairs
        widths, top = pairs.widths[pair], pairs.first_row[pair]
        change, part = spread(widths)
        width, first_cell = widths[change], pairs.first_cell[pair]
        row, tail = ((first_cell + at * widths)[change] + part for at in (first, end))
        rises, falls, inside = self.rises[row], self.falls[row], pairs.columns(row)
        begin, stop, word = ((top + start + at)[change] for at in (0, length, turn))
        part, saved = pairs.part[row], np.zeros_like(row)
        add = partial(_add_cells, widest=int(widths.max()))
        for size in _still_running(length[change]):
            word, row = word[:size], row[:size]
            np.copyto(word, begin[:size], where=word == stop[:size])
            equal = pairs.matches(word, part[:size])
            word += 1
            if self.band is not None:
                equal &= self.band.take(row)
                row += width[:size]
            rises[:size], falls[:size], _, _ = _next_row(
                equal, rises[:size], falls[:size], inside[:size], add
            )
            if self._has_windows and len(at := np.flatnonzero(pairs.part[row] != part[:size])):
                new = row[at]
                rises[at], falls[at], left = self._slid(rises[at], falls[at], new - width[at], new)
                saved[at] += left
                part[at], inside[at] = pairs.part[new], pairs.columns(new)
        tail_rises, tail_falls, _ = self._from_the_end
        starts = starts_of(widths)
        joined = _best_join(rises, falls, tail_rises[tail], tail_falls[tail], starts)
        return joined - np.add.reduceat(saved, starts) if self._has_windows else joined

    def _from_the_start(self, saved: Ints) -> Iterator[tuple[int, int, int, int]]:
        """Yield the rises and falls before each word, with the level and flat entries after it.

        The pairs at the high end drop out as the rows get shorter.
        """
        rises = inside = _number(self.pairs.columns(self._top))
        falls = size = 0
        for step, equal in enumerate(_numbers(self._equal, self._sizes)):
            if size != self._sizes[step]:
                size = self._sizes[step]
                inside &= (1 << BITS * size) - 1
                rises, falls = rises & inside, falls & inside
            if step and step % ROWS_IN_A_WINDOW == 0:
                rises, falls, inside = self._next_window(rises, falls, step - 1, step, saved)
            new_rises, new_falls, level, flat = _next_row(equal, rises, falls, inside)
            yield rises, falls, level, flat
            rises, falls = new_rises, new_falls

    @cached_property
    def _from_the_end(self) -> tuple[Cells, Cells, Ints]:
        """These rows are for the words from each one on, against each ending of the reference.

        Each also has the edits that it starts with, and one for each column left of its window.
        """
        pairs, rows = self.pairs, []
        rises = falls = inside = 0
        saved = np.zeros(len(pairs.ours), np.int64)
        for step, bits, joining, (equal,) in self._backwards(self._equal):
            if inside and (step + 1) % ROWS_IN_A_WINDOW == 0:
                rises, falls, inside = self._next_window(rises, falls, step + 1, step, saved)
            rises, falls, _, _ = _next_row(equal, rises, falls, inside)
            if bits:
                rises, falls = rises << bits | joining, falls << bits
                inside = inside << bits | joining
            rows.append((rises, falls))
        all_rises, all_falls = map(self._stored_backwards, zip(*rows, strict=True))
        saved = saved[::-1].cumsum()[::-1]
        most = pairs.lengths + pairs.reference_lengths + saved[pairs.first_row + pairs.lengths]
        in_window = pairs.row_end - BITS * pairs.skipped
        return all_rises, all_falls, most[pairs.pair_of_row] - pairs.position - in_window - saved

    def _next_window(
        self, rises: int, falls: int, old_step: int, new_step: int, saved: Ints
    ) -> tuple[int, int, int]:
        """Slide one row of every pair, up or down, and add what it leaves behind to `saved`."""
        size = self._sizes[max(old_step, new_step)]
        old, new = ((self._top + step * self._widths)[:size] for step in (old_step, new_step))
        turned = _mirrored if new_step < old_step else np.asarray
        old_rises, old_falls = (turned(_cells([row], [size])) for row in (rises, falls))
        *after, left = self._slid(old_rises, old_falls, old, new)
        np.add.at(saved, self.pairs.row_of_cell[new], left)
        rises, falls, inside = (_number(turned(row)) for row in (*after, self.pairs.columns(new)))
        return rises, falls, inside

    def _slid(self, rises: Cells, falls: Cells, old: Ints, new: Ints) -> tuple[Cells, Cells, Ints]:
        """Carry rows over from the `old` cells to the `new`, and count the savings left behind.

        Nothing has matched yet in the columns that come into a window, so they all rise.
        """
        pairs = self.pairs
        shift, inside = pairs.part[new] - pairs.part[old], pairs.columns(new)
        is_shared = pairs.row_of_cell[old + shift] == pairs.row_of_cell[old]
        shared = pairs.columns(old + shift) * is_shared & inside
        source = np.arange(len(old)) + shift
        new_rises = rises.take(source, mode="clip") & shared | inside ^ shared
        new_falls = falls.take(source, mode="clip") & shared
        left = _savings(rises, falls, pairs.columns(old)) - _savings(new_rises, new_falls, inside)
        return new_rises, new_falls, left

    def path(self, has_diagonal: Cells, has_above: Cells) -> tuple[Cells, Cells]:
        """Trace each path back, preferring a diagonal step, and then one from above.

        Give the bit at which the path enters each word's row, and those that it can leave
        diagonally.
        """
        level, flat = _cells(self._level, self._sizes), _cells(self._flat, self._sizes)
        diagonals = (self._equal | ~level) & has_diagonal[self._order]
        stops = diagonals | ~flat & has_above[self._order]
        here = inside = 0
        entries, unused = [], np.zeros_like(self._before)
        for step, bits, joining, (diagonal, stop) in self._backwards(diagonals, stops):
            if inside and (step + 1) % ROWS_IN_A_WINDOW == 0:
                _, here, inside = self._next_window(0, here, step + 1, step, unused)
            # The carry runs along the row to the first bit at which the path can leave it.
            entry = (here + (inside ^ stop)) & stop
            here = (entry + (entry & diagonal)) & inside
            if bits:
                here = here << bits | joining & ~(joining << 1)
                inside = inside << bits | joining
            entries.append(entry << bits)
        return self._stored_backwards(entries), self._by_pair(diagonals)

    def _backwards(self, *tables: Cells) -> Iterator[tuple[int, int, int, Sequence[int]]]:
        """Go up from the last row, with the bits mirrored, so that carries run to the left.

        Each pair joins, at the low end, on the row of its end mark. Yield the row's position, how
        many bits join, those that are columns, and the rows of the pairs that had joined before.
        """
        inside, sizes = _mirrored(self.pairs.columns(self._bottom)), self._sizes[::-1]
        rows = zip(*(_numbers(_mirrored(table), sizes) for table in tables), strict=True)
        before = 0
        for step, size, row in zip(reversed(range(len(sizes))), sizes, rows, strict=True):
            if size == before:
                yield step, 0, 0, row
            else:
                bits, joining = BITS * (size - before), _number(inside[-size:][: size - before])
                yield step, bits, joining, [number >> bits for number in row]
            before = size

    def _stored(self, rows: Iterable[int]) -> Cells:
        return self._by_pair(_cells(rows, self._sizes))

    def _stored_backwards(self, rows: Iterable[int]) -> Cells:
        return self._by_pair(_mirrored(_cells(rows, self._sizes[::-1])))

    def _by_pair(self, cells: Cells) -> Cells:
        table = np.empty_like(cells)
        table[self._order] = cells
        return table


def _next_row(
    equal: Bits, rises: Bits, falls: Bits, inside: Bits, add: Callable[[Bits, Bits], Bits] = add
) -> tuple[Bits, Bits, Bits, Bits]:
    """Mark the entries that are one more, and one less, than the entry on their left.

    Then mark those that equal the entry diagonally above, and those no more than the one above.
    """
    level = (add(equal & rises, rises) ^ rises | equal | falls) & inside
    flat, shrinks = (level | rises) ^ falls, rises & level
    carried = add(flat, flat)
    both = carried & level
    return (add(shrinks, shrinks) | carried ^ both) & inside, level ^ both, level, flat


def _add_cells(first: Cells, second: Cells, widest: int) -> Cells:
    """Add as if the cells were one long integer, which is the faster way for many short steps."""
    total = first + second
    if widest > 1:
        carries = total[:-1] < first[:-1]
        total[1:] += carries
        # A doubled cell is even, so a carry never runs through it.
        for cell in range(2, widest if first is not second else 0):
            carries = carries[:-1] & (total[cell - 1 : -1] == 0)
            if not carries.any():
                break
            total[cell:] += carries
    return total


def _best_join(
    rises: Cells, falls: Cells, tail_rises: Cells, tail_falls: Cells, starts: Ints
) -> Ints:
    """Give the least sum of two rows in any column, apart from the edits that they start with."""
    steps = np.stack([rises, tail_falls, falls, tail_rises])
    # Every byte is summed at once, bit by bit, and then the bytes are added up.
    total, least = np.zeros((2, 8 * len(rises)), np.int8)
    for _ in range(8):
        up, also_up, down, also_down = (steps & EVERY_EIGHTH_BIT).view(np.int8)
        total += up + also_up - down - also_down
        np.minimum(least, total, out=least)
        steps >>= 1
    before = total.cumsum(dtype=np.int32) - total
    lowest: Ints = np.minimum.reduceat(before + least, 8 * starts) - before[8 * starts]
    return lowest + np.add.reduceat(_rise(tail_rises, tail_falls), starts)


def _rise(rises: Cells, falls: Cells) -> Ints:
    return np.bitwise_count(rises).astype(np.int64) - np.bitwise_count(falls)


def _savings(rises: Cells, falls: Cells, inside: Cells) -> Ints:
    """Count by how much each cell rises less than it would if nothing had matched."""
    return np.bitwise_count(inside) - _rise(rises, falls)


def _still_running(steps: Ints) -> list[int]:
    """Count the cells that take each step, given how many steps each takes."""
    counts: list[int] = np.bincount(steps)[::-1].cumsum()[::-1][1:].tolist()
    return counts


def _numbers(cells: Cells, sizes: list[int]) -> Iterator[int]:
    data, cuts = cells.tobytes(), pairwise(accumulate(sizes, initial=0))
    return (int.from_bytes(data[8 * start : 8 * end], "little") for start, end in cuts)


def _number(cells: Cells) -> int:
    return int.from_bytes(cells.tobytes(), "little")


def _cells(numbers: Iterable[int], sizes: list[int]) -> Cells:
    parts = [n.to_bytes(8 * size, "little") for n, size in zip(numbers, sizes, strict=True)]
    return np.frombuffer(b"".join(parts), np.uint64)


def _mirrored(cells: Cells) -> Cells:
    return np.frombuffer(cells[::-1].byteswap().tobytes().translate(MIRRORED_BYTES), np.uint64)
