"""Array types and the grouping steps that every statistic shares."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Mask = NDArray[np.bool_]

# Means of equal ratings can differ in the last bits, which would break their ties.
TIE_DIGITS = 10


def codes(values: NDArray[Any]) -> Ints:
    """Number the distinct values from 0, in ascending order."""
    if values.dtype == np.int64 and len(values):
        # Ids and earlier codes lie close together, and can be numbered without sorting.
        steps = values - values.min()
        if (span := int(steps.max()) + 1) <= 8 * len(values):
            is_present = np.zeros(span, dtype=bool)
            is_present[steps] = True
            numbers: Ints = np.cumsum(is_present)[steps] - 1
            return numbers
    return np.unique(values, return_inverse=True)[1].astype(np.int64, copy=False)


def count_distinct(values: NDArray[Any]) -> int:
    return int(codes(values).max(initial=-1)) + 1


def joined(first: Ints, second: Ints) -> Ints:
    """One sortable number for each pair of codes."""
    return first * (int(second.max(initial=0)) + 1) + second


def totals(groups: Ints, values: NDArray[Any] | None = None, size: int = 0) -> Floats:
    """Each group's sum, or its count if no values are given."""
    return np.bincount(groups, weights=values, minlength=size).astype(np.float64, copy=False)


def group_means(groups: Ints, values: Floats) -> Floats:
    return totals(groups, values) / np.maximum(totals(groups), 1)


def one_per_group(groups: Ints, values: Ints) -> Ints:
    """The value that each group's members share."""
    shared = np.zeros(int(groups.max(initial=-1)) + 1, dtype=np.int64)
    shared[groups] = values
    return shared


def shared_places(first: Ints, second: Ints) -> tuple[Ints, Ints]:
    """Where each of the two holds the ids that both have. The second's are in ascending order."""
    at = np.searchsorted(second, first)
    inside = np.flatnonzero(at < len(second))
    shared = inside[second[at[inside]] == first[inside]]
    return shared, at[shared]


def values_at(ids: Ints, values: Floats, wanted: Ints) -> Floats:
    """Looks values up by their ids, which are in ascending order. A missing one is NaN."""
    found = np.full(len(wanted), np.nan)
    in_wanted, in_ids = shared_places(wanted, ids)
    found[in_wanted] = values[in_ids]
    return found


def signed_ranks(groups: Ints, levels: Ints) -> Floats:
    """For each member, count those of its group below it, less those above it."""
    _, cell, tied = np.unique(joined(groups, levels), return_inverse=True, return_counts=True)
    sizes = totals(groups)
    group_start = (np.cumsum(sizes) - sizes)[groups]
    below = (np.cumsum(tied) - tied)[cell] - group_start
    ranks: Floats = 2 * below + tied[cell] - sizes[groups]
    return ranks


def centred_ranks(values: NDArray[Any]) -> Floats:
    """Mid-ranks, centred on 0 and scaled to lie between -1 and 1."""
    levels = codes(values)
    tied = totals(levels)
    return (2 * np.cumsum(tied) - tied - len(values))[levels] / len(values)


def pairs_within(groups: Ints) -> tuple[Ints, Ints]:
    """The indices of every two members of one group, the earlier member first."""
    order = np.argsort(groups, kind="stable")
    later = np.searchsorted(groups[order], groups[order], side="right") - np.arange(len(order)) - 1
    first = np.repeat(np.arange(len(order)), later)
    step = np.arange(len(first)) - np.repeat(np.cumsum(later) - later, later) + 1
    return order[first], order[first + step]
