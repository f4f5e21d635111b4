"""Counts the n-grams that texts share, for many segments at once.

The texts come as rows, each with the texts of one segment. Sorting numbers the n-grams of each row,
one order after another, and `bincount` says how often each text has each of them.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import chain, count
from typing import Any

import numpy as np
from numpy.typing import NDArray

from evaluation.stats.arrays import Ints

Text = Sequence[str]
"""A string is counted by its characters, and any other sequence by its words."""
Comparison = Callable[[NDArray[Any]], NDArray[Any]]
"""This is given a count for each column and n-gram, and returns the matches in each pair."""

# Arrays of this size stay in the processor's cache.
TOKENS_AT_ONCE = 30_000
MOST_TRANSLATIONS_IN_A_ROW = 16


def ngram_totals(lengths: Ints, orders: int) -> Ints:
    """Add an axis that says how many n-grams of each order a text of each length has."""
    totals: Ints = np.maximum(lengths[..., None] - np.arange(orders), 0)
    return totals


def shared_with_references(
    translations: Sequence[Text], references: Sequence[tuple[Text, ...]], orders: int, *, pool: bool
) -> Ints:
    """Give the matches of each translation, reference and order. An absent reference has none.

    With `pool`, as in BLEU, the references count as one that has each n-gram as often as any does.
    """
    width = max(map(len, references))
    rows: list[list[Text]] = []
    open_rows: dict[tuple[Text, ...], int] = {}
    places = []
    for translation, texts in zip(translations, references, strict=True):
        row = open_rows.get(texts, -1)
        if row < 0 or len(rows[row]) == width + MOST_TRANSLATIONS_IN_A_ROW:
            row = open_rows[texts] = len(rows)
            rows.append([*texts, *[""] * (width - len(texts))])
        places.append((row, len(rows[row]) - width))
        rows[row].append(translation)

    def compare(counts: NDArray[Any]) -> NDArray[Any]:
        theirs = counts[:width].max(axis=0, keepdims=True) if pool else counts[:width]
        return np.asarray(np.minimum(counts[width:, None], theirs))

    shared: Ints = shared_ngrams(rows, orders, compare, width)[tuple(np.array(places).T)]
    return shared


def shared_ngrams(
    rows: Sequence[Sequence[Text]], orders: int, compare: Comparison, leading: int
) -> Ints:
    """Sum what `compare` gives, for each row and order.

    It sees only the n-grams that occur twice in a row, and once in its `leading` columns.
    """
    columns = max(map(len, rows))
    pairs = compare(np.zeros((columns, 0), np.int32)).shape[:-1]
    shared = np.zeros((len(rows), *pairs, orders), np.int64)
    for first, part in in_parts(rows):
        for order, (counts, row_of) in enumerate(_counts(part, columns, orders, leading)):
            starts = np.flatnonzero(np.diff(row_of, prepend=-1))
            sums = np.add.reduceat(compare(counts), starts, axis=-1, dtype=np.int32)
            shared[first + row_of[starts], ..., order] = np.moveaxis(sums, -1, 0)
    return shared


def in_parts(rows: Sequence[Sequence[Text]]) -> Iterator[tuple[int, Sequence[Sequence[Text]]]]:
    first = size = 0
    for end, row in enumerate(rows, 1):
        size += sum(map(len, row)) + len(row)
        if size >= TOKENS_AT_ONCE or end == len(rows):
            yield first, rows[first:end]
            first, size = end, 0


def _counts(
    rows: Sequence[Sequence[Text]], columns: int, orders: int, leading: int
) -> Iterator[tuple[NDArray[Any], Ints]]:
    """For each order, yield how often each column has each n-gram, and the n-grams' rows."""
    texts = list(chain.from_iterable(rows))
    lengths = np.fromiter(map(len, texts), np.int64, len(texts))
    # A zero follows each text, so that no n-gram runs on into the next.
    tokens = np.insert(numbered(texts) + 1, lengths.cumsum(), 0)
    row_at = np.repeat(np.arange(len(rows)), list(map(len, rows))).repeat(lengths + 1)
    column_at = np.array([n for row in rows for n in range(len(row))]).repeat(lengths + 1)
    token_bits = int(tokens.max()).bit_length()
    ends = np.flatnonzero(tokens)
    ngrams = row_at[ends]
    for _ in range(orders):
        if not len(ends):
            return
        keys, ends = sorted_together(ngrams << token_bits | tokens[ends], ends)
        starts = np.flatnonzero(np.concatenate([[True], keys[1:] != keys[:-1], [True]]))
        times, firsts = np.diff(starts), ends[starts[:-1]]
        # An n-gram that nothing matches cannot begin a longer one that is matched.
        is_kept = (times > 1) & (column_at[firsts] < leading) & (tokens[firsts] > 0)
        ends, times = ends[is_kept.repeat(times)], times[is_kept]
        ngrams = np.arange(len(times)).repeat(times)
        counts = np.bincount(column_at[ends] * len(times) + ngrams, minlength=columns * len(times))
        yield counts.astype(np.int32).reshape(columns, -1), row_at[firsts[is_kept]]
        ends += 1


def numbered(texts: Sequence[Text]) -> Ints:
    if all(isinstance(text, str) for text in texts):
        code_points = "".join(map(str, texts)).encode("utf-32-le", "surrogatepass")
        return np.frombuffer(code_points, "<u4").astype(np.int64)
    numbers: dict[str, int] = {}
    return np.fromiter(map(numbers.setdefault, chain.from_iterable(texts), count()), np.int64)


def sorted_together(keys: Ints, places: Ints) -> tuple[Ints, Ints]:
    """Sort by key, and then by place. Where both fit in one number, that is much the faster."""
    bits = int(places.max()).bit_length()
    if int(keys.max()).bit_length() + bits > 63:
        order = np.lexsort((places, keys))
        return keys[order], places[order]
    both = keys << bits | places
    both.sort()
    return both >> bits, both & (1 << bits) - 1
