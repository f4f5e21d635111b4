"""Edit distances of many pairs at once, and what each would be after a change.

Myers' bit-parallel algorithm (1999) gives a row of the table in a few operations on integers. Here
one long integer holds the same row of every pair, and the spare bits stop carries between them.
With the table filled from both ends, a changed translation needs only its changed rows.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property, partial
from itertools import accumulate, pairwise
from operator import add
from typing import TypeVar

import numpy as np

from evaluation.metrics.word_pairs import BITS, LOWEST_BITS, Cells, Moves, Pairs, spread, starts_of
from evaluation.stats.arrays import Ints

Bits = TypeVar("Bits", int, Cells)

EVERY_EIGHTH_BIT = np.uint64(0x0101010101010101)
CHANGES_AT_ONCE = 6000


class EditTables:
    def __init__(self, pairs: Pairs, band: Cells | None = None) -> None:
        """With a `band`, only the matches within it count, wherever the words are moved."""
        self.pairs, self.band = pairs, band
        pair, part = spread(pairs.widths)
        self._sizes = _still_running(pairs.lengths[pair] + 1)
        step, lane = spread(np.array(self._sizes))
        # This lists the cells of every pair's first row, then of every second row, and so on.
        self._order = (pairs.first_cell[pair] + part)[lane] + step * pairs.widths[pair][lane]
        self._equal = (pairs.matches if band is None else pairs.matches & band)[self._order]
        self._inside = self._columns(pair, part)

        rows = _rows(_cut(self._equal, self._sizes), _number(self._inside))
        rises, falls, self._level, self._flat = zip(*rows, strict=True)
        self.rises, self.falls = self._stored(rises), self._stored(falls)
        last = pairs.cells_of(pair, pairs.lengths[pair]) + part
        rise = _rise(self.rises[last], self.falls[last], starts_of(pairs.widths))
        self.distances: Ints = pairs.lengths + rise

    def after(self, moves: Moves) -> Ints:
        first, span, turn = moves.as_turns()
        return self.spliced(moves.pair, first, first + span, first, span, turn)

    def spliced(
        self, pair: Ints, first: Ints, end: Ints, start: Ints, length: Ints, turn: Ints
    ) -> Ints:
        """Give the distances once a run of words stands in place of those from `first` to `end`.

        The run has a `start` and a `length`, and its first `turn` words go to its back.
        """
        distances = first + length + self.pairs.lengths[pair] - end
        longest_first = np.argsort(-length.astype(np.int16), kind="stable")
        for offset in range(0, len(pair), CHANGES_AT_ONCE):
            some = longest_first[offset : offset + CHANGES_AT_ONCE]
            columns = (column[some] for column in (pair, first, end, start, length, turn))
            distances[some] += self._splice(*columns)
        return distances

    def _splice(
        self, pair: Ints, first: Ints, end: Ints, start: Ints, length: Ints, turn: Ints
    ) -> Ints:
        widths = self.pairs.widths[pair]
        change, part = spread(widths)
        width, top = widths[change], self.pairs.first_cell[pair][change] + part

        def cells(position: Ints) -> Ints:
            return top + position.take(change) * width

        begin, stop = cells(start), cells(start + length)
        word, row, inside = cells(start + turn), cells(first), self._columns(pair[change], part)
        rises, falls = self.rises[row], self.falls[row]
        add = partial(_add_cells, widest=int(widths.max()))
        for size in _still_running(length[change]):
            word, row = word[:size], row[:size]
            np.copyto(word, begin[:size], where=word == stop[:size])
            equal = self.pairs.matches.take(word)
            word += width[:size]
            if self.band is not None:
                equal &= self.band.take(row)
                row += width[:size]
            rises[:size], falls[:size], _, _ = _next_row(
                equal, rises[:size], falls[:size], inside[:size], add
            )
        tail = cells(end)
        tail_rises, tail_falls = (side[tail] for side in self._from_the_end)
        return _best_join(rises, falls, tail_rises, tail_falls, starts_of(widths))

    @cached_property
    def _from_the_end(self) -> tuple[Cells, Cells]:
        """These rows are for the words from each one on, against each ending of the reference."""
        rises = falls = inside = 0
        rows = []
        for bits, joining, (equal,) in self._backwards(self._equal):
            rises, falls, _, _ = _next_row(equal, rises, falls, inside)
            if bits:
                rises, falls = rises << bits | joining, falls << bits
                inside = inside << bits | joining
            rows.append((rises, falls))
        all_rises, all_falls = zip(*rows, strict=True)
        return self._stored_backwards(all_rises), self._stored_backwards(all_falls)

    def path(self, has_diagonal: Cells, has_above: Cells) -> tuple[Cells, Cells]:
        """Trace each path back, preferring a diagonal step, and then one from above.

        Give the bit at which the path enters each word's row, and those that it can leave
        diagonally.
        """
        level, flat = _cells(self._level, self._sizes), _cells(self._flat, self._sizes)
        diagonals = (self._equal | ~level) & has_diagonal[self._order]
        stops = diagonals | ~flat & has_above[self._order]
        here = inside = 0
        entries = []
        for bits, joining, (diagonal, stop) in self._backwards(diagonals, stops):
            # The carry runs along the row to the first bit at which the path can leave it.
            entry = (here + (inside ^ stop)) & stop
            here = (entry + (entry & diagonal)) & inside
            if bits:
                here = here << bits | joining & ~(joining << 1)
                inside = inside << bits | joining
            entries.append(entry << bits)
        return self._stored_backwards(entries), self._by_pair(diagonals)

    def _backwards(self, *tables: Cells) -> Iterator[tuple[int, int, list[int]]]:
        """Go up from the last row, with the bits mirrored, so that carries run to the left.

        Each pair joins, at the low end, on the row of its end mark. Yield how many bits join, those
        of them that are columns, and the tables' rows for the pairs that had joined before.
        """
        inside, sizes = _mirrored(self._inside), self._sizes[::-1]
        rows = zip(*(_cut(_mirrored(table), sizes) for table in tables), strict=True)
        for (before, size), row in zip(pairwise([0, *sizes]), rows, strict=True):
            new = size - before
            joining = _number(inside[-size:][:new]) if new else 0
            yield BITS * new, joining, [_number(cells[new:]) for cells in row]

    def _columns(self, pair: Ints, part: Ints) -> Cells:
        return LOWEST_BITS.take(self.pairs.reference_lengths[pair] - BITS * part, mode="clip")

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


def _rows(equals: Iterable[Cells], inside: int) -> Iterator[tuple[int, int, int, int]]:
    """Yield the rises and falls before each word, with the level and flat entries after it.

    The pairs at the high end drop out as the arrays get shorter.
    """
    rises, falls, size = inside, 0, 0
    for equal in equals:
        if size != len(equal):
            size = len(equal)
            inside &= (1 << BITS * size) - 1
            rises, falls = rises & inside, falls & inside
        new_rises, new_falls, level, flat = _next_row(_number(equal), rises, falls, inside)
        yield rises, falls, level, flat
        rises, falls = new_rises, new_falls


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
    return lowest + _rise(tail_rises, tail_falls, starts)


def _rise(rises: Cells, falls: Cells, starts: Ints) -> Ints:
    each = np.bitwise_count(rises).astype(np.int64) - np.bitwise_count(falls)
    return np.add.reduceat(each, starts)


def _still_running(steps: Ints) -> list[int]:
    """Count the cells that take each step, given how many steps each takes."""
    counts: list[int] = np.bincount(steps)[::-1].cumsum()[::-1][1:].tolist()
    return counts


def _cut(cells: Cells, sizes: list[int]) -> Iterator[Cells]:
    return (cells[start:end] for start, end in pairwise(accumulate(sizes, initial=0)))


def _number(cells: Cells) -> int:
    return int.from_bytes(cells.tobytes(), "little")


def _cells(numbers: Iterable[int], sizes: list[int]) -> Cells:
    parts = [n.to_bytes(8 * size, "little") for n, size in zip(numbers, sizes, strict=True)]
    return np.frombuffer(b"".join(parts), np.uint64)


def _mirrored(cells: Cells) -> Cells:
    cells = cells[::-1].byteswap()
    for shift, pattern in ((4, 0x0F), (2, 0x33), (1, 0x55)):
        low = EVERY_EIGHTH_BIT * pattern
        cells = np.asarray((cells & low) << shift | cells >> shift & low, np.uint64)
    return cells
